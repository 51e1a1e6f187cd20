/** The files of native/export, in which {{name}} stands for a value. */
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { packageFile } from '../../native/package-root.ts';
import type { Plan } from '../../solver/index.ts';
import { productVersion } from '../measure/machine.ts';

export function readPackageFile(...path: string[]): string {
  return readFileSync(packageFile(...path), 'utf8');
}

/** The files below a folder of the package, by their paths from there. */
export function filesIn(folder: string): string[] {
  return readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.\w+$/.test(path))
    .map((path) => path.replaceAll(sep, '/'))
    .sort();
}

/** Each line of a value gets the margin of its first, such as that of a comment. */
export function fillTemplate(path: string, values: Record<string, string>): string {
  const all: Record<string, string> = { version: productVersion(), ...values };
  return readPackageFile('native/export', path).replaceAll(
    /(^[ \t*]*)?\{\{(\w+)\}\}/gm,
    (_, margin: string = '', name: string) => {
      const lines = all[name]!.split('\n');
      return lines.map((line) => (margin + line).trimEnd()).join('\n');
    },
  );
}

/** Removes the `#ifndef SHA1SCOPE_MINIMAL` guards from a source, and for a minimal export the code inside them too. */
export function forVariant(text: string, minimal: boolean): string {
  const marked = /^#ifndef SHA1SCOPE_MINIMAL\n([^]*?)^#endif \/\* SHA1SCOPE_MINIMAL \*\/\n/gm;
  return text.replaceAll(marked, minimal ? '' : '$1').replaceAll(/\n{3,}/g, '\n\n');
}

export function percentInTail({ tailEntry }: Pick<Plan, 'tailEntry'>): string {
  return `${(100 * tailEntry).toFixed(2)}%`;
}
