/** Filters on bit planes. The statements themselves come from bitslice/program.ts. */
import { compileSlices, type PlaneDialect, type Statement } from '../bitslice/program.ts';
import { type Slice, sliceOf } from '../bitslice/slices.ts';
import { type Group, testsOf } from '../packing.ts';
import { type Line, ROUNDS } from './c-text.ts';

/** The first round of SHA instructions after which the schedule is whole: ROUNDS_TO_WORD_67 in C. */
const FIRST_ROUND = 13;

/** The first step that gather_planes, of native/hash/templates/planes-lanes.h, leaves to run. */
const FIRST_STEP = 54;

/** One plane in each lane of a vector: see native/hash/templates/planes-lanes.h. */
const VECTOR_PLANES: PlaneDialect = {
  type: 'VECTOR',
  firstWord: 35,
  plane: (bit) => `ISA(plane)(&planes, ${bit})`,
  moved: (name, by) => (by === 0 ? name : `(${name} ${by > 0 ? '>>' : '<<'} ${Math.abs(by)})`),
  constant: (mask) => `EVERY_LANE(${mask})`,
};

const slicesOf = (groups: readonly Group[]): Slice[] =>
  groups.map((group) => sliceOf(testsOf([group])));

/** Where a filter's statements take turns with SHA-1's own work. */
interface Interleaving {
  /** The numbers of the rounds or steps that are spread evenly among the statements. */
  readonly first: number;
  readonly end: number;
  /** The line that runs one of them, once this variable is computed. */
  line(number: number, variable: string): string;
}

/** `ending` follows each statement that completes a group. */
function linesOf(
  statements: readonly Statement[],
  slices: readonly Slice[],
  ending: (variable: string) => string,
  between?: Interleaving,
): Line[] {
  const total = statements.reduce((sum, { instructions }) => sum + instructions, 0);
  const lines: Line[] = [];
  let [next, done] = [between?.first ?? 0, 0];
  for (const { code, variable, instructions, slices: completed = [] } of statements) {
    const groups = completed.map((slice) => slices.indexOf(slice));
    for (const at of groups)
      lines.push({ text: `/* Group ${at}: ${slices[at]!.name} */`, groups: [at] });
    lines.push({ text: groups.length > 0 ? code + ending(variable) : code, groups });
    done += instructions;
    if (between) {
      const due = between.first + Math.ceil((done * (between.end - between.first)) / total);
      for (; next < due; next++) lines.push({ text: between.line(next, variable) });
    }
    if (groups.length > 0) lines.push({ text: '' });
  }
  return lines;
}

/** For one block. With `round`, that macro runs the block's own last rounds meanwhile. */
export function bitsliceBody(groups: readonly Group[], round?: string): Line[] {
  const slices = slicesOf(groups);
  const { statements, families } = compileSlices(slices);
  const rounds: Interleaving = {
    first: FIRST_ROUND,
    end: ROUNDS,
    line: (number, variable) => `${round}(${number}, SCALAR_REGISTER(${variable}));`,
  };
  const [first, second, third, fourth] = families;
  const alive = `(uint64_t)(${third} | ${fourth}) << 32 | ${first} | ${second}`;
  return [
    {
      text: groups.length > 0 ? 'GATHER_BYTES(bytes, slot);' : '(void)slot;',
    },
    ...linesOf(statements, slices, (name) => ` FINISH(${name});`, round ? rounds : undefined),
    { text: `return ${round ? alive : `dvs_in_families(${alive})`};` },
  ];
}

/** For one block in each lane of a vector, whose last steps run meanwhile. */
export function lanesBody(groups: readonly Group[]): Line[] {
  const slices = slicesOf(groups);
  const { statements, families } = compileSlices(slices, VECTOR_PLANES);
  const steps: Interleaving = {
    first: FIRST_STEP,
    end: 80,
    line: (number, variable) => `STEP(${number}, ${variable});`,
  };
  const [first, second, third, fourth] = families;
  return [
    { text: 'ISA(schedule_planes) planes;' },
    { text: 'ISA(gather_planes)(state, &planes);' },
    ...linesOf(statements, slices, () => '', steps),
    {
      text: `return ISA(keep_families)(state->hits, ${first} | ${second}, ${third} | ${fourth});`,
    },
  ];
}
