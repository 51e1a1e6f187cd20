/** How C spells a prefix on each ISA. */
import { call, spell, spellAssignment, type Spelling } from '../terms.ts';
import type { Code } from './code.ts';
import { bodyOf, type Statement } from './prefix.ts';
import { hex } from './text.ts';

interface Dialect extends Spelling {
  /** The first line, and one that only a prefix with groups needs. */
  readonly opening: readonly [first?: string, ifAnyGroups?: string];
  /** The type of the variables that the statements declare. */
  readonly type?: string;
  /** A macro that follows each change to a variable. */
  readonly afterChange?: string;
}

const comment = (...lines: string[]): string => (lines[0] ? `/* ${lines.join('\n * ')} */` : '');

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
    right: call(`${mm}_srli_epi32`),
    left: call(`${mm}_slli_epi32`),
  };
}

function vectorDialect(lanes: number, type: string, temporaries: string, names: Spelling): Dialect {
  return {
    opening: [`${type} dead = ${spell(['zero'], names)};`, `${type} ${temporaries};`],
    words: call(`words${lanes}`, 'slot'),
    lanes: call(`LANES${lanes}`),
    round: (number, after) => `ROUND(${number}, VECTOR_REGISTER(${after}));`,
    inNoLane: call(`~or_lanes${lanes}`),
    ...names,
  };
}

const DIALECTS = {
  scalar: {
    opening: ['uint32_t dead = 0, alive = UINT32_MAX;'],
    differ: call('bits_differ', 'slot'),
    round: (number, after) => `ROUND(${number}, SCALAR_REGISTER(${after}));`,
    whole: (alive) => alive,
  },
  sse2: vectorDialect(4, '__m128i', 'x', intelNames(128)),
  avx2: vectorDialect(8, '__m256i', 'x', intelNames(256)),
  neon: vectorDialect(4, 'uint32x4_t', 'x, y', {
    zero: call('vdupq_n_u32', '0'),
    overlap: call('vtstq_u32'),
    select: call('vbslq_u32'),
  }),
  simd128: vectorDialect(4, 'v128_t', 'x', {
    zero: call('wasm_u32x4_const_splat', '0'),
    equal: call('wasm_i32x4_eq'),
    right: call('wasm_u32x4_shr'),
    left: call('wasm_i32x4_shl'),
  }),
} satisfies Record<string, Dialect>;

/** One block's planes, in integers: see native/hash/templates/planes.h. */
const integerPlanes = (loop: Code['loop']): Dialect => ({
  opening: [undefined, 'GATHER_BYTES(bytes, slot);'],
  type: 'uint32_t',
  afterChange: 'FINISH',
  halfPlane: (bit, half) => `${Number(half) ? 'HIGH' : 'LOW'}_HALF(bytes, ${bit})`,
  rotate: call('ROR'),
  mask: (value) => `${hex(value)}u`,
  round: (n, after) => `ROUND${loop === 'two' ? '_OF_TWO' : ''}(${n}, SCALAR_REGISTER(${after}));`,
  halves(low, high) {
    const families = `(uint64_t)(${high}) << 32 | ${low}`;
    return loop ? families : `dvs_in_families(${families})`;
  },
});

/** One block's plane in each lane of a vector: see native/hash/templates/planes-lanes.h. */
const VECTOR_PLANES: Dialect = {
  opening: ['ISA(schedule_planes) planes;\nISA(gather_planes)(state, &planes);'],
  type: 'VECTOR',
  plane: call('ISA(plane)', '&planes'),
  right: (plane, by) => `(${plane} >> ${by})`,
  left: (plane, by) => `(${plane} << ${by})`,
  mask: (value) => `EVERY_LANE(${hex(value)}u)`,
  round: (number, after) => `STEP(${number}, ${after});`,
  halves: call('ISA(keep_families)', 'state->hits'),
};

function dialectOf({ isa, loop }: Code): Dialect {
  if (isa === 'bitslice') return loop === 'lanes' ? VECTOR_PLANES : integerPlanes(loop);
  return DIALECTS[loop && isa === 'avx2' ? 'sse2' : isa];
}

/** The lines of a prefix's body, each with the groups that it belongs to. */
export function prefixInC(code: Code): { text: string; groups?: Statement['groups'] }[] {
  const dialect = { ...dialectOf(code), comment };
  const [first, ifAnyGroups] = dialect.opening;
  const { statements, result } = bodyOf(code);
  const print = ({ variable, term, declares }: Statement): string => {
    if (!variable) return spell(term, dialect);
    const statement = `${spellAssignment(variable, term, dialect)};`;
    if (declares) return `${dialect.type} ${statement}`;
    return dialect.afterChange ? `${statement} ${dialect.afterChange}(${variable});` : statement;
  };
  const unused = code.prefix.length === 0 && code.loop !== 'lanes';
  const pieces = [
    ...[first, unused ? '(void)slot;' : ifAnyGroups].flatMap((text) => (text ? { text } : [])),
    ...statements.map((each) => ({ text: print(each), groups: each.groups })),
    { text: `return ${spell(result, dialect)};` },
  ];
  return pieces.flatMap((piece) => piece.text.split('\n').map((text) => ({ ...piece, text })));
}
