/** The command line that repeats a run. A run holds no paths, so placeholders such as PATH/TO stand in for them. */
import type { BenchOptions, SweepOptions } from '../measure/options.ts';
import { word as quoted } from '../shell-words.ts';
import type { WorkloadSummary } from './schema.ts';

/** A backslash escapes only quotes and spaces, so that it can stand in a Windows path. */
const QUOTING = /"((?:\\"|[^"])*)"|'([^']*)'|\\(["' ])/g;

/** Splits at spaces that are not quoted, as a shell does. Nothing is expanded. */
export function splitWords(text: string): string[] {
  const words = text.match(new RegExp(String.raw`(?:${QUOTING.source}|\S)+`, 'g')) ?? [];
  const unquoted = (_: string, double?: string, single?: string, escaped = ''): string =>
    double?.replaceAll('\\"', '"') ?? single ?? escaped;
  return words.map((word) => word.replaceAll(QUOTING, unquoted));
}

/** Keeps a flag such as -I, and the last part of the path after it. */
const replaceFolders = (word: string, standIn: string): string =>
  word.replace(/[/\\]+$/, '').replace(/^(-[^/\\]*[=,]|-\w)?.*[/\\]/s, `$1${standIn}`);

export const withoutFolders = (word: string): string => replaceFolders(word, '');
const portable = (word: string): string => replaceFolders(word, 'PATH/TO/');

function flag(name: string, ...values: (string | number | undefined)[]): string[] {
  const given = values.filter((value) => value !== undefined);
  return given.length > 0 ? [name, ...given.map((value) => quoted(String(value)))] : [];
}

function commonWords({ effort, seconds, rivals = [] }: BenchOptions): string[] {
  return [
    ...(effort === 'quick' ? ['--quick'] : []),
    ...flag('--seconds', seconds === undefined ? undefined : Math.round(seconds)),
    ...flag('--rival', ...rivals.map(portable)),
  ];
}

function workloadWords({ kind, many, messageBytes }: WorkloadSummary): string[] {
  if (kind === 'repository') return ['--workload', 'REPOSITORY', ...(many ? [] : ['--no-many'])];
  const words = {
    random: flag('--message-bytes', messageBytes),
    crowded: ['--crowded'],
    file: ['--workload', 'FILE'],
  };
  return [...words[kind], ...(many ? ['--many'] : [])];
}

type TuneOptions = Omit<SweepOptions, 'workload'>;

export function tuneCommand(options: TuneOptions, workload: WorkloadSummary): string {
  const { stages, isa, kernels = [], also = [], plans = [], compiler } = options;
  const lang = compiler?.lang ?? 'c';
  const local = (line = ''): string => splitWords(line).map(portable).map(quoted).join(' ');
  return [
    'sha1scope tune',
    ...commonWords(options),
    ...workloadWords(workload),
    ...(stages ? ['--stages'] : []),
    ...flag('--isa', isa),
    ...flag('--compress', options.compress),
    ...flag('--kernel', ...new Set(kernels)),
    ...flag('--also', ...also.filter((id) => !kernels.includes(id))),
    ...flag('--plan', ...plans.map(({ name, file = `${name}.json` }) => file)),
    ...flag('--lang', lang === 'c' ? undefined : lang),
    ...flag('--cc', compiler && (local(compiler.command) || (lang === 'c' ? 'cc' : undefined))),
    ...flag('--cflags', local(compiler?.flags) || undefined),
  ].join(' ');
}

export function benchCommand(options: BenchOptions): string {
  return ['sha1scope bench', ...commonWords(options)].join(' ');
}
