/** Checks the files that git derives from a store's objects, such as commit-graphs. git trusts them, and can remake them. */
import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { absentFrom, type ObjectFormat } from '../../../native/git.ts';
import { errorCode, orElse } from '../../errors.ts';
import { withCommas } from '../../text.ts';
import { type Derived, type Fault, Notes } from '../faults.ts';
import { type Bytes, bodyOf, trailerOf } from '../formats/bytes.ts';
import * as formats from '../formats/derived.ts';
import { check, Malformed } from '../formats/flaw.ts';
import * as files from '../snapshot/files.ts';
import { holdingsOf, type Listing } from '../snapshot/listing.ts';

interface Surroundings {
  /** The store's own folder. */
  readonly path: string;
  readonly format: ObjectFormat;
  /** The listings of the stores that git searches from this one, by their paths, if they are all known. */
  readonly listings: ReadonlyMap<string, Listing> | undefined;
  readonly signal: AbortSignal;
}

/** A check gives the checksum of its file, or undefined if that is not there. */
type Checksum = Promise<string | undefined>;

/** Checks a file's signature and checksum, and then gives it to `inspect`. */
async function checked(
  path: string,
  signature: string,
  { format, signal }: Surroundings,
  inspect?: (bytes: Bytes) => unknown,
): Checksum {
  const file = files.ifThere(() => new files.OpenFile(path));
  if (!file) return undefined;
  try {
    const hash = createHash(format);
    const checksum = trailerOf(file, format);
    for (const piece of bodyOf(file, signature, format)) {
      hash.update(piece);
      await files.pauseIfDue();
      signal.throwIfAborted();
    }
    check(hash.digest('hex') === checksum, 'checksum');
    await inspect?.(file);
    return checksum;
  } finally {
    file.close();
  }
}

/** Whether `git gc` is running, and so may have pruned commits that the graph still lists. `gc.pid` counts for 12 hours. */
function isBeingCollected(store: string): boolean {
  const file = join(store, '..', 'gc.pid');
  const hours = (Date.now() - (files.statIfThere(file)?.mtimeMs ?? 0)) / 3_600_000;
  const [, id, host] = /^([1-9]\d{0,8}) (.*)/.exec(files.readText(file) ?? '') ?? [];
  if (!id || hours > 12) return false;
  try {
    // Signal 0 only asks whether the process is there.
    return host !== hostname() || process.kill(Number(id), 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

const checkCommitGraph = (path: string, where: Surroundings, bases: string[] = []): Checksum =>
  checked(path, 'CGPH', where, (bytes) => {
    const holdings = where.listings && holdingsOf([...where.listings.values()]);
    const ids = formats.parseCommitGraph(bytes, where.format, bases);
    const { first, count = 0 } = (holdings && absentFrom(holdings, where.format, ids)) ?? {};
    if (!first || isBeingCollected(where.path)) return;
    throw new Malformed(count > 1 ? 'lost-commits' : 'lost-commit', first, withCommas(count - 1));
  });

async function checkGraphChain(folder: string, where: Surroundings): Promise<undefined> {
  const listIn = (place: string): string => files.readText(join(place, 'commit-graph-chain')) ?? '';
  const layers = formats.parseChain(listIn(folder), where.format);
  // A fork's chain may start with the layers of its pool.
  const others = [...(where.listings ?? [])].map(([store]) => join(store, 'info', 'commit-graphs'));
  for (const [at, checksum] of layers.entries()) {
    const name = `graph-${checksum}.graph`;
    const place = [folder, ...others].find((each) => files.statIfThere(join(each, name)));
    if (!place && !where.listings) continue;
    // What is in the pool's own chain is checked once, with the pool.
    if (place && place !== folder && listIn(place).includes(checksum)) continue;
    const found = place && (await checkCommitGraph(join(place, name), where, layers.slice(0, at)));
    check(found === checksum, found ? 'layer-other' : 'layer-missing', name);
  }
}

const checkMultiPackIndex = (path: string, where: Surroundings): Checksum =>
  checked(path, 'MIDX', where, async (bytes) => {
    const { names, chunk } = formats.parseMultiPackIndex(bytes);
    const pathOf = (name: string): string => join(where.path, 'pack', name);
    for (const name of names.flatMap((index) => [index.replace(/\.idx$/, '.pack'), index]))
      check(files.statIfThere(pathOf(name)), 'lost-pack', name);
    const read = (name: string) => orElse(undefined, () => files.readBytes(pathOf(name)));
    const indexes = names.map((name) => read(name) ?? Buffer.alloc(0));
    for (const number of formats.disagreeing(chunk, indexes, where.format)) {
      // A damaged pack index is reported by itself, and the multi-pack index may then be the one that is right.
      const sound = await checked(pathOf(names[number]!), '\xfftOc', where).catch(() => undefined);
      check(!sound, 'other-index', names[number]!);
    }
  });

/** Checks a bitmap, .rev or .mtimes file. `owners` are the checksums by which it may name its pack or multi-pack index. */
function checkCompanion(path: string, owners: string[], where: Surroundings): Checksum {
  const kind = formats.companionOf(path)!;
  return checked(path, formats.COMPANIONS[kind], where, (bytes) =>
    check(owners.includes(formats.parseCompanion(bytes, kind, where.format)), 'other-pack'),
  );
}

async function checkMultiPackChain(folder: string, where: Surroundings): Promise<undefined> {
  const chain = files.readText(join(folder, 'multi-pack-index-chain')) ?? '';
  for (const checksum of formats.parseChain(chain, where.format)) {
    const stem = join(folder, `multi-pack-index-${checksum}`);
    const found = await checkMultiPackIndex(`${stem}.midx`, where);
    check(found === checksum, found ? 'layer-other' : 'layer-missing', `${basename(stem)}.midx`);
    for (const path of [`${stem}.bitmap`, `${stem}.rev`])
      await checkCompanion(path, [found], where);
  }
}

/** Checks a pack's companion against the checksum in either the pack or its index, so that damage to one is not blamed on it. */
async function checkPackCompanion(path: string, where: Surroundings): Checksum {
  const checksumIn = (ending: string, place: number): string =>
    files.withFile(path.replace(/\w+$/, ending), (bytes) => trailerOf(bytes, where.format, place));
  // git ignores the file if the pack or its index is missing.
  const owners = files.ifThere(() => [checksumIn('pack', 1), checksumIn('idx', 2)]);
  return owners && checkCompanion(path, owners, where);
}

type Check = [Derived | undefined, (path: string, where: Surroundings) => Checksum];

/** Checks a store's derived files, and skips those that git would not read. */
export async function checkDerived(paths: string[], where: Surroundings): Promise<Fault[]> {
  const notes = new Notes();
  const checks = new Map<string, Check>([
    ['info/commit-graph', ['commit-graph', checkCommitGraph]],
    ['info/commit-graphs', ['commit-graph-chain', checkGraphChain]],
    ['pack/multi-pack-index', ['multi-pack-index', checkMultiPackIndex]],
    ['pack/multi-pack-index.d', ['multi-pack-chain', checkMultiPackChain]],
  ]);
  // The multi-pack index sorts before the files that are named after its checksum.
  for (const file of paths.toSorted()) {
    const name = `${basename(dirname(file))}/${basename(file)}`;
    const [part, checkFile] = checks.get(name) ?? [formats.companionOf(file), checkPackCompanion];
    if (!part) continue;
    try {
      const checksum = await checkFile(file, where);
      if (part !== 'multi-pack-index' || !checksum) continue;
      const own: Check = ['multi-pack-bitmap', (path) => checkCompanion(path, [checksum], where)];
      for (const kind in formats.COMPANIONS) checks.set(`${name}-${checksum}.${kind}`, own);
    } catch (error) {
      if (where.signal.aborted) break;
      notes.failed({ type: 'derived', file, part, store: where.path }, error);
    }
  }
  return notes.faults;
}
