/** The ids that a store's files list, whether or not git can read the objects. See gitformat-pack(5). */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { orElse } from '../../errors.ts';
import { ID_BYTES, isId } from '../formats/bytes.ts';
import { namesIfThere, readBytes } from '../snapshot/files.ts';

export const FAN_OUT_BYTES = 1024;

/** The path, less its ending, of each pack index in a store. */
export const stemsIn = (store: string): string[] =>
  namesIfThere(join(store, 'pack'))
    .filter((name) => /^(?!\._|\.?tmp).*\.idx$/s.test(name))
    .map((name) => join(store, 'pack', name.slice(0, -4)));

/** A pack's index, which is empty if it cannot be read. */
export const indexAt = (stem: string): Buffer =>
  orElse(undefined, () => readBytes(`${stem}.idx`)) ?? Buffer.alloc(0);

export function isSoundIndex(index: Buffer, format: ObjectFormat): boolean {
  const checksum = createHash(format).update(index.subarray(0, -ID_BYTES[format])).digest();
  return checksum.equals(index.subarray(-checksum.length));
}

/** The ids in an index of version 1 or 2, as far as it goes. */
export function idsListedIn(index: Buffer, format: ObjectFormat): string[] {
  if (index.length < FAN_OUT_BYTES + 8) return [];
  const [header, skip] = index[0] === 0xff ? [8, 0] : [0, 4];
  const start = header + FAN_OUT_BYTES;
  const size = ID_BYTES[format];
  const length = Math.min(index.readUInt32BE(start - 4), (index.length - start) / (skip + size));
  const idAt = (at: number): string => index.toString('hex', at, at + size);
  return Array.from({ length }, (_, n) => idAt(start + skip + n * (skip + size)));
}

/** The ids of the loose objects, and those in the indexes that are `trusted`. */
export function idsIn(
  store: string,
  format: ObjectFormat,
  trusted: typeof isSoundIndex = () => true,
): string[] {
  const folders = namesIfThere(store).filter((name) => name.length === 2);
  const loose = folders.flatMap((at) => namesIfThere(join(store, at)).map((rest) => at + rest));
  const indexes = stemsIn(store).map(indexAt);
  const packed = indexes.flatMap((index) =>
    trusted(index, format) ? idsListedIn(index, format) : [],
  );
  return loose.filter((id) => isId(id, format)).concat(packed);
}
