/** What a verification returns. This file is pure, so that the app can use it too. */
import type { Finding, Inflater, ObjectFormat, ReaderStatistics } from '../../../native/git.ts';
import type { Cause } from './causes.ts';

export interface Problem extends Omit<Finding, 'kind'> {
  /** `unchecked` is for what could not be read, and so may well be sound. */
  readonly kind: 'collision' | 'corrupt' | 'unchecked';
  /** A ref that needs the object, the commit in which it does, and the path that it has there. */
  readonly ref?: string;
  readonly commit?: string;
  readonly path?: string;
  readonly cause?: Cause;
  /** For a derived file: git's arguments that make it again, once it is moved aside. */
  readonly rebuild?: readonly string[];
  /** What to do about it. Problems with the same cure have the same text. */
  readonly remedy?: string;
}

export type Verdict = 'verified' | 'corrupt' | 'collision' | 'incomplete';

export interface Notice {
  readonly message: string;
}

export interface VerifyReport {
  readonly verdict: Verdict;
  /** One sentence on what was and was not checked. */
  readonly summary: string;
  /** Where a repair can mend something: the damage from which the problems follow, and a script that runs it. */
  readonly diagnosis?: string;
  readonly repairScript?: string;
  readonly objectFormat: ObjectFormat;
  /** Every stored copy that was hashed. */
  readonly objects: number;
  /** The objects' bytes and headers, with deltas resolved. */
  readonly bytesHashed: number;
  readonly seconds: number;
  /** Gravest first. */
  readonly problems: Problem[];
  /** Problems past the first thousand of a kind in a file are only counted. */
  readonly unlistedProblems: number;
  readonly notices: Notice[];
  readonly cancelled: boolean;
  readonly kind: 'repository' | 'pack' | 'bundle';
  readonly path: string;
  /** The folder of the pushed objects, if only those were checked. */
  readonly quarantine?: string;
  /** How many refs were followed to all that they need. Null if links were not checked. */
  readonly refs: number | null;
  readonly packs: number;
  readonly looseObjects: number;
  readonly kernel: string;
  readonly contents: boolean;
  readonly threads: number;
  readonly inflater: Inflater;
  readonly statistics: Omit<ReaderStatistics, 'objects' | 'bytesHashed'>;
}

const GRAVEST_FIRST = ['collision', 'corrupt', 'incomplete', 'verified'] as const;

export const byGravity = (a: Verdict, b: Verdict): number =>
  GRAVEST_FIRST.indexOf(a) - GRAVEST_FIRST.indexOf(b);

/** The verdicts that a repository counts under: its own, and also `corrupt` if it is both attacked and damaged. */
export const verdictsOf = ({ verdict, problems }: VerifyReport): Verdict[] =>
  verdict === 'collision' && problems.some(({ kind }) => kind === 'corrupt')
    ? [verdict, 'corrupt']
    : [verdict];

/** How many repositories count under each verdict, gravest first. */
export function tally(reports: readonly VerifyReport[]): [Verdict, number][] {
  const all = reports.flatMap(verdictsOf);
  return GRAVEST_FIRST.map((verdict) => [verdict, all.filter((each) => each === verdict).length]);
}
