/** The body of a filter that runs group after group, in any dialect. */
import type { Group } from '../packing.ts';
import { formatCondition } from '../plan.ts';
import { dvNames } from '../vectors.ts';
import { type Dialect, type Line, ROUNDS } from './c-text.ts';

function groupComment(group: Group, number: number): string[] {
  const lanes = group.flatMap((test) =>
    test
      ? [`${formatCondition(test).padEnd(21)}  or it rules out ${dvNames(test.mask).join(' ')}`]
      : [],
  );
  if (group.length === 1) return [`/* Group ${number}: ${lanes.join('')} */`];
  return [
    `/* Group ${number}`,
    ...lanes.map((lane, at) => ` *   ${lane}${at === lanes.length - 1 ? ' */' : ''}`),
  ];
}

/** If `overlapped`, the next block's rounds are spread evenly among the groups. */
export function groupsBody(
  groups: readonly Group[],
  dialect: Dialect,
  overlapped: boolean,
): Line[] {
  const pieces = groups.flatMap((group, index) =>
    dialect.pieces(group).map((statements, at) => {
      const lines = at === 0 ? [...groupComment(group, index), ...statements] : statements;
      return lines.map((text) => ({ text, groups: [index] }));
    }),
  );
  const opening = [dialect.accumulator, groups.length > 0 ? dialect.temporaries : '(void)slot;'];
  const body: Line[] = opening.flatMap((text) => (text ? [{ text }] : []));
  let round = 0;
  const runRoundsUpTo = (end: number): void => {
    for (; overlapped && round < end; round++)
      body.push({ text: `ROUND(${round}, ${dialect.register}(dead));` });
  };
  for (const [at, lines] of pieces.entries()) {
    runRoundsUpTo(Math.floor((at * ROUNDS) / pieces.length) + 1);
    if (groups[0]!.length > 1) body.push({ text: '' });
    body.push(...lines);
  }
  runRoundsUpTo(ROUNDS);
  return [...body, { text: `return ~${dialect.deadMask};` }];
}
