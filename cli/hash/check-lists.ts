import { type CheckedLine, checkList } from '../../engine/checksums/check-list.ts';
import type { FileHasher } from '../../engine/checksums/file-hasher.ts';
import { inputNamed, STDIN } from '../../engine/checksums/input.ts';
import { formatVerdict, LineParser } from '../../engine/checksums/list-format.ts';
import { describeError } from '../../engine/errors.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import type { Report } from './report.ts';

export interface CheckOptions {
  /** At most one of these three is set. */
  readonly quiet?: boolean;
  readonly status?: boolean;
  readonly warn?: boolean;
  readonly strict?: boolean;
  readonly ignoreMissing?: boolean;
}

type Tally = Record<CheckedLine['status'], number> & {
  seems?: string | undefined;
  /** How many missing files have a name that ends in white space. */
  spaced: number;
};

/** The verdicts are worded as sha1sum's are, because scripts match on them. */
const VERDICTS = {
  ok: 'OK',
  mismatch: 'FAILED',
  missing: 'FAILED open or read',
  unreadable: 'FAILED open or read',
};

function reportFile(
  line: Exclude<CheckedLine, { status: 'malformed' }>,
  options: CheckOptions,
  report: Report,
): void {
  const { status, entry } = line;
  if (status === 'missing' && options.ignoreMissing) return;
  if (status !== 'ok') raiseExitCode(EXIT.failure);
  if ('reason' in line) report.note(`${entry.name}: ${line.reason}`);
  const silent = options.status || (options.quiet && status === 'ok');
  const verdict = silent ? '' : formatVerdict(entry.name, VERDICTS[status]);
  const outcome = 'digest' in line ? line.digest : { sha1: null, error: line.reason };
  report.result(entry.name, verdict, outcome, { expected: entry.sha1, status });
}

function summarize(list: string, tally: Tally, options: CheckOptions, report: Report): void {
  const { ok, mismatch, missing, unreadable, malformed, seems } = tally;
  if (ok + mismatch + missing + unreadable === 0) {
    const none = 'no properly formatted checksum lines found; each must read "HEX  name"';
    return report.failure(`${list}: ${seems ? `this list has ${seems}` : none}`);
  }
  const noneVerified = options.ignoreMissing && ok === 0;
  if (noneVerified || (options.strict && malformed > 0)) raiseExitCode(EXIT.failure);
  if (options.status) return;

  const warn = (count: number, one: string, many: string, what: string): void => {
    if (count > 0) report.note(`WARNING: ${count} ${count === 1 ? one : many} ${what}`);
  };
  const hint = seems ? ` (the list has ${seems})` : '';
  const unread = unreadable + (options.ignoreMissing ? 0 : missing);
  warn(malformed, 'line is', 'lines are', `improperly formatted${hint}`);
  warn(unread, 'listed file', 'listed files', 'could not be read');
  warn(tally.spaced, 'name ends', 'names end', 'in spaces or tabs, which count as part of a name');
  warn(mismatch, 'computed checksum', 'computed checksums', 'did NOT match');
  if (noneVerified) report.note(`${list}: no file was verified`);
}

export async function checkLists(
  names: readonly string[],
  options: CheckOptions,
  hasher: FileHasher,
  report: Report,
): Promise<void> {
  const parser = new LineParser();
  for (const name of names) {
    const input = inputNamed(name);
    const list = input === STDIN ? 'standard input' : name;
    const tally: Tally = { ok: 0, mismatch: 0, missing: 0, unreadable: 0, malformed: 0, spaced: 0 };
    try {
      for await (const lines of checkList(input, parser, hasher)) {
        for (const line of lines) {
          tally[line.status]++;
          if (line.status === 'missing' && /\s$/.test(line.entry.name)) tally.spaced++;
          if (line.status !== 'malformed') {
            reportFile(line, options, report);
            continue;
          }
          tally.seems ??= line.seems;
          if (options.warn) {
            report.note(`${list}: ${line.number}: improperly formatted SHA1 checksum line`);
          }
        }
        await report.drained();
      }
      summarize(list, tally, options, report);
    } catch (error) {
      report.failure(`${list}: ${describeError(error)}`);
    }
  }
}
