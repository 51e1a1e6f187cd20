/** A prefix, before it is printed in a language: a list of its operations, with SHA-1's rounds among them. */
import { range } from '../bits.ts';
import { compileSlices, INTEGER_PLANES, lengthOf, LIVING } from '../bitslice/program.ts';
import { sliceOf } from '../bitslice/slices.ts';
import { formatCondition } from '../conditions.ts';
import { type Group, type Prefix, testsOf } from '../packing.ts';
import { type Assignment, shifted, type Term } from '../terms.ts';
import { dvNames } from '../vectors.ts';
import type { Code } from './code.ts';
import { OPERATIONS } from './operations.ts';

/** An assignment. If it has no variable, it is a round or a comment. */
export interface Statement extends Partial<Assignment> {
  readonly term: Term;
  /** The numbers of the groups that it belongs to. */
  readonly groups?: readonly number[];
}

interface Body {
  readonly statements: readonly Statement[];
  readonly result: Term;
}

/** The SHA instructions run four of SHA-1's steps in a round. */
const ALL_ROUNDS = range(20);
/** The rounds that are left when the schedule, which runs 16 words ahead, has reached word 67, the last that is kept. */
const LAST_ROUNDS = ALL_ROUNDS.slice(13);
/** The steps that are left in vector lanes: 36 run beside the schedule, and 18 in native/hash/templates/planes-lanes.h. */
const LAST_STEPS = range(80).slice(54);

/** How the wide kernels hold planes: one block's in each lane of a vector, from the first word that has a condition. */
const VECTOR_PLANES: typeof INTEGER_PLANES = {
  firstWord: 35,
  plane: (bit) => ['plane', bit],
  moved: (name, by) => (by === 0 ? name : shifted(name, by)),
};

const EMPTY_LINE: Statement = { term: ['comment'] };

function groupComment(group: Group, number: number): Term {
  const lanes = testsOf([group]).map(
    (test) =>
      `${formatCondition(test).padEnd(21)}  or it rules out ${dvNames(test.mask).join(' ')}`,
  );
  if (group.length === 1) return ['comment', `Group ${number}: ${lanes[0]}`];
  return ['comment', `Group ${number}`, ...lanes.map((lane) => `  ${lane}`)];
}

/** Runs group after group, and spreads `rounds` evenly among them. */
function groupBody(prefix: Prefix, isa: keyof typeof OPERATIONS, rounds: number[]): Body {
  // SHA-NI is slow when mixed with 256-bit code, so beside it a group of AVX2 runs as two 128-bit VEX halves.
  const piecesOf = (group: Group): Group[] =>
    isa === 'avx2' && rounds.length > 0
      ? [group.slice(0, 4), group.slice(4)].filter((half) => half.some(Boolean))
      : [group];
  const pieces = prefix.flatMap((group, index) =>
    piecesOf(group).map((piece, at): Statement[] => [
      ...(group.length > 1 ? [EMPTY_LINE] : []),
      ...(at === 0 ? [{ term: groupComment(group, index), groups: [index] }] : []),
      ...OPERATIONS[isa](piece).map((assignment) => ({ ...assignment, groups: [index] })),
    ]),
  );
  const waiting = rounds.map((round): Statement => ({ term: ['round', round, 'dead'] }));
  const statements = pieces.flatMap((piece, at) => {
    const due = Math.floor((at * rounds.length) / pieces.length) + 1;
    return [...waiting.splice(0, due - (rounds.length - waiting.length)), ...piece];
  });
  const result: Term =
    isa === 'scalar' ? ['whole', ['not', ['or', 'dead', ['not', 'alive']]]] : ['inNoLane', 'dead'];
  return { statements: [...statements, ...waiting], result };
}

/** Runs the compiled slices, and spreads `rounds` evenly among their instructions. */
function sliceBody(prefix: Prefix, rounds: readonly number[], planes = INTEGER_PLANES): Body {
  const slices = prefix.map(sliceOf);
  const program = compileSlices(slices, planes);
  const total = lengthOf(program);
  const statements: Statement[] = [];
  let next = 0;
  let done = 0;
  for (const assignment of program) {
    const groups = assignment.slices?.map((slice) => slices.indexOf(slice)) ?? [];
    for (const at of groups)
      statements.push({ term: ['comment', `Group ${at}: ${slices[at]!.name}`], groups: [at] });
    statements.push({ ...assignment, groups });
    done += assignment.instructions;
    for (; next < Math.ceil((done * rounds.length) / total); next++)
      statements.push({ term: ['round', rounds[next]!, assignment.variable] });
    if (groups.length > 0) statements.push(EMPTY_LINE);
  }
  const result: Term = ['halves', ['or', ...LIVING.slice(0, 2)], ['or', ...LIVING.slice(2)]];
  return { statements, result };
}

export function bodyOf({ isa, loop, prefix }: Code): Body {
  if (loop === 'lanes') return sliceBody(prefix, LAST_STEPS, VECTOR_PLANES);
  if (isa === 'bitslice') return sliceBody(prefix, loop ? LAST_ROUNDS : []);
  return groupBody(prefix, isa, loop ? ALL_ROUNDS : []);
}

/** A body for Go or Rust, which begins by declaring `dead` and `alive`. In C, c-prefix.ts declares them. */
export function declaredBodyOf(code: Code): Body {
  if (code.isa === 'bitslice') return bodyOf(code);
  const { statements, result } = bodyOf(code);
  const scalars: Record<string, Term> = { dead: ['mask', 0], alive: ['mask', -1] };
  const initial = Object.entries<Term>(code.isa === 'scalar' ? scalars : { dead: ['zero'] });
  const declared = initial.map(([variable, term]) => ({ variable, term, declares: true }));
  return { statements: [...declared, ...statements], result };
}
