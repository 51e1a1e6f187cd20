/** A verification's results in Prometheus's text format, for node_exporter's textfile collector. */
import { pathToBytes } from '../../paths.ts';
import { GRAVEST_FIRST, verdictsOf, type VerifyReport } from './shape.ts';

/** A path as a label, which must be UTF-8 and unique. Other bytes are written as %XX, and so is a % before two hex digits. */
function label(path: string): string {
  const hex = (text: string): string => `%${pathToBytes(text).toString('hex').toUpperCase()}`;
  return path
    .replaceAll(/%(?=[\dA-F]{2})|[\udc80-\udcff]/gu, hex)
    .replaceAll(/["\\]/g, '\\$&')
    .replaceAll('\n', '\\n');
}

function gauge(name: string, help: string, samples: [labels: string, value: number][]): string {
  const full = `sha1scope_verify_${name}`;
  const lines = samples.map(([labels, value]) => `${full}${labels && `{${labels}}`} ${value}\n`);
  return `# HELP ${full} ${help}\n# TYPE ${full} gauge\n${lines.join('')}`;
}

/** Where a repository counts under two verdicts, its attacks go with the first and the rest with the second. */
function problemsByVerdict(report: VerifyReport): [labels: string, value: number][] {
  const verdicts = verdictsOf(report);
  const all = report.problems.length + report.unlistedProblems;
  const attacks = report.problems.filter(({ kind }) => kind === 'collision').length;
  const counts = verdicts.length > 1 ? [attacks, all - attacks] : [all];
  return verdicts.map((verdict, at) => [
    `repository="${label(report.path)}",verdict="${verdict}"`,
    counts[at] ?? 0,
  ]);
}

export function metricsOf(reports: readonly VerifyReport[], seconds: number): string {
  return [
    gauge('last_run_timestamp_seconds', 'When the last run ended.', [
      ['', Math.round(Date.now() / 1000)],
    ]),
    gauge('duration_seconds', 'How long it took.', [['', Number(seconds.toFixed(3))]]),
    gauge(
      'repositories',
      'How many repositories got each verdict.',
      GRAVEST_FIRST.map((verdict) => [
        `verdict="${verdict}"`,
        reports.filter((report) => verdictsOf(report).includes(verdict)).length,
      ]),
    ),
    gauge(
      'problems',
      'The problems of each repository, with its verdict. 0 means verified.',
      reports.flatMap(problemsByVerdict),
    ),
  ].join('');
}
