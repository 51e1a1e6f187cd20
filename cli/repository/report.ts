/** Runs a verification on a terminal, and prints its report. */
import type { Problem, VerifyOptions, VerifyReport } from '../../engine/repository/verify.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { printable, printJson } from '../output.ts';
import { withProgress } from '../progress.ts';
import type { ReaderFlags } from './options.ts';

const EXIT_CODES = {
  verified: EXIT.clean,
  corrupt: EXIT.failure,
  collision: EXIT.collision,
  incomplete: EXIT.incomplete,
} as const;

/** One damaged base can leave thousands of deltas unchecked. */
const MOST_SHOWN_OF_A_KIND = { collision: Infinity, corrupt: 100, unchecked: 10 };

const count = (value: number): string => Math.round(value).toLocaleString('en-US');

function describe({ kind, file, offset, oid, message }: Problem): string {
  const place = [file, offset !== undefined && `offset ${offset}`, oid && `object ${oid}`];
  return `${kind}: ${place.filter(Boolean).join(', ')}: ${message}`;
}

function lines(report: VerifyReport): string[] {
  const seen = { collision: 0, corrupt: 0, unchecked: 0 };
  const shown = report.problems.filter(({ kind }) => ++seen[kind] <= MOST_SHOWN_OF_A_KIND[kind]);
  const more = report.problems.length - shown.length + report.unlistedProblems;
  const mib = report.bytesHashed / 2 ** 20;
  const hash = report.objectFormat === 'sha1' ? report.kernel : 'SHA-256';
  const threads = report.threads === 1 ? '1 thread' : `${report.threads} threads`;
  return [
    ...shown.map(describe),
    ...(more > 0 ? [`and ${count(more)} more; --json lists up to 1,000 of a kind`] : []),
    ...report.notices.map(({ message }) => `notice: ${message}`),
    `${report.verdict}: ${report.summary}`,
    `${mib < 10 ? mib.toFixed(2) : count(mib)} MiB in ${report.seconds.toFixed(2)} s (${hash}, ${report.inflater}, ${threads})`,
  ];
}

export async function runAndReport(
  { json, ...options }: ReaderFlags,
  job: (options: VerifyOptions) => Promise<VerifyReport>,
): Promise<VerifyReport> {
  const report = await withProgress((line, signal) =>
    job({
      ...options,
      signal,
      onProgress: ({ label, fraction, secondsLeft, objects, mibPerSec }) => {
        const detail = `${count(objects)} objects, ${count(mibPerSec)} MiB/s`;
        line.update({ label, fraction, secondsLeft, detail });
      },
    }),
  );
  raiseExitCode(EXIT_CODES[report.verdict]);
  if (json) printJson(report);
  else process.stdout.write(`${lines(report).map(printable).join('\n')}\n`);
  return report;
}
