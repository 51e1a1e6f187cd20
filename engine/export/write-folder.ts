/**
 * Writes an export without harming anything else in its folder. A manifest there records what was
 * written, so that a later export can tell its own untouched files from the user's.
 */
import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../errors.ts';
import { lstatSync, readdirSync, readFileSync, rmSync } from '../file-system.ts';
import { removeLeftovers, replaceFile } from '../replace-file.ts';

export const MANIFEST = '.sha1scope-export.json';

/** The largest file that is read for comparison. No file of an export is near this size. */
const MOST_BYTES = 64 << 20;

const digestsByPath = z.record(z.string().regex(/^(\w+\/)*\w[\w.-]*$/), z.string());
const manifestSchema = z.object({
  format: z.literal('sha1scope-export'),
  version: z.literal(1),
  sha256: digestsByPath,
  /** The files that an export is writing. It is present only while one is under way, or after one was cut short. */
  pending: digestsByPath.optional(),
});

const sha256 = (content: string | Buffer): string => hash('sha256', content);

/** What is at a path: nothing, a small file's bytes, or something else, such as a link. */
function contentAt(directory: string, path: string): Buffer | 'nothing' | 'other' {
  for (let above = dirname(path); above !== '.'; above = dirname(above)) {
    const folder = lstatSync(join(directory, above), { throwIfNoEntry: false });
    if (folder && !folder.isDirectory()) return 'other';
  }
  const found = lstatSync(join(directory, path), { throwIfNoEntry: false });
  if (!found) return 'nothing';
  return found.isFile() && found.size <= MOST_BYTES ? readFileSync(join(directory, path)) : 'other';
}

function inTheWay(directory: string, path: string): UserError {
  return new UserError(
    `${join(directory, path)} is in the way: no export wrote it as it is now; move it, or choose another folder`,
  );
}

/** Pairs of a path and a digest that an export may have left there. */
function earlierFiles(directory: string): [string, string][] {
  const content = contentAt(directory, MANIFEST);
  if (content === 'nothing') return [];
  try {
    const { sha256, pending = {} } = manifestSchema.parse(JSON.parse(content.toString()));
    return [...Object.entries(sha256), ...Object.entries(pending)];
  } catch {
    throw inTheWay(directory, MANIFEST);
  }
}

function writeManifest(directory: string, digests: object): void {
  const manifest = { format: 'sha1scope-export', version: 1, ...digests };
  replaceFile(join(directory, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Removes a file of an earlier export, what make compiled from it, and the folders that this empties. */
function removeStale(directory: string, path: string): void {
  const object = path.replace(/^(src\/.*)\.c$/, '$1.o');
  if (object !== path && Buffer.isBuffer(contentAt(directory, object)))
    rmSync(join(directory, object));
  rmSync(join(directory, path));
  for (let above = dirname(path); above !== '.'; above = dirname(above)) {
    if (readdirSync(join(directory, above)).length > 0) return;
    rmSync(join(directory, above), { recursive: true });
  }
}

/**
 * Writes nothing at all if one of the files would replace something of the user's. The manifest
 * names each file before it is written, so wherever this is cut short, any later export works.
 */
export function writeFolder(directory: string, files: ReadonlyMap<string, string>): void {
  const pending = [...files].map(([path, text]): [string, string] => [path, sha256(text)]);
  const known = [...earlierFiles(directory), ...pending];
  const paths = new Set(known.map(([path]) => path));
  const ours = new Map<string, string>();
  for (const path of paths) {
    const content = contentAt(directory, path);
    const digest = typeof content === 'string' ? undefined : sha256(content);
    if (digest && known.some((pair) => pair[0] === path && pair[1] === digest))
      ours.set(path, digest);
    else if (content !== 'nothing' && files.has(path)) throw inTheWay(directory, path);
    else if (content === 'other') paths.delete(path);
  }

  removeLeftovers([MANIFEST, ...paths].map((path) => join(directory, path)));
  writeManifest(directory, {
    sha256: Object.fromEntries(ours),
    pending: Object.fromEntries(pending),
  });
  for (const [path, text] of files) replaceFile(join(directory, path), text);
  for (const path of ours.keys()) if (!files.has(path)) removeStale(directory, path);
  writeManifest(directory, { sha256: Object.fromEntries(pending) });
}
