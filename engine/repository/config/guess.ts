/** What a repository's own files say of its format, for when its config is lost or says otherwise. */
import { join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { firstBytes, namesIn, orElse, statIfThere, withFile } from '../files.ts';

/** Undefined if there are no objects to tell by, or those that were looked at differ. */
function formatOfObjects(store: string): ObjectFormat | undefined {
  const first = namesIn(store).find((name) => /^[\da-f]{2}$/.test(name));
  const loose = first ? namesIn(join(store, first)).map((rest) => first + rest) : [];
  const packs = namesIn(join(store, 'pack')).flatMap(
    (name) => /^pack-([\da-f]{40}|[\da-f]{64})\.pack$/.exec(name)?.[1] ?? [],
  );
  const ids = [...loose.filter((id) => /^([\da-f]{40}|[\da-f]{64})$/.test(id)), ...packs];
  if (ids.length === 0 || ids.some((id) => id.length !== ids[0]?.length)) return undefined;
  if (ids[0]?.length === 40) return 'sha1';
  // A pack may have any name, but git names it after the checksum at its end.
  const endsInName = (id: string): boolean =>
    withFile(join(store, 'pack', `pack-${id}.pack`), (file) =>
      file.read(Math.max(0, file.size - 32), 32).equals(Buffer.from(id, 'hex')),
    );
  return ids.length > packs.length || packs.some(endsInName) ? 'sha256' : undefined;
}

/** A repository without SHA-256 objects or reftables needs no config. */
export function guessFormat(gitDir: string): { objects: ObjectFormat; reftable: boolean } {
  const reftable = orElse(
    false,
    () =>
      statIfThere(join(gitDir, 'reftable', 'tables.list')) &&
      firstBytes(join(gitDir, 'HEAD')).startsWith('ref: refs/heads/.invalid'),
  );
  const objects = orElse(undefined, () => formatOfObjects(join(gitDir, 'objects')));
  return { objects: objects ?? 'sha1', reftable: !!reftable };
}
