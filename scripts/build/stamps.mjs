// Skips a build step when nothing that it reads has changed.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from './run.mjs';

/**
 * The files at or below some paths of the project.
 * @param {string[]} paths
 * @returns {string[]}
 */
export function filesIn(...paths) {
  return paths.flatMap((path) => {
    const found = statSync(join(ROOT, path), { throwIfNoEntry: false });
    if (!found?.isDirectory()) return found ? [path] : [];
    return filesIn(
      ...readdirSync(join(ROOT, path))
        .sort()
        .map((name) => `${path}/${name}`),
    );
  });
}

/**
 * @param {{ stamp: string, files: string[], settings?: unknown }} inputs `stamp` is a file among
 *   the step's output, so that deleting the output runs the step again.
 * @param {() => void | Promise<void>} step
 */
export async function whenChanged({ stamp, files, settings = null }, step) {
  const hash = createHash('sha256').update(JSON.stringify([files, settings]));
  for (const file of files) hash.update(readFileSync(join(ROOT, file)));
  const digest = hash.digest('hex');
  const path = join(ROOT, stamp);
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  rmSync(path, { force: true });
  await step();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, digest);
}
