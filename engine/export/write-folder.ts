/**
 * Writes an export without harming anything else in its folder. A manifest there records what was
 * written, so that a later export can tell its own untouched files from the user's.
 */
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../errors.ts';
import { replaceFile } from '../replace-file.ts';

export const MANIFEST = '.sha1scope-export.json';

/** No file of an export is near this size, so a larger one is not worth reading. */
const MOST_BYTES = 1 << 20;

const manifestSchema = z.object({
  format: z.literal('sha1scope-export'),
  version: z.literal(1),
  sha256: z.record(z.string().regex(/^(\w+\/)*\w[\w.-]*$/), z.string()),
});

function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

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

function earlierDigests(directory: string): Map<string, string> {
  const content = contentAt(directory, MANIFEST);
  if (content === 'nothing') return new Map();
  try {
    return new Map(Object.entries(manifestSchema.parse(JSON.parse(content.toString())).sha256));
  } catch {
    throw inTheWay(directory, MANIFEST);
  }
}

/** Writes nothing at all if one of the files would replace something of the user's. */
export function writeFolder(directory: string, files: ReadonlyMap<string, string>): void {
  const earlier = earlierDigests(directory);
  const digests = new Map([...files].map(([path, text]) => [path, sha256(text)]));
  const isOurs = (path: string): boolean => {
    const content = contentAt(directory, path);
    if (typeof content === 'string') return content === 'nothing';
    return [earlier.get(path), digests.get(path)].includes(sha256(content));
  };
  const blocked = [...files.keys()].find((path) => !isOurs(path));
  if (blocked) throw inTheWay(directory, blocked);

  for (const [path, text] of files) replaceFile(join(directory, path), text);
  for (const path of earlier.keys()) {
    if (!files.has(path) && isOurs(path)) rmSync(join(directory, path), { force: true });
  }
  const manifest = { format: 'sha1scope-export', version: 1, sha256: Object.fromEntries(digests) };
  replaceFile(join(directory, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}
