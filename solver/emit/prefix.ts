/** A prefix in no language yet: a list of its operations, with SHA-1's rounds among them. */
import { range } from '../bits.ts';
import { compileSlices, INTEGER_PLANES, lengthOf, LIVING } from '../bitslice/program.ts';
import { sliceOf } from '../bitslice/slices.ts';
import { formatCondition } from '../conditions.ts';
import { type Group, type Prefix, testsOf } from '../packing.ts';
import { type Assignment, shifted, type Term } from '../terms.ts';
import { dvNames } from '../vectors.ts';
import type { Code } from './code.ts';
import { OPERATIONS } from './operations.ts';

/** An assignment, or with no variable a round or a comment. */
export interface Step extends Partial<Assignment> {
  readonly term: Term;
  /** The numbers of the groups that it belongs to. */
  readonly groups?: readonly number[];
}

interface Body {
  readonly steps: readonly Step[];
  readonly result: Term;
}

/** The SHA instructions run four of SHA-1's steps in a round. */
const ALL_ROUNDS = range(20);
/** The rounds that are left when the schedule has reached word 67, the last that a prefix reads. */
const LAST_ROUNDS = ALL_ROUNDS.slice(13);
/** The steps of SHA-1 that are still to run after gather_planes of native/hash/templates/planes-lanes.h. */
const LAST_STEPS = range(80).slice(54);

/** How the wide kernels hold planes: one block's in each lane of a vector. */
const VECTOR_PLANES: typeof INTEGER_PLANES = {
  firstWord: 35,
  plane: (bit) => ['plane', bit],
  moved: (name, by) => (by === 0 ? name : shifted(name, by)),
};

const EMPTY_LINE: Step = { term: ['comment'] };

function groupComment(group: Group, number: number): Term {
  const lanes = testsOf([group]).map(
    (test) =>
      `${formatCondition(test).padEnd(21)}  or it rules out ${dvNames(test.mask).join(' ')}`,
  );
  if (group.length === 1) return ['comment', `Group ${number}: ${lanes[0]}`];
  return ['comment', `Group ${number}`, ...lanes.map((lane) => `  ${lane}`)];
}

/** Runs group after group, and spreads `rounds` evenly among them. */
function groupSteps(prefix: Prefix, isa: keyof typeof OPERATIONS, rounds: number[]): Step[] {
  // SHA-NI is slow when mixed with 256-bit code, so beside it a group of AVX2 runs as two 128-bit VEX halves.
  const piecesOf = (group: Group): Group[] =>
    isa === 'avx2' && rounds.length > 0
      ? [group.slice(0, 4), group.slice(4)].filter((half) => half.some(Boolean))
      : [group];
  const pieces = prefix.flatMap((group, index) =>
    piecesOf(group).map((piece, at): Step[] => [
      ...(group.length > 1 ? [EMPTY_LINE] : []),
      ...(at === 0 ? [{ term: groupComment(group, index), groups: [index] }] : []),
      ...OPERATIONS[isa](piece).map((assignment) => ({ ...assignment, groups: [index] })),
    ]),
  );
  const waiting = rounds.map((round): Step => ({ term: ['round', round, 'dead'] }));
  const steps = pieces.flatMap((piece, at) => {
    const due = Math.floor((at * rounds.length) / pieces.length) + 1;
    return [...waiting.splice(0, due - (rounds.length - waiting.length)), ...piece];
  });
  return [...steps, ...waiting];
}

/** Runs the compiled slices, and spreads `rounds` evenly among their instructions. */
function sliceBody(prefix: Prefix, rounds: readonly number[], planes = INTEGER_PLANES): Body {
  const slices = prefix.map(sliceOf);
  const statements = compileSlices(slices, planes);
  const [steps, total]: [Step[], number] = [[], lengthOf(statements)];
  let [next, done] = [0, 0];
  for (const statement of statements) {
    const groups = statement.slices?.map((slice) => slices.indexOf(slice)) ?? [];
    for (const at of groups)
      steps.push({ term: ['comment', `Group ${at}: ${slices[at]!.name}`], groups: [at] });
    steps.push({ ...statement, groups });
    done += statement.instructions;
    for (; next < Math.ceil((done * rounds.length) / total); next++)
      steps.push({ term: ['round', rounds[next]!, statement.variable] });
    if (groups.length > 0) steps.push(EMPTY_LINE);
  }
  return { steps, result: ['halves', ['or', ...LIVING.slice(0, 2)], ['or', ...LIVING.slice(2)]] };
}

export function bodyOf({ isa, loop, prefix }: Code): Body {
  if (loop === 'lanes') return sliceBody(prefix, LAST_STEPS, VECTOR_PLANES);
  if (isa === 'bitslice') return sliceBody(prefix, loop ? LAST_ROUNDS : []);
  const steps = groupSteps(prefix, isa, loop ? ALL_ROUNDS : []);
  if (isa !== 'scalar') return { steps, result: ['inNoLane', 'dead'] };
  return { steps, result: ['whole', ['not', ['or', 'dead', ['not', 'alive']]]] };
}

/** A body for Go or Rust, which begins with the declarations that C has in its own words. */
export function declaredBodyOf(code: Code): Body {
  const { steps, result } = bodyOf(code);
  const scalars: Record<string, Term> = { dead: ['mask', 0], alive: ['mask', -1] };
  const initial = Object.entries<Term>(code.isa === 'scalar' ? scalars : { dead: ['zero'] });
  const declared = initial.map(([variable, term]) => ({ variable, term, declares: true }));
  return { steps: code.isa === 'bitslice' ? steps : [...declared, ...steps], result };
}
