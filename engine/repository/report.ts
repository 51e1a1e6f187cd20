/** What a verification returns, and the words for it that every front end shows. */
import { basename } from 'node:path';
import type { Inflater, ObjectFormat, ReaderStatistics } from '../../native/git.ts';
import type { Inventory } from './inventory.ts';
import type { Location } from './locate.ts';

export type Verdict = 'verified' | 'corrupt' | 'collision' | 'incomplete';

export interface Problem {
  /** `unchecked` is for what could not be read, and so may well be sound. */
  readonly kind: 'collision' | 'corrupt' | 'unchecked';
  readonly message: string;
  readonly file: string;
  readonly offset?: number;
  readonly oid?: string;
}

export interface Notice {
  readonly message: string;
}

export interface VerifyReport {
  readonly verdict: Verdict;
  /** One sentence on what was and was not checked. */
  readonly summary: string;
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
  readonly kind: Location['kind'];
  readonly path: string;
  readonly packs: number;
  readonly looseObjects: number;
  readonly kernel: string;
  readonly contents: boolean;
  readonly threads: number;
  readonly inflater: Inflater;
  readonly statistics: Omit<ReaderStatistics, 'objects' | 'bytesHashed'>;
}

const VERDICTS = { collision: 'collision', corrupt: 'corrupt', unchecked: 'incomplete' } as const;
const GRAVEST_FIRST = Object.keys(VERDICTS);

export function sortProblems(problems: readonly Problem[]): Problem[] {
  return problems.toSorted(
    (a, b) =>
      GRAVEST_FIRST.indexOf(a.kind) - GRAVEST_FIRST.indexOf(b.kind) ||
      Number(a.file > b.file) - Number(a.file < b.file) ||
      (a.offset ?? -1) - (b.offset ?? -1),
  );
}

export const verdictOf = ([gravest]: readonly Problem[]): Verdict =>
  gravest ? VERDICTS[gravest.kind] : 'verified';

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

function someOf(names: readonly string[]): string {
  const shown = names.slice(0, 10).join(', ');
  return names.length > 10 ? `${shown} and ${names.length - 10} more` : shown;
}

export function noticesOf(inventory: Inventory, formats: ReadonlySet<ObjectFormat>): Notice[] {
  const messages = [...inventory.notices];
  if (formats.has('sha256')) {
    messages.push('SHA-256 objects were hashed with SHA-256. Collision detection does not apply.');
  }
  if (inventory.derived.length > 0) {
    const names = someOf([...new Set(inventory.derived.map((path) => basename(path)))]);
    messages.push(`Not checked, because they hold no objects: ${names}.`);
  }
  if (inventory.litter.length > 0) {
    messages.push(`Ignored as litter: ${someOf(inventory.litter)}.`);
  }
  return messages.map((message) => ({ message }));
}

export function summarize(report: Omit<VerifyReport, 'summary'>): string {
  const hashed = `${counted(report.objects, 'stored object')} ${report.objects === 1 ? 'was' : 'were'} hashed`;
  const found = (kind: Problem['kind'], noun: string): string => {
    const count = report.problems.filter((problem) => problem.kind === kind).length;
    return `${report.unlistedProblems > 0 ? 'at least ' : ''}${counted(count, noun)}`;
  };
  const scope = 'refs and connectivity were not checked.';
  const rest = report.problems.some(({ kind }) => kind === 'unchecked')
    ? `${report.cancelled ? 'the run was cancelled early' : 'some data could not be checked'}, and ${scope}`
    : scope;
  switch (report.verdict) {
    case 'verified': {
      const detection = report.objectFormat === 'sha1' ? ' with no sign of a collision attack' : '';
      return `${hashed}${detection}, and every stored id, CRC and checksum matches; ${scope}`;
    }
    case 'collision':
      return `${hashed}, and ${found('collision', 'SHA-1 collision attack')} turned up; ${rest}`;
    case 'corrupt':
      return `${hashed}, and ${found('corrupt', 'sign')} of damage turned up; ${rest}`;
    case 'incomplete':
      return `${hashed} with no damage found, but ${rest}`;
  }
}
