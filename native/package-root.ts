import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const above = dirname(dirname(fileURLToPath(import.meta.url)));

/** Tests import this file from its source; everything else imports it from dist/. */
const root = basename(above) === 'dist' ? dirname(above) : above;

/** A file that ships with the package. In the packaged app, native code can open it too. */
export function packageFile(...parts: string[]): string {
  return join(root.replace(/\.asar$/, '.asar.unpacked'), ...parts);
}

export const manifest = (): Record<'version' | 'description', string> =>
  JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
