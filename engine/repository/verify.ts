/** The entry points of verifying: take a snapshot, check it and report. One path goes through the same code as many. */
import type { VerifyProgress } from './check/progress.ts';
import type { Survey } from './check/repository.ts';
import { Verification } from './check/verification.ts';
import { checkAll } from './check/server.ts';
import type { VerifyOptions } from './options.ts';
import type { VerifyReport } from './report/shape.ts';
import { reportOf } from './report/report.ts';
import { type Member, memberOf, type ServerReport, serverReportOf } from './report/server.ts';
import { locate, type Location } from './snapshot/locate.ts';
import { findTargets, type Places } from './snapshot/search.ts';

export type { VerifyProgress } from './check/progress.ts';
export type { VerifyOptions } from './options.ts';
export type { Notice, Problem, Verdict, VerifyReport } from './report/shape.ts';
export type { ServerReport, SharedDamage } from './report/server.ts';

export interface ServerProgress extends VerifyProgress {
  /** How many repositories there are, which is 0 during the search, and how many have ended. */
  readonly repositories: number;
  readonly done: number;
}

export interface VerifyAllOptions extends Omit<VerifyOptions, 'onProgress'> {
  /** Patterns, as in gitignore(5), for the folders that the search leaves out. */
  exclude?: readonly string[] | undefined;
  onProgress?: ((progress: ServerProgress) => void) | undefined;
  /** Called for each repository as it ends. */
  onReport?: ((report: VerifyReport) => void) | undefined;
}

/** Verifies one place. Callers make the `Verification` before they look for it, so that a missing native core is the first error. */
export async function verifyAt(verification: Verification, place: Location): Promise<VerifyReport> {
  let report!: VerifyReport;
  const done = (survey: Survey): unknown => (report = reportOf(survey, verification));
  await verification.watch(() => checkAll([place], verification, done));
  return report;
}

/**
 * Re-hashes every object that a repository, pack or bundle stores, checks every checksum and CRC,
 * and looks for every object that its refs need. Damage is in the report. With no path, it checks
 * the repository that git would work on here, or in a hook the pushed objects.
 */
export async function verify(path?: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  return verifyAt(new Verification(options), locate(path));
}

/** For callers that act on the typed faults. */
type SurveyOptions = { onSurvey?: (survey: Survey, report: VerifyReport) => void };

/** Verifies many repositories. A place that cannot be read gets a report that says so, and the others go on. */
export async function verifyAll(
  places: Places,
  { exclude, onProgress, onReport, onSurvey, ...options }: VerifyAllOptions & SurveyOptions = {},
): Promise<ServerReport> {
  const members: Member[] = [];
  let repositories = 0;
  const tell = (progress: VerifyProgress): void =>
    onProgress?.({ ...progress, repositories, done: members.length });
  const verification = new Verification({ ...options, onProgress: tell });
  await verification.watch(async () => {
    const targets = await findTargets(places, verification.signal, exclude);
    repositories = targets.length;
    await checkAll(targets, verification, (survey) => {
      const report = reportOf(survey, verification);
      members.push(memberOf(survey, report));
      verification.call(() => onSurvey?.(survey, report));
      verification.call(() => onReport?.(report));
    });
  });
  return serverReportOf(members, verification.meter.seconds);
}
