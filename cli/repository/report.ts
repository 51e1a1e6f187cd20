/** Runs verifications on a terminal, prints their reports, and writes the files that were asked for. */
import { sep } from 'node:path';
import { checkDestination, writeOutput } from '../../engine/output-file.ts';
import { metricsOf } from '../../engine/repository/report/metrics.ts';
import type {
  ServerReport,
  VerifyAllOptions,
  VerifyOptions,
  VerifyProgress,
  VerifyReport,
} from '../../engine/repository/verify.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { printable, printError, printJson } from '../output.ts';
import { type ProgressUpdate, withProgress } from '../progress.ts';
import { count, detailLines, lineOf, reportLines } from './lines.ts';
import type { ReaderFlags } from './options.ts';

export type OutputFlags = ReaderFlags & {
  quiet?: boolean;
  metrics?: string;
  repairScript?: string;
};

export const EXIT_CODES = {
  verified: EXIT.clean,
  corrupt: EXIT.failure,
  collision: EXIT.collision,
  incomplete: EXIT.incomplete,
} as const;

export const print = (lines: readonly string[]): boolean =>
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));

export const updateOf = ({
  label,
  fraction,
  secondsLeft,
  objects,
  mibPerSec,
}: VerifyProgress): ProgressUpdate => ({
  label,
  fraction,
  secondsLeft,
  detail: `${count(objects)} objects, ${count(mibPerSec)} MiB/s`,
});

/** Picks the engine's options from the flags, and refuses an unwritable output file before the work starts. */
function optionsIn({ metrics, repairScript, threads, ...options }: OutputFlags): VerifyOptions {
  for (const file of [metrics, repairScript]) if (file !== undefined) checkDestination(file);
  return { ...options, threads: threads || undefined };
}

function conclude(
  result: VerifyReport | ServerReport,
  flags: OutputFlags,
  lines: () => string[],
): void {
  const isVerified = result.verdict === 'verified';
  raiseExitCode(EXIT_CODES[result.verdict]);
  if (flags.json) printJson(result);
  // A verified push prints nothing, because git shows a hook's output to the pusher.
  else if (!isVerified || !(flags.quiet || 'quarantine' in result)) print(lines());
  if (flags.metrics !== undefined) {
    const reports = 'repositories' in result ? result.repositories : [result];
    writeOutput(flags.metrics, metricsOf(reports, result.seconds));
  }
  if (flags.repairScript === undefined) return;
  // The script is written even when there is nothing to repair, so that no stale one stays in its place.
  writeOutput(flags.repairScript, result.repairScript ?? scriptForNothing(isVerified));
  if (!result.repairScript && !isVerified) printError('no script can mend these problems');
}

const scriptForNothing = (isVerified: boolean): string =>
  isVerified
    ? "#!/bin/sh\necho 'There was nothing to repair.'\n"
    : "#!/bin/sh\necho 'No script can mend what was found. See the report.' >&2\nexit 1\n";

export async function runAndReport(
  flags: OutputFlags,
  job: (options: VerifyOptions) => Promise<VerifyReport>,
): Promise<VerifyReport> {
  const options = optionsIn(flags);
  let phase = '';
  const report = await withProgress((line, signal) =>
    job({
      ...options,
      signal,
      onProgress: (progress) => {
        const update = updateOf(progress);
        line.update(update);
        if (flags.verbose && !process.stderr.isTTY && update.label !== phase) {
          process.stderr.write(`${(phase = update.label)}: ${update.detail}\n`);
        }
      },
    }),
  );
  conclude(report, flags, () => {
    // The quarantine's path is removed from each line, so that a pusher does not learn the server's layout.
    const hidden = report.quarantine === undefined ? undefined : report.quarantine + sep;
    return reportLines(report, flags.repairScript).map((line) =>
      hidden ? line.replaceAll(hidden, '') : line,
    );
  });
  return report;
}

export async function runAllAndReport(
  flags: OutputFlags,
  job: (options: VerifyAllOptions) => Promise<ServerReport>,
): Promise<void> {
  const options = optionsIn(flags);
  const result = await withProgress((line, signal) =>
    job({
      ...options,
      signal,
      onProgress: ({ repositories, done, ...progress }) => {
        const label = `${count(done)} of ${count(repositories)} repositories`;
        line.update(
          repositories > 0 ? { ...updateOf(progress), label } : { label: 'Finding repositories' },
        );
      },
      onReport: (report) => {
        if (flags.json || (flags.quiet && report.verdict === 'verified')) return;
        line.clear();
        print([lineOf(report)]);
      },
    }),
  );
  conclude(result, flags, () => [
    ...detailLines(result, flags.repairScript),
    `${result.verdict}: ${result.summary}`,
  ]);
}
