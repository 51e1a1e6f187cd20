// Listing and writing files, and skipping work whose files have not changed.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';

/** The files at or below some paths. @type {(...paths: string[]) => string[]} */
export function filesIn(...paths) {
  return paths.flatMap((path) => {
    const found = fs.statSync(path, { throwIfNoEntry: false });
    if (!found?.isDirectory()) return found ? [path] : [];
    const names = fs.readdirSync(path).sort();
    return names.flatMap((name) => filesIn(`${path}/${name}`));
  });
}

/** @type {(path: string, text: string) => boolean} */
const holds = (path, text) => fs.existsSync(path) && fs.readFileSync(path, 'utf8') === text;

/**
 * Writes a file and the folders above it. An unchanged file keeps its time, so that make skips it.
 * @type {(path: string, text: string) => void}
 */
export function write(path, text) {
  if (holds(path, text)) return;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

/** @type {(files: string[], settings?: unknown) => string} */
export function digestOf(files, settings) {
  const hash = createHash('sha256').update(JSON.stringify([files, settings]));
  for (const file of files) hash.update(fs.readFileSync(file));
  return hash.digest('hex');
}

/**
 * Runs a step unless `stamp` holds the digest of its inputs. The stamp lies among the step's output,
 * so that deleting the output runs the step again.
 * @type {(stamp: string, digest: string, step: () => unknown) => Promise<void>}
 */
export async function whenChanged(stamp, digest, step) {
  if (holds(stamp, digest)) return;
  fs.rmSync(stamp, { force: true });
  await step();
  write(stamp, digest);
}
