// What the tests that build an export share.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { ROOT, scratch } from '../../tools.ts';

export const SLOW = 300_000;
export const ABC = createHash('sha1').update('abc').digest('hex');

/** Builds user.c with a header. Gives what it prints, or else the compiler's complaint. */
export function runUser({ cc, flags = [], emulator = [] }, header, ...args) {
  const program = join(scratch(), 'user');
  const source = join(ROOT, 'test/engine/export/user.c');
  const line = [...flags, `-DHEADER="${header}"`, source, ...args, '-o', program];
  const built = spawnSync(cc, line, { encoding: 'utf8' });
  if (built.status !== 0) return built.stderr;
  const [command, ...rest] = [...emulator, program];
  return execFileSync(command, rest, { encoding: 'utf8' });
}

/** The external symbols that a file defines, without the underscore that Mach-O puts before each. */
export function symbolsOf(path, ...options) {
  const lines = execFileSync('nm', ['-gP', '--defined-only', ...options, path], {
    encoding: 'utf8',
  });
  return lines.match(process.platform === 'darwin' ? /(?<=^_)\S+/gm : /^\S+/gm);
}
