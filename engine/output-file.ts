/** Writing to a file that the user names. */
import { dirname } from 'node:path';
import { cannot } from './errors.ts';
import { accessSync, constants, realpathSync, statSync } from './file-system.ts';
import { replaceFile } from './replace-file.ts';

function explained<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    return cannot(`write ${path}`, 'name another file')(error);
  }
}

/** Throws if the path cannot be written, and returns the file that it leads to. Call it before any long work. */
export function checkDestination(path: string): string {
  return explained(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats ? !stats.isFile() : /^$|[/\\]$/.test(path)) throw new Error('it is not a plain file');
    const target = stats ? realpathSync(path) : path;
    accessSync(dirname(target), constants.W_OK);
    return target;
  });
}

export function writeOutput(path: string, text: string): void {
  const target = checkDestination(path);
  explained(path, () => replaceFile(target, text));
}
