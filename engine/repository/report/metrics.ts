/** A verification's results in Prometheus's text format, for node_exporter's textfile collector. */
import { pathToBytes } from '../../paths.ts';
import { tally, verdictsOf, type VerifyReport } from './shape.ts';

/** A path as a label, which must be UTF-8 and unique. Other bytes are written as %XX, and so is a % before two hex digits. */
function label(path: string): string {
  const hex = (text: string): string => `%${pathToBytes(text).toString('hex').toUpperCase()}`;
  return path
    .replaceAll(/%(?=[\dA-F]{2})|[\udc80-\udcff]/gu, hex)
    .replaceAll(/["\\]/g, '\\$&')
    .replaceAll('\n', '\\n');
}

type Sample = [labels: string, value: number];

function gauge(name: string, help: string, samples: Sample[]): string {
  const full = `sha1scope_verify_${name}`;
  const lines = samples.map(([labels, value]) => `${full}${labels && `{${labels}}`} ${value}\n`);
  return `# HELP ${full} ${help}\n# TYPE ${full} gauge\n${lines.join('')}`;
}

/** A repository's number of problems. One that is both attacked and corrupt gets a sample for each verdict. */
function problemsByVerdict(report: VerifyReport): Sample[] {
  const verdicts = verdictsOf(report);
  const all = report.problems.length + report.unlistedProblems;
  const attacks = report.problems.filter(({ kind }) => kind === 'collision').length;
  const counts = verdicts.length > 1 ? [attacks, all - attacks] : [all];
  const repository = `repository="${label(report.path)}"`;
  return verdicts.map((verdict, at) => [`${repository},verdict="${verdict}"`, counts[at] ?? 0]);
}

export function metricsOf(reports: readonly VerifyReport[], seconds: number): string {
  const now = Math.round(Date.now() / 1000);
  const verdicts = tally(reports).map(([verdict, count]): Sample => [
    `verdict="${verdict}"`,
    count,
  ]);
  const problems = reports.flatMap(problemsByVerdict);
  return [
    gauge('last_run_timestamp_seconds', 'When the last verification ended.', [['', now]]),
    gauge('duration_seconds', 'How long it took.', [['', Number(seconds.toFixed(3))]]),
    gauge('repositories', 'How many repositories got each verdict.', verdicts),
    gauge(
      'problems',
      'The problems of each repository, with its verdict. 0 means verified.',
      problems,
    ),
  ].join('');
}
