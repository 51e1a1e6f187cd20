/** Writing a run to a file that the user names. */
import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError, UserError } from '../errors.ts';
import { replaceFile } from '../replace-file.ts';
import type { Run } from './schema.ts';

/** Indented, but for each list of numbers, which takes one line. */
export function serializeRun(run: Run): string {
  const fold = (list: string): string => list.replaceAll(/\s/g, '');
  return `${JSON.stringify(run, null, 2).replaceAll(/\[\n[\d\s.,e+-]+\]/g, fold)}\n`;
}

function explained<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${describeError(error)}; name another file`);
  }
}

/** The file that writing would replace, past any link. Call it before the measuring, too. */
export function checkDestination(path: string): string {
  return explained(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats ? !stats.isFile() : /^$|[/\\]$/.test(path)) throw new Error('it is not a plain file');
    const target = stats ? realpathSync(path) : path;
    accessSync(dirname(target), constants.W_OK);
    return target;
  });
}

export function writeRun(path: string, run: Run): void {
  const target = checkDestination(path);
  explained(path, () => replaceFile(target, serializeRun(run)));
}
