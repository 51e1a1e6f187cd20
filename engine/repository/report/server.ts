/** The report of a verification of many repositories. */
import { splitBy } from '../../../solver/bits.ts';
import { counted } from '../../text.ts';
import type { Survey } from '../check/repository.ts';
import { keyOf } from '../faults.ts';
import { problemsOf } from './report.ts';
import { repairScript } from './script.ts';
import {
  byGravity,
  type Problem,
  tally,
  type Verdict,
  verdictsOf,
  type VerifyReport,
} from './shape.ts';

/** Problems that several repositories have because they share one store. */
export interface SharedDamage {
  readonly store: string;
  /** Their paths. The first one's report has the repair script for them all. */
  readonly repositories: string[];
  readonly problems: Problem[];
}

export interface ServerReport {
  /** The gravest of the repositories' verdicts. */
  readonly verdict: Verdict;
  readonly summary: string;
  readonly seconds: number;
  /** Gravest first, and then by path. */
  readonly repositories: VerifyReport[];
  readonly sharedDamage: SharedDamage[];
  /** Repairs every repository that has a diagnosis. */
  readonly repairScript?: string;
}

/** What is kept of one repository until all are verified. */
export interface Member {
  report: VerifyReport;
  readonly pool: string | undefined;
  /** How many stores it has. A pool has fewer than its forks. */
  readonly depth: number;
  /** Its problems, by the keys of their faults. */
  readonly problems: ReadonlyMap<string, Problem>;
}

export const memberOf = ({ graph, faults }: Survey, report: VerifyReport): Member => ({
  report,
  pool: graph.pool,
  depth: graph.repositories[0]?.stores.length ?? 0,
  problems: new Map([...problemsOf(faults)].map(([fault, problem]) => [keyOf(fault), problem])),
});

const scriptFor = (members: readonly Member[]): { repairScript?: string } => {
  const paths = members.flatMap(({ report }) => (report.diagnosis ? report.path : []));
  return paths.length > 0 ? { repairScript: repairScript(paths) } : {};
};

/** Finds the damage that a pool and its forks share, and gives only the first affected one a repair script for all. */
function shareIn(store: string, family: Member[]): SharedDamage[] {
  const all = family.flatMap(({ problems }) => [...problems]);
  const copies = splitBy(all, ([key]) => key).filter(({ length }) => length > 1);
  const shared = new Map(copies.map(([first]) => first));
  const affected = family.filter(({ problems }) =>
    [...problems.keys()].some((key) => shared.has(key)),
  );
  if (affected.length === 0) return [];
  const script = scriptFor(affected);
  for (const member of affected) {
    const { repairScript: _, ...report } = member.report;
    member.report = member === affected[0] ? { ...report, ...script } : report;
  }
  const repositories = affected.map(({ report }) => report.path);
  return [{ store, repositories, problems: [...shared.values()] }];
}

function summarize(reports: readonly VerifyReport[]): string {
  const counts = tally(reports).flatMap(([verdict, count]) => {
    const words = verdict === 'collision' ? 'with a collision attack' : verdict;
    return count > 0 ? counted(count, words, words) : [];
  });
  const parts = [`${counted(reports.length, 'repository', 'repositories')}: ${counts.join(', ')}`];
  const both = reports.filter((report) => verdictsOf(report).length > 1).length;
  if (both > 0) parts.push(`${counted(both, 'is', 'are')} both attacked and corrupt`);
  if (reports.some(({ cancelled }) => cancelled)) parts.push('verifying was cancelled early');
  return `${parts.join('; ')}.`;
}

export function serverReportOf(members: Member[], seconds: number): ServerReport {
  // A pool comes before its forks, whichever of them ended first.
  members.sort((a, b) => a.depth - b.depth || (a.report.path < b.report.path ? -1 : 1));
  const damaged = members.filter(({ pool, problems }) => pool !== undefined && problems.size > 0);
  const sharedDamage = splitBy(damaged, ({ pool }) => pool)
    .flatMap((family) => shareIn(family[0].pool!, family))
    .sort((a, b) => (a.store < b.store ? -1 : 1));
  const repositories = members.map(({ report }) => report);
  repositories.sort((a, b) => byGravity(a.verdict, b.verdict) || (a.path < b.path ? -1 : 1));
  const verdict = repositories[0]?.verdict ?? 'incomplete';
  const summary = summarize(repositories);
  return { verdict, summary, seconds, repositories, sharedDamage, ...scriptFor(members) };
}
