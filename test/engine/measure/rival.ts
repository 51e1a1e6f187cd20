import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { REFERENCE } from '../../reference.ts';
import { ROOT, scratch } from '../../tools.ts';

export const folder = scratch();
export const cc = (...args) => execFileSync('cc', ['-fPIC', ...args], { cwd: folder });

/** The path of a shared library with one of the faults of rival.c. */
export function rivalThat(fault) {
  if (!readdirSync(folder).includes('sha1.o')) {
    const renames = ['Init', 'Update', 'Final'].map((name) => `-DSHA1DC${name}=Sound${name}`);
    cc(...renames, '-c', `${REFERENCE}/lib/sha1.c`, `${REFERENCE}/lib/ubc_check.c`);
  }
  const sources = [join(ROOT, 'test/engine/measure/rival.c'), 'sha1.o', 'ubc_check.o'];
  cc('-shared', `-DFAULT="${fault}"`, ...sources, '-o', `${fault}.so`);
  return join(folder, `${fault}.so`);
}
