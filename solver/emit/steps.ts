/** A prefix as a list of steps, in any language: its operations, with SHA-1's rounds among them. */
import { range } from '../bits.ts';
import { compileSlices, INTEGER_PLANES } from '../bitslice/program.ts';
import { sliceOf } from '../bitslice/slices.ts';
import { type Group, testsOf } from '../packing.ts';
import { formatCondition } from '../plan.ts';
import type { Assignment } from '../terms.ts';
import { dvNames } from '../vectors.ts';
import type { Operations } from './operations.ts';

/** `groups` has the numbers of the groups that a step belongs to. */
export type Step = { readonly groups?: readonly number[] } & (
  | { readonly assignment: Assignment }
  /** A round of SHA-1, to be run once this variable is computed. */
  | { readonly round: number; readonly after: string }
  /** The lines of a comment. With none, it is an empty line. */
  | { readonly comment: readonly string[] }
);

/** The SHA instructions run four of SHA-1's steps in a round. */
export const ALL_ROUNDS = range(20);
/** The rounds that are left when the schedule has reached word 67, the last that a prefix reads. */
export const LAST_ROUNDS = ALL_ROUNDS.slice(13);

const EMPTY_LINE: Step = { comment: [] };

function groupComment(group: Group, number: number): string[] {
  const lanes = testsOf([group]).map(
    (test) =>
      `${formatCondition(test).padEnd(21)}  or it rules out ${dvNames(test.mask).join(' ')}`,
  );
  if (group.length === 1) return [`Group ${number}: ${lanes.join('')}`];
  return [`Group ${number}`, ...lanes.map((lane) => `  ${lane}`)];
}

/** Runs group after group, and spreads `rounds` evenly among them. */
export function groupSteps(
  groups: readonly Group[],
  operations: Operations,
  rounds: readonly number[] = [],
): Step[] {
  const pieces = groups.flatMap((group, index) =>
    operations(group).map((assignments, at): Step[] => [
      ...(group.length > 1 ? [EMPTY_LINE] : []),
      ...(at === 0 ? [{ comment: groupComment(group, index), groups: [index] }] : []),
      ...assignments.map((assignment) => ({ assignment, groups: [index] })),
    ]),
  );
  const waiting = rounds.map((round): Step => ({ round, after: 'dead' }));
  const steps = pieces.flatMap((piece, at) => {
    const due = Math.floor((at * rounds.length) / pieces.length) + 1;
    return [...waiting.splice(0, due - (rounds.length - waiting.length)), ...piece];
  });
  return [...steps, ...waiting];
}

/** The steps of a bit-sliced prefix, with `rounds` among them. The living DVs end up in one variable for each family. */
export function sliceSteps(
  groups: readonly Group[],
  rounds: readonly number[] = [],
  planes = INTEGER_PLANES,
): { steps: Step[]; families: string[] } {
  const slices = groups.map((group) => sliceOf(testsOf([group])));
  const { statements, families } = compileSlices(slices, planes);
  const total = statements.reduce((sum, { instructions }) => sum + instructions, 0);
  const steps: Step[] = [];
  let [next, done] = [0, 0];
  for (const { instructions, slices: completed = [], ...assignment } of statements) {
    const numbers = completed.map((slice) => slices.indexOf(slice));
    for (const at of numbers)
      steps.push({ comment: [`Group ${at}: ${slices[at]!.name}`], groups: [at] });
    steps.push({ assignment, groups: numbers });
    done += instructions;
    for (; next < Math.ceil((done * rounds.length) / total); next++)
      steps.push({ round: rounds[next]!, after: assignment.variable });
    if (numbers.length > 0) steps.push(EMPTY_LINE);
  }
  return { steps, families };
}
