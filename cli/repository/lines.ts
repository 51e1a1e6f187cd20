/** Reports as lines for a terminal or for cron's mail. */
import { quoted } from '../../engine/shell-words.ts';
import { verdictsOf } from '../../engine/repository/report/shape.ts';
import type { Problem, ServerReport, VerifyReport } from '../../engine/repository/verify.ts';
import { counted, withCommas } from '../../engine/text.ts';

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

/** A line for each problem, and for each remedy after the last problem that it cures. A `diagnosis` replaces the remedies. */
function problemLines(problems: Problem[], unlisted: number, diagnosis?: string): string[] {
  const seen = { collision: 0, corrupt: 0, unchecked: 0 };
  const shown = problems.filter(({ kind }) => ++seen[kind] <= MOST_SHOWN_OF_A_KIND[kind]);
  const more = problems.length - shown.length + unlisted;
  const lastWith = new Map(diagnosis ? [] : shown.map((problem) => [problem.remedy, problem]));
  const lines = shown.flatMap((problem) => {
    const isLast = problem.remedy && lastWith.get(problem.remedy) === problem;
    return isLast ? [describe(problem), `remedy: ${problem.remedy}`] : describe(problem);
  });
  if (more > 0) lines.push(`and ${count(more)} more; --json lists up to 1,000 of a kind`);
  return lines;
}

/** The cause and its one remedy. `written` is the script's file, if it was asked for. */
function leadLines(diagnosis: string | undefined, paths: string[], written?: string): string[] {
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
  const threads = counted(report.threads, 'thread');
  const how = `${mib < 10 ? mib.toFixed(2) : count(mib)} MiB in ${report.seconds.toFixed(2)} s (${hash}, ${report.inflater}, ${threads}): ${path}`;
  return [
    ...leadLines(diagnosis, [path], script),
    ...problemLines(problems, unlistedProblems, diagnosis),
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
  const facts = [counted(objects, 'object')];
  if (total > 0) facts.push(counted(total, 'problem'));
  if (refs === 0 && objects > 0) facts.push('no refs');
  return `${verdictsOf(report).join(', ').padEnd(10)} ${path} (${facts.join(', ')})`;
}

/** A problem's identity across forks. It prefers the object id, since each fork reports a missing object under its own path. */
const identityOf = ({ kind, message, oid, file, offset }: Problem): string =>
  [kind, message, oid ?? file, offset].join('\0');

/** The details after the repositories' lines: a shared store's damage once, and then each repository's own. */
export function detailLines(server: ServerReport, script?: string): string[] {
  const { repositories, sharedDamage } = server;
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
      ...problemLines(problems, 0, diagnosis),
    ];
  });
  const own = repositories.flatMap(({ path, problems, unlistedProblems, diagnosis, cancelled }) => {
    const left = problems.filter((problem) => !told.get(path)?.has(identityOf(problem)));
    // A repository whose only problem is the cancellation is skipped, since the summary reports that once.
    if (left.length <= Number(cancelled)) return [];
    const lead = told.has(path) ? [] : leadLines(diagnosis, [path], script);
    return ['', `${path}:`, ...lead, ...problemLines(left, unlistedProblems, diagnosis)];
  });
  const all = [...lines, ...own];
  return all.length > 0 ? [...all, ''] : [];
}
