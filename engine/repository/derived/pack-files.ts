/** Multi-pack indexes, and the files that describe one of those or one pack. See gitformat-pack(5). */
import { dirname, join } from 'node:path';
import { pathFromBytes } from '../../paths.ts';
import { check, ID_BYTES } from '../bytes.ts';
import { ifThere, statIfThere, withFile } from '../files.ts';
import { layersOf } from './chain.ts';
import { chunksOf, readChunk, type Reading, withChecksummed } from './checksummed.ts';

export type Companion = 'bitmap' | 'rev' | 'mtimes';

const SIGNATURES = { bitmap: 'BITM', rev: 'RIDX', mtimes: 'MTME' };

/** `owners` has the checksum of what it must describe, as each witness tells it. */
export async function checkCompanion(
  path: string,
  kind: Companion,
  owners: readonly string[],
  reading: Reading,
): Promise<void> {
  const idBytes = ID_BYTES[reading.format];
  await withChecksummed(path, SIGNATURES[kind], reading, ({ file }) => {
    check(file.size >= 12 + 2 * idBytes, 'it is cut short');
    const version = file.read(4, kind === 'bitmap' ? 2 : 4);
    check(version.readUIntBE(0, version.length) === 1, 'it has an unknown version');
    const owner = file.read(kind === 'bitmap' ? 12 : file.size - 2 * idBytes, idBytes);
    check(owners.includes(owner.toString('hex')), 'it was made for another pack');
  });
}

/**
 * A pack's checksum, by its own end and by its index, so that damage to one of them blames no third
 * file. Undefined if either is missing, since git then looks at neither.
 */
export function checksumsOfPack(stem: string, { format }: Reading): string[] | undefined {
  const idBytes = ID_BYTES[format];
  const before = (path: string, bytes: number): string =>
    withFile(path, (file) => file.read(Math.max(0, file.size - bytes), idBytes).toString('hex'));
  return ifThere(() => [before(`${stem}.pack`, idBytes), before(`${stem}.idx`, 2 * idBytes)]);
}

/** Returns the file's checksum, or undefined if it is not there. */
export function checkMultiPackIndex(
  path: string,
  packs: string,
  reading: Reading,
): Promise<string | undefined> {
  return withChecksummed(path, 'MIDX', reading, ({ file, checksum }) => {
    check([1, 2].includes(file.read(4, 1).readUInt8()), 'it has an unknown version');
    const chunks = chunksOf(file, 12, ['PNAM', 'OIDF', 'OIDL', 'OOFF']);
    const lost = pathFromBytes(readChunk(file, chunks.get('PNAM')))
      .split('\0')
      .filter(Boolean)
      .flatMap((name) => [name.replace(/\.idx$/, '.pack'), name])
      .find((name) => !statIfThere(join(packs, name)));
    // `git repack` deletes or replaces the index before the packs that it names.
    check(lost === undefined || !file.isAt(path), `it names ${lost}, which is missing`);
    return checksum;
  });
}

export async function checkMultiPackChain(folder: string, reading: Reading): Promise<void> {
  for (const checksum of layersOf(join(folder, 'multi-pack-index-chain'), reading.format)) {
    const stem = `multi-pack-index-${checksum}`;
    const found = await checkMultiPackIndex(join(folder, `${stem}.midx`), dirname(folder), reading);
    check(found, `its layer ${stem}.midx is missing`);
    check(found === checksum, `its layer ${stem}.midx is some other index`);
    for (const kind of ['bitmap', 'rev'] as const) {
      await checkCompanion(join(folder, `${stem}.${kind}`), kind, [checksum], reading);
    }
  }
}
