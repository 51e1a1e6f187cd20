/** Checks the files that git derives from a store's objects, such as commit-graphs. git trusts them, and can remake them. */
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { absentFrom, type ObjectFormat } from '../../../native/git.ts';
import { describeError, errorCode } from '../../errors.ts';
import type { Derived, Fault } from '../faults.ts';
import { ID_BYTES } from '../formats/bytes.ts';
import {
  checksumOf,
  type Companion,
  COMPANIONS,
  disagreeing,
  parseChain,
  parseCommitGraph,
  parseCompanion,
  parseMultiPackIndex,
} from '../formats/derived.ts';
import { check, Malformed } from '../formats/flaw.ts';
import {
  ifThere,
  OpenFile,
  orElse,
  readBytes,
  readText,
  statIfThere,
  withFile,
} from '../snapshot/files.ts';
import { holdingsOf, type Listing, type Store } from '../snapshot/listing.ts';

export interface Surroundings extends Store {
  readonly format: ObjectFormat;
  /** The listings of the stores that git searches from this one, if they are all known. */
  readonly listings: readonly Listing[] | undefined;
  readonly signal: AbortSignal;
}

/** Checks a file's checksum, gives it to `inspect`, and returns the checksum. Undefined if it is not there. */
async function checked(
  path: string,
  signature: string,
  { format, signal }: Surroundings,
  inspect?: (file: OpenFile) => unknown,
): Promise<string | undefined> {
  const file = ifThere(() => new OpenFile(path));
  if (!file) return undefined;
  try {
    const checksum = await checksumOf(file, signature, format, signal);
    await inspect?.(file);
    return checksum;
  } finally {
    file.close();
  }
}

/** Whether `git gc` is running, and so may have pruned commits that the graph still lists. `gc.pid` counts for 12 hours. */
function isBeingCollected(store: string): boolean {
  const file = join(store, '..', 'gc.pid');
  const hours = (Date.now() - (statIfThere(file)?.mtimeMs ?? 0)) / 3_600_000;
  const [, id, host] = /^([1-9]\d{0,8}) (.*)/.exec(readText(file) ?? '') ?? [];
  if (!id || hours > 12) return false;
  try {
    // Signal 0 only asks whether the process is there.
    return host !== hostname() || process.kill(Number(id), 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

const checkGraph = (
  path: string,
  where: Surroundings,
  bases: string[] = [],
): Promise<string | undefined> =>
  checked(path, 'CGPH', where, (file) => {
    const { listings, format } = where;
    const ids = parseCommitGraph(file, format, bases);
    const { first, count = 0 } = (listings && absentFrom(holdingsOf(listings), format, ids)) ?? {};
    if (!first || isBeingCollected(where.path)) return;
    throw new Malformed(count > 1 ? 'lost-commits' : 'lost-commit', first, count - 1);
  });

async function checkGraphChain(folder: string, where: Surroundings): Promise<void> {
  const listIn = (place: string): string => readText(join(place, 'commit-graph-chain')) ?? '';
  const layers = parseChain(listIn(folder), where.format);
  // A fork's chain may start with the layers of its pool.
  const others = (where.sees ?? []).map((store) => join(store, 'info', 'commit-graphs'));
  for (const [at, checksum] of layers.entries()) {
    const name = `graph-${checksum}.graph`;
    const place = [folder, ...others].find((each) => statIfThere(join(each, name)));
    if (!place && !where.sees) continue;
    // What is in the pool's own chain is checked once, with the pool.
    if (place && place !== folder && listIn(place).includes(checksum)) continue;
    const found = place && (await checkGraph(join(place, name), where, layers.slice(0, at)));
    check(found, 'layer-missing', name);
    check(found === checksum, 'layer-other', name);
  }
}

const checkMultiPackIndex = (path: string, where: Surroundings): Promise<string | undefined> =>
  checked(path, 'MIDX', where, async (file) => {
    const { names, chunk } = parseMultiPackIndex(file);
    const pathOf = (name: string): string => join(where.path, 'pack', name);
    const lost = names
      .flatMap((name) => [name.replace(/\.idx$/, '.pack'), name])
      .find((name) => !statIfThere(pathOf(name)));
    check(lost === undefined, 'lost-pack', `${lost}`);
    const indexes = names.map(
      (name) => orElse(undefined, () => readBytes(pathOf(name))) ?? Buffer.alloc(0),
    );
    for (const number of disagreeing(chunk, indexes, where.format)) {
      // A damaged pack index is reported by itself, and the multi-pack index may then be the one that is right.
      const sound = await checked(pathOf(names[number]!), '\xfftOc', where).catch(() => undefined);
      check(!sound, 'other-index', names[number]!);
    }
  });

/** Checks a bitmap, .rev or .mtimes file. `owners` are the checksums by which it may name its pack or multi-pack index. */
const checkCompanion = (
  stem: string,
  kind: Companion,
  owners: string[],
  where: Surroundings,
): Promise<unknown> =>
  checked(`${stem}.${kind}`, COMPANIONS[kind], where, (file) =>
    check(owners.includes(parseCompanion(file, kind, where.format)), 'other-pack'),
  );

async function checkMultiPackChain(folder: string, where: Surroundings): Promise<void> {
  const chain = readText(join(folder, 'multi-pack-index-chain')) ?? '';
  for (const checksum of parseChain(chain, where.format)) {
    const stem = join(folder, `multi-pack-index-${checksum}`);
    const found = await checkMultiPackIndex(`${stem}.midx`, where);
    check(found, 'layer-missing', `${basename(stem)}.midx`);
    check(found === checksum, 'layer-other', `${basename(stem)}.midx`);
    for (const kind of ['bitmap', 'rev'] as const)
      await checkCompanion(stem, kind, [checksum], where);
  }
}

/**
 * A pack's checksum, both from its trailer and from its index, so that damage to either is not blamed on a
 * bitmap or the like. Undefined if either file is missing, since git then ignores both.
 */
function checksumsOfPack(stem: string, format: ObjectFormat): string[] | undefined {
  const idBytes = ID_BYTES[format];
  const before = (path: string, bytes: number): string =>
    withFile(path, (file) => file.read(Math.max(0, file.size - bytes), idBytes).toString('hex'));
  return ifThere(() => [before(`${stem}.pack`, idBytes), before(`${stem}.idx`, 2 * idBytes)]);
}

const CHECKS: Partial<
  Record<string, [Derived, (path: string, where: Surroundings) => Promise<unknown>]>
> = {
  'info/commit-graph': ['commit-graph', checkGraph],
  'info/commit-graphs': ['commit-graph-chain', checkGraphChain],
  'pack/multi-pack-index': ['multi-pack-index', checkMultiPackIndex],
  'pack/multi-pack-index.d': ['multi-pack-chain', checkMultiPackChain],
};

/** Checks a store's derived files, and skips those that git would not read. */
export async function checkDerived(
  files: readonly string[],
  where: Surroundings,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  let multiPack: unknown;
  // The multi-pack index sorts before the files that are named after its checksum.
  for (const file of files.toSorted()) {
    const [, stem = '', ending] = /^(.*)\.(bitmap|rev|mtimes)$/s.exec(file) ?? [];
    const kind = ending as Companion | undefined;
    const isOfMultiPack = basename(stem) === `multi-pack-index-${String(multiPack)}`;
    const [part = isOfMultiPack ? 'multi-pack-bitmap' : kind, checkFile] =
      CHECKS[`${basename(dirname(file))}/${basename(file)}`] ?? [];
    if (!part) continue;
    try {
      const checksum = await checkFile?.(file, where);
      if (part === 'multi-pack-index') multiPack = checksum;
      const owners =
        kind && (isOfMultiPack ? [String(multiPack)] : checksumsOfPack(stem, where.format));
      if (owners) await checkCompanion(stem, kind, owners, where);
    } catch (error) {
      if (where.signal.aborted) break;
      faults.push(
        error instanceof Malformed
          ? { type: 'derived', file, part, store: where.path, flaw: error.flaw }
          : { type: 'unreadable', file, reason: describeError(error) },
      );
    }
  }
  return faults;
}
