import { copyFileSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';
import { scratch } from './scratch.ts';

const BUILT = fileURLToPath(new URL('../../release/linux-unpacked/sha1scope', import.meta.url));

export function packagedApp(): string {
  const path = resolve(process.env.SHA1SCOPE_APP ?? BUILT);
  if (!existsSync(path)) throw new Error('run "npm run dist", or set SHA1SCOPE_APP to the app');
  return path;
}

let copy: string | undefined;

/**
 * The packaged app refuses a debugger, and Playwright is one. This is a copy of its executable
 * with that one fuse flipped, among links to all of its other files.
 */
export async function inspectableApp(): Promise<string> {
  if (copy) return copy;
  const original = packagedApp();
  const folder = scratch();
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const name of readdirSync(dirname(original))) {
    const place = name === basename(original) ? copyFileSync : symlinkSync;
    place(join(dirname(original), name), join(folder, name));
  }
  const executable = join(folder, basename(original));
  await flipFuses(executable, {
    version: FuseVersion.V1,
    [FuseV1Options.EnableNodeCliInspectArguments]: true,
  });
  return (copy = executable);
}
