/** Reports as lines for a terminal or for cron's mail. */
import { quoted } from '../../engine/shell-words.ts';
import { verdictsOf } from '../../engine/repository/report/shape.ts';
import type { Problem, ServerReport, VerifyReport } from '../../engine/repository/verify.ts';
import { withCommas } from '../../engine/text.ts';

/** How many problems of each kind are printed. One damaged base can leave thousands of deltas unchecked. */
const MOST_SHOWN_OF_A_KIND = { collision: Infinity, corrupt: 100, unchecked: 10 };

export const count = (value: number): string => withCommas(Math.round(value));

function describe({ kind, file, offset, oid, message, ref, commit, path }: Problem): string {
  const place = [file, offset !== undefined && `offset ${offset}`, oid && `object ${oid}`];
  const need = [ref, commit && `commit ${commit}`, path && `path ${path}`]
    .filter(Boolean)
    .join(', ');
  const why = need && (oid ? `; needed by ${need}` : ` (${need})`);
  return `${kind}: ${place.filter(Boolean).join(', ')}: ${message}${why}`;
}

/** Each remedy is given once, after the last of the problems that it cures. */
function problemLines(
  problems: readonly Problem[],
  unlisted: number,
  withRemedies: boolean,
): string[] {
  const seen = { collision: 0, corrupt: 0, unchecked: 0 };
  const shown = problems.filter(({ kind }) => ++seen[kind] <= MOST_SHOWN_OF_A_KIND[kind]);
  const more = problems.length - shown.length + unlisted;
  const lastWith = new Map(withRemedies ? shown.map((problem) => [problem.remedy, problem]) : []);
  return [
    ...shown.flatMap((problem) => {
      const { remedy } = problem;
      const isLast = remedy && lastWith.get(remedy) === problem;
      return [describe(problem), ...(isLast ? [`remedy: ${remedy}`] : [])];
    }),
    ...(more > 0 ? [`and ${count(more)} more; --json lists up to 1,000 of a kind`] : []),
  ];
}

/** The cause and its one remedy. `written` is the script's file, if it was asked for. */
function leadLines(
  diagnosis: string | undefined,
  paths: readonly string[],
  written?: string,
): string[] {
  if (diagnosis === undefined) return [];
  const run = written
    ? `sh ${quoted(written)}`
    : `sha1scope repair ${paths.map(quoted).join(' ')} --from`;
  return [`cause: ${diagnosis}`, `remedy: run "${run} CLONE", where CLONE is a sound clone`];
}

export function reportLines(report: VerifyReport, script?: string): string[] {
  const { diagnosis, path, problems, unlistedProblems } = report;
  const mib = report.bytesHashed / 2 ** 20;
  const hash = report.objectFormat === 'sha1' ? report.kernel : 'SHA-256';
  const threads = report.threads === 1 ? '1 thread' : `${report.threads} threads`;
  const how = `${mib < 10 ? mib.toFixed(2) : count(mib)} MiB in ${report.seconds.toFixed(2)} s (${hash}, ${report.inflater}, ${threads}): ${path}`;
  return [
    ...leadLines(diagnosis, [path], script),
    ...problemLines(problems, unlistedProblems, diagnosis === undefined),
    ...report.notices.map(({ message }) => `notice: ${message}`),
    `${report.verdict}: ${report.summary}`,
    // A hook's output goes to the pusher, so it leaves out the server's kernel, timing and path.
    ...(report.quarantine === undefined ? [how] : []),
  ];
}

/** The line that is printed for each of many repositories as its verification ends. */
export function lineOf(report: VerifyReport): string {
  const { path, objects, problems, unlistedProblems, refs } = report;
  const total = problems.length + unlistedProblems;
  const facts = [
    `${count(objects)} object${objects === 1 ? '' : 's'}`,
    ...(total > 0 ? [`${count(total)} problem${total === 1 ? '' : 's'}`] : []),
    ...(refs === 0 && objects > 0 ? ['no refs'] : []),
  ];
  return `${verdictsOf(report).join(', ').padEnd(10)} ${path} (${facts.join(', ')})`;
}

/** A problem's identity across forks. It prefers the object id, since each fork reports a missing object under its own path. */
const identityOf = ({ kind, message, oid, file, offset }: Problem): string =>
  [kind, message, oid ?? file, offset].join('\0');

/** The details after the repositories' lines: a shared store's damage once, and then each repository's own. */
export function detailLines(
  { repositories, sharedDamage }: ServerReport,
  script?: string,
): string[] {
  const reports = new Map(repositories.map((report) => [report.path, report]));
  const told = new Map<string, Set<string>>();
  const lines = sharedDamage.flatMap(({ store, repositories: paths, problems }) => {
    const faults = new Set(problems.map(identityOf));
    for (const path of paths) told.set(path, faults);
    const diagnosis = reports.get(paths[0] ?? '')?.diagnosis;
    return [
      '',
      `The shared store ${store} affects ${count(paths.length)} repositories:`,
      ...paths.map((path) => `  ${path}`),
      ...leadLines(diagnosis, paths, script),
      ...problemLines(problems, 0, diagnosis === undefined),
    ];
  });
  const own = repositories.flatMap(({ path, problems, unlistedProblems, diagnosis, cancelled }) => {
    const left = problems.filter((problem) => !told.get(path)?.has(identityOf(problem)));
    // A repository whose only problem is the cancellation is skipped, since the summary reports that once.
    if (left.length <= Number(cancelled)) return [];
    return [
      '',
      `${path}:`,
      ...(told.has(path) ? [] : leadLines(diagnosis, [path], script)),
      ...problemLines(left, unlistedProblems, diagnosis === undefined),
    ];
  });
  const all = [...lines, ...own];
  return all.length > 0 ? [...all, ''] : [];
}
