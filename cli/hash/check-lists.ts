import { hashListed, type ListedFile } from '../../engine/checksums/check-list.ts';
import type { FileHasher, Hashed } from '../../engine/checksums/file-hasher.ts';
import { inputNamed, STDIN } from '../../engine/checksums/input.ts';
import { diagnoseName, formatVerdict, LineParser } from '../../engine/checksums/list-format.ts';
import { describeError, errorCode } from '../../engine/errors.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import type { Report } from './report.ts';

/** At most one of the first three is set. */
export type CheckOptions = Partial<
  Record<'quiet' | 'status' | 'warn' | 'strict' | 'ignoreMissing', boolean>
>;

/** The verdicts are worded as sha1sum's are, because scripts match on them. */
const VERDICTS = {
  ok: 'OK',
  mismatch: 'FAILED',
  missing: 'FAILED open or read',
  unreadable: 'FAILED open or read',
};
type Status = keyof typeof VERDICTS;

/** One list's counts. `spaced` is of the missing files whose name ends in white space, and `seems` explains a malformed line. */
type Tally = Record<Status | 'malformed' | 'spaced', number> & { seems?: string | undefined };

function statusOf(file: Hashed<ListedFile>): Status {
  if ('digest' in file) return file.digest.sha1 === file.sha1 ? 'ok' : 'mismatch';
  return errorCode(file.error) === 'ENOENT' ? 'missing' : 'unreadable';
}

function reportFile(file: Hashed<ListedFile>, tally: Tally, options: CheckOptions, report: Report) {
  const { name, sha1: expected } = file;
  const status = statusOf(file);
  tally[status]++;
  if (status === 'missing' && /\s$/.test(name)) tally.spaced++;
  if (status === 'missing' && options.ignoreMissing) return;
  if (status !== 'ok') raiseExitCode(EXIT.failure);
  const silent = options.status || (options.quiet && status === 'ok');
  const verdict = silent ? '' : formatVerdict(name, VERDICTS[status]);
  if ('digest' in file) return report.result(name, verdict, file.digest, { expected, status });

  const hint = status === 'missing' && diagnoseName(name);
  const error = describeError(file.error) + (hint ? `; ${hint}` : '');
  report.note(`${name}: ${error}`);
  report.result(name, verdict, { sha1: null, error }, { expected, status });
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
      for await (const lines of hashListed(input, parser, hasher)) {
        for (const line of lines) {
          if ('input' in line) {
            reportFile(line, tally, options, report);
            continue;
          }
          tally.malformed++;
          tally.seems ??= line.seems;
          if (options.warn)
            report.note(`${list}: ${line.malformedLine}: improperly formatted SHA1 checksum line`);
        }
        await report.drained();
      }
      summarize(list, tally, options, report);
    } catch (error) {
      report.failure(`${list}: ${describeError(error)}`);
    }
  }
}
