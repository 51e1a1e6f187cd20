/** The verdicts under which a report counts. This file is pure, so that the app's table can use it too. */
import type { Verdict, VerifyReport } from './report.ts';

export const GRAVEST_FIRST = ['collision', 'corrupt', 'incomplete', 'verified'] as const;

/** The verdict is the gravest. A repository that holds an attack and is damaged too counts as both. */
export const verdictsOf = ({ verdict, problems }: VerifyReport): Verdict[] =>
  verdict === 'collision' && problems.some(({ kind }) => kind === 'corrupt')
    ? [verdict, 'corrupt']
    : [verdict];
