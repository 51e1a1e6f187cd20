/** The body of a prefix in C. */
import { range } from '../bits.ts';
import type { PlaneDialect } from '../bitslice/program.ts';
import type { Isa } from '../kernel-id.ts';
import type { Group } from '../packing.ts';
import { type Assignment, call, OPERATORS, spellAssignment, type Spelling } from '../terms.ts';
import { neon, type Operations, scalar, simd128, x86, x86InHalves } from './operations.ts';
import { ALL_ROUNDS, groupSteps, LAST_ROUNDS, sliceSteps, type Step } from './steps.ts';
import { hex } from './text.ts';

/** A line of the body, with the groups that it belongs to. */
export interface Line {
  readonly text: string;
  readonly groups?: readonly number[] | undefined;
}

/** How C writes one ISA's groups. */
interface Dialect {
  readonly operations: Operations;
  readonly spelling: Spelling;
  /** The declarations of `dead`, and of the other variables that the groups use. */
  readonly accumulator: string;
  readonly temporaries?: string;
  /** The mask of the DVs that are ruled out. */
  readonly deadMask: string;
}

/** Spells a shift as a call of one of two functions. */
function shiftCall(right: string, left: string): (value: string, by: string) => string {
  return (value, by) => `${Number(by) > 0 ? right : left}(${value}, ${Math.abs(Number(by))})`;
}

/** Intel's names for the operations on vectors of 128 or 256 bits. Rust has the same. */
export function intelNames(bits: number): Spelling {
  const mm = bits === 128 ? '_mm' : `_mm${bits}`;
  return {
    and: call(`${mm}_and_si${bits}`),
    andNot: call(`${mm}_andnot_si${bits}`),
    or: call(`${mm}_or_si${bits}`),
    xor: call(`${mm}_xor_si${bits}`),
    zero: call(`${mm}_setzero_si${bits}`),
    equal: call(`${mm}_cmpeq_epi32`),
    shift: shiftCall(`${mm}_srli_epi32`, `${mm}_slli_epi32`),
  };
}

function vectorsOf(lanes: number, names: Spelling): Pick<Dialect, 'spelling' | 'deadMask'> {
  const loads = { words: call(`words${lanes}`, 'slot'), lanes: call(`LANES${lanes}`) };
  return {
    spelling: { ...OPERATORS, ...loads, mask: hex, bit: (at) => `1 << ${at}`, ...names },
    deadMask: `or_lanes${lanes}(dead)`,
  };
}

function intel(bits: number): Dialect {
  return {
    operations: x86,
    ...vectorsOf(bits / 32, intelNames(bits)),
    accumulator: `__m${bits}i dead = _mm${bits === 128 ? '' : bits}_setzero_si${bits}();`,
    temporaries: `__m${bits}i x;`,
  };
}

const DIALECTS: Record<Exclude<Isa, 'bitslice'>, Dialect> = {
  scalar: {
    operations: scalar,
    spelling: { ...OPERATORS, mask: hex, differ: call('bits_differ', 'slot') },
    accumulator: 'uint32_t dead = 0, alive = UINT32_MAX;',
    deadMask: '(dead | ~alive)',
  },
  sse2: intel(128),
  avx2: intel(256),
  neon: {
    operations: neon,
    ...vectorsOf(4, { overlap: call('vtstq_u32'), select: call('vbslq_u32') }),
    accumulator: 'uint32x4_t dead = vdupq_n_u32(0);',
    temporaries: 'uint32x4_t x, y;',
  },
  simd128: {
    operations: simd128,
    ...vectorsOf(4, {
      equal: call('wasm_i32x4_eq'),
      shift: shiftCall('wasm_u32x4_shr', 'wasm_i32x4_shl'),
    }),
    accumulator: 'v128_t dead = wasm_u32x4_const_splat(0);',
    temporaries: 'v128_t x;',
  },
};

function linesOf(
  steps: readonly Step[],
  statement: (assignment: Assignment, endsGroup: boolean) => string,
  round: (number: number, after: string) => string,
): Line[] {
  const textOf = (step: Step): string => {
    if ('assignment' in step) return statement(step.assignment, Boolean(step.groups?.length));
    if ('round' in step) return round(step.round, step.after);
    return step.comment.length > 0 ? `/* ${step.comment.join('\n * ')} */` : '';
  };
  return steps.flatMap((step) =>
    textOf(step)
      .split('\n')
      .map((text) => ({ text, groups: step.groups })),
  );
}

/** The C body of a prefix that is not bit-sliced. If `overlapped`, the next block's rounds run among the groups. */
export function groupsBody(
  groups: readonly Group[],
  isa: keyof typeof DIALECTS,
  overlapped: boolean,
): Line[] {
  const { operations, spelling, accumulator, temporaries, deadMask } =
    overlapped && isa === 'avx2' ? { ...DIALECTS.sse2, operations: x86InHalves } : DIALECTS[isa];
  const opening = [accumulator, groups.length > 0 ? temporaries : '(void)slot;'];
  return [
    ...opening.flatMap((text) => (text ? [{ text }] : [])),
    ...linesOf(
      groupSteps(groups, operations, overlapped ? ALL_ROUNDS : []),
      (assignment) => `${spellAssignment(assignment, spelling)};`,
      (round) => `ROUND(${round}, ${isa === 'scalar' ? 'SCALAR' : 'VECTOR'}_REGISTER(dead));`,
    ),
    { text: `return ~${deadMask};` },
  ];
}

function planeStatement(type: string, assignment: Assignment, spelling: Spelling): string {
  return `${assignment.declares ? `${type} ` : ''}${spellAssignment(assignment, spelling)};`;
}

/** One block's planes, in integers: see native/hash/templates/planes.h. */
const INTEGERS: Spelling = {
  ...OPERATORS,
  halfPlane: (bit, half) => `${Number(half) ? 'HIGH' : 'LOW'}_HALF(bytes, ${bit})`,
  rotate: call('ROR'),
  mask: (value) => `${hex(value)}u`,
};

/** The C body of a bit-sliced prefix for one block. `round` names a macro that runs the block's last rounds meanwhile. */
export function bitsliceBody(groups: readonly Group[], round?: string): Line[] {
  const { steps, families } = sliceSteps(groups, round ? LAST_ROUNDS : []);
  const [first, second, third, fourth] = families;
  const alive = `(uint64_t)(${third} | ${fourth}) << 32 | ${first} | ${second}`;
  return [
    { text: groups.length > 0 ? 'GATHER_BYTES(bytes, slot);' : '(void)slot;' },
    ...linesOf(
      steps,
      (assignment, endsGroup) =>
        planeStatement('uint32_t', assignment, INTEGERS) +
        (endsGroup ? ` FINISH(${assignment.variable});` : ''),
      (number, after) => `${round}(${number}, SCALAR_REGISTER(${after}));`,
    ),
    { text: `return ${round ? alive : `dvs_in_families(${alive})`};` },
  ];
}

/** One plane in each lane of a vector: see native/hash/templates/planes-lanes.h. */
const VECTOR_PLANES: PlaneDialect = {
  firstWord: 35,
  plane: (bit) => ['plane', bit],
  moved: (name, by) => (by === 0 ? name : ['shift', name, by]),
};
const VECTORS: Spelling = {
  ...OPERATORS,
  plane: call('ISA(plane)', '&planes'),
  shift: (name, by) => `(${name} ${Number(by) > 0 ? '>>' : '<<'} ${Math.abs(Number(by))})`,
  mask: (value) => `EVERY_LANE(${hex(value)}u)`,
};
/** The steps of SHA-1 that are still to run after gather_planes of planes-lanes.h. */
const LAST_STEPS = range(80).slice(54);

/** The C body of a bit-sliced prefix for one block in each vector lane. The blocks' last steps run meanwhile. */
export function lanesBody(groups: readonly Group[]): Line[] {
  const { steps, families } = sliceSteps(groups, LAST_STEPS, VECTOR_PLANES);
  const [first, second, third, fourth] = families;
  return [
    { text: 'ISA(schedule_planes) planes;' },
    { text: 'ISA(gather_planes)(state, &planes);' },
    ...linesOf(
      steps,
      (assignment) => planeStatement('VECTOR', assignment, VECTORS),
      (number, after) => `STEP(${number}, ${after});`,
    ),
    {
      text: `return ISA(keep_families)(state->hits, ${first} | ${second}, ${third} | ${fourth});`,
    },
  ];
}
