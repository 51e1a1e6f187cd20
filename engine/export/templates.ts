/** The package's files that an export copies. In those of native/export, {{name}} stands for a value. */
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { packageFile } from '../../native/package-root.ts';
import { fill, type Text } from '../../solver/emit/text.ts';
import { productVersion } from '../measure/machine.ts';

const readPackageFile = (...path: string[]): string => readFileSync(packageFile(...path), 'utf8');

/** The files below a folder of the package, each as its path from there and its text. */
export function filesIn(folder: string, wanted = /\.\w+$|^Makefile$/): [string, string][] {
  return readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => wanted.test(path))
    .map((path) => path.replaceAll(sep, '/'))
    .sort()
    .map((path) => [path, readPackageFile(folder, path)]);
}

export function fillTemplate(path: string, values: Record<string, Text>): string {
  return fill(readPackageFile('native/export', path), { version: productVersion(), ...values });
}

/** What is written by hand for a language, and the licence. */
export function ownFiles(lang: string, values: Record<string, Text>): Map<string, string> {
  const files = new Map([['LICENSE', readPackageFile('LICENSE')]]);
  for (const [path] of filesIn(`native/export/${lang}`))
    files.set(path, fillTemplate(`${lang}/${path}`, values));
  return files;
}

/** One of the two messages of "SHA-1 is a Shambles", the collision in every export's tests. */
export const shambles = (which: number): Buffer =>
  readFileSync(packageFile(`assets/collisions/sha-mbles-${which}.bin`));
