/** Runs verifications on a terminal, prints their reports, and writes the files that were asked for. */
import { sep } from 'node:path';
import { checkDestination, writeOutput } from '../../engine/output-file.ts';
import { metricsOf } from '../../engine/repository/report/metrics.ts';
import type {
  ServerProgress,
  ServerReport,
  VerifyOptions,
  VerifyProgress,
  VerifyReport,
} from '../../engine/repository/verify.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { printable, printError, printJson } from '../output.ts';
import { type ProgressUpdate, withProgress } from '../progress.ts';
import { count, detailLines, lineOf, reportLines } from './lines.ts';

/** The engine's options, and the flags that say what to print and write. */
export interface Flags extends VerifyOptions {
  json?: boolean;
  verbose?: boolean;
  quiet?: boolean;
  metrics?: string;
  repairScript?: string;
}

type Result = VerifyReport | ServerReport;

export const EXIT_CODES = {
  verified: EXIT.clean,
  corrupt: EXIT.failure,
  collision: EXIT.collision,
  incomplete: EXIT.incomplete,
} as const;

export const print = (lines: readonly string[]): boolean =>
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));

export function updateOf(progress: VerifyProgress): ProgressUpdate {
  const { label, fraction, secondsLeft, objects, mibPerSec } = progress;
  const detail = `${count(objects)} objects, ${count(mibPerSec)} MiB/s`;
  return { label, fraction, secondsLeft, detail };
}

function updateOfMany({ repositories, done, ...progress }: ServerProgress): ProgressUpdate {
  if (repositories === 0) return { label: 'Finding repositories' };
  return { ...updateOf(progress), label: `${count(done)} of ${count(repositories)} repositories` };
}

export function linesOf(result: Result, script?: string): string[] {
  if ('repositories' in result)
    return [...detailLines(result, script), `${result.verdict}: ${result.summary}`];
  // The quarantine's path is removed from each line, so that a pusher does not learn the server's layout.
  const lines = reportLines(result, script);
  const { quarantine } = result;
  return quarantine ? lines.map((line) => line.replaceAll(quarantine + sep, '')) : lines;
}

const scriptForNothing = (isVerified: boolean): string =>
  isVerified
    ? "#!/bin/sh\necho 'There was nothing to repair.'\n"
    : "#!/bin/sh\necho 'No script can mend what was found. See the report.' >&2\nexit 1\n";

function conclude(result: Result, { json, quiet, metrics, repairScript }: Flags): void {
  const isVerified = result.verdict === 'verified';
  raiseExitCode(EXIT_CODES[result.verdict]);
  if (json) printJson(result);
  // A verified push prints nothing, because git shows a hook's output to the pusher.
  else if (!isVerified || !(quiet || 'quarantine' in result)) print(linesOf(result, repairScript));
  const reports = 'repositories' in result ? result.repositories : [result];
  if (metrics !== undefined) writeOutput(metrics, metricsOf(reports, result.seconds));
  if (repairScript === undefined) return;
  // The script is written even when there is nothing to repair, so that no stale one stays in its place.
  writeOutput(repairScript, result.repairScript ?? scriptForNothing(isVerified));
  if (!result.repairScript && !isVerified) printError('no script can mend these problems');
}

/** Runs the verification of one repository or of many. An unwritable output file is refused before the work starts. */
export async function runAndReport(
  flags: Flags,
  job: (options: VerifyOptions & { onReport(report: VerifyReport): void }) => Promise<Result>,
): Promise<Result> {
  const { json, quiet, verbose, metrics, repairScript, threads } = flags;
  for (const file of [metrics, repairScript]) if (file !== undefined) checkDestination(file);
  let phase = '';
  const result = await withProgress((line, signal) => {
    const onProgress = (progress: VerifyProgress | ServerProgress): void => {
      const update = 'done' in progress ? updateOfMany(progress) : updateOf(progress);
      line.update(update);
      if (verbose && !process.stderr.isTTY && update.label !== phase)
        process.stderr.write(`${(phase = update.label)}: ${update.detail}\n`);
    };
    const onReport = (report: VerifyReport): void => {
      if (json || (quiet && report.verdict === 'verified')) return;
      line.clear();
      print([lineOf(report)]);
    };
    return job({ ...flags, threads: threads || undefined, signal, onProgress, onReport });
  });
  conclude(result, flags);
  return result;
}
