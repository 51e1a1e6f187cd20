/** What a run over many repositories returns. */
import type { Problem } from '../problem.ts';
import { scriptOf } from '../repair/script.ts';
import type { Verdict, Verified, VerifyReport } from '../report.ts';
import { counted } from '../summary.ts';

/** Problems that several repositories have because they use one store. */
export interface SharedDamage {
  readonly store: string;
  /** The report of the first has the one repair script for them all. */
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
  /** Repairs every repository that a script can. */
  readonly repairScript?: string;
}

export const GRAVEST_FIRST = ['collision', 'corrupt', 'incomplete', 'verified'] as const;

/** Equal for one fault as two forks see it. Each names a missing object under its own path. */
export const faultOf = ({ kind, file, offset, oid, message }: Problem): string =>
  oid !== undefined && message.endsWith(' is missing')
    ? oid
    : [kind, file, offset, oid, message].join('\0');

type Member = Verified & { readonly pool: string | undefined };

/** Leaves the family's one script with the first member that it affects, and none with the others. */
function shareIn(
  store: string,
  family: Member[],
  reports: Map<Member, VerifyReport>,
): SharedDamage[] {
  const first = new Map<string, Problem>();
  const shared = new Map<string, Problem>();
  for (const { report } of family) {
    for (const [fault, problem] of new Map(report.problems.map((each) => [faultOf(each), each]))) {
      if (first.has(fault)) shared.set(fault, first.get(fault) ?? problem);
      else first.set(fault, problem);
    }
  }
  const affected = family.filter(({ report }) =>
    report.problems.some((each) => shared.has(faultOf(each))),
  );
  if (affected.length === 0) return [];
  const steps = affected.flatMap((member) => member.steps);
  for (const member of affected) {
    const { repairScript: _, ...report } = member.report;
    const isKeeper = member === affected[0] && steps.length > 0;
    reports.set(member, isKeeper ? { ...report, repairScript: scriptOf(steps) } : report);
  }
  const repositories = affected.map(({ report }) => report.path);
  return [{ store, repositories, problems: [...shared.values()] }];
}

function summarize(reports: readonly VerifyReport[]): string {
  const words = {
    collision: 'with a collision attack',
    corrupt: 'corrupt',
    incomplete: 'incomplete',
    verified: 'verified',
  };
  const counts = GRAVEST_FIRST.flatMap((verdict) => {
    const { length } = reports.filter((report) => report.verdict === verdict);
    return length > 0 ? counted(length, words[verdict], words[verdict]) : [];
  });
  const cancelled = reports.some((report) => report.cancelled)
    ? '; the run was cancelled early'
    : '';
  return `${counted(reports.length, 'repository', 'repositories')}: ${counts.join(', ')}${cancelled}.`;
}

export function serverReportOf(members: readonly Member[], seconds: number): ServerReport {
  const families = new Map<string, Member[]>();
  for (const member of members) {
    if (member.pool === undefined || member.report.verdict === 'verified') continue;
    const family = families.get(member.pool) ?? [];
    families.set(member.pool, family);
    family.push(member);
  }
  const reports = new Map(members.map((member) => [member, member.report]));
  const sharedDamage = [...families].flatMap(([store, family]) => shareIn(store, family, reports));
  const repositories = [...reports.values()].sort(
    (a, b) =>
      GRAVEST_FIRST.indexOf(a.verdict) - GRAVEST_FIRST.indexOf(b.verdict) ||
      (a.path < b.path ? -1 : 1),
  );
  const steps = members.flatMap((member) => member.steps);
  return {
    verdict: repositories[0]?.verdict ?? 'incomplete',
    summary: summarize(repositories),
    seconds,
    repositories,
    sharedDamage,
    ...(steps.length > 0 && { repairScript: scriptOf(steps) }),
  };
}
