/** A store's commit-graph, in one file or a chain. See gitformat-commit-graph(5). */
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '../../errors.ts';
import { withCommas } from '../../text.ts';
import { check, ID_BYTES } from '../bytes.ts';
import { readText, statIfThere } from '../files.ts';
import { absentFrom } from './absent.ts';
import { layersOf } from './chain.ts';
import { chunksOf, readChunk, type Reading, withChecksummed } from './checksummed.ts';

export interface GraphStore extends Reading {
  readonly store: string;
  /** The other stores that it sees. Undefined if they are not all known. */
  readonly alternates: readonly string[] | undefined;
}

/** git's own patience with a `gc.pid` file. */
const LONGEST_GC_MILLISECONDS = 12 * 3600 * 1000;

/** `git gc` drops commits first, and writes the graph without them last. */
function isBeingCollected(store: string): boolean {
  const file = join(store, '..', 'gc.pid');
  const age = Date.now() - (statIfThere(file)?.mtimeMs ?? 0);
  const [, id, host] = /^([1-9]\d{0,8}) (.*)/.exec(readText(file) ?? '') ?? [];
  if (!id || age > LONGEST_GC_MILLISECONDS) return false;
  try {
    // Signal 0 only asks whether the process is there.
    return host !== hostname() || process.kill(Number(id), 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Returns the file's checksum, or undefined if it is not there. `bases` are the layers before it. */
function checkLayer(
  path: string,
  bases: readonly string[],
  where: GraphStore,
): Promise<string | undefined> {
  const { store, alternates, format } = where;
  const idBytes = ID_BYTES[format];
  return withChecksummed(path, 'CGPH', where, ({ file, checksum }) => {
    check(file.read(4, 1)[0] === 1, 'it has an unknown version');
    const chunks = chunksOf(file, 8, ['OIDF', 'OIDL', 'CDAT']);
    const builtOn = readChunk(file, chunks.get('BASE')).toString('hex');
    check(builtOn === bases.join(''), 'it builds on layers that do not come before it');
    const ids = readChunk(file, chunks.get('OIDL'));
    check(ids.length % idBytes === 0, 'its list of commits is cut short');
    const absent = alternates ? absentFrom([store, ...alternates], ids, idBytes) : [];
    // A graph that git has replaced since it was opened is no longer to be blamed.
    const isStale = absent.length > 0 && !isBeingCollected(store) && file.isAt(path);
    const others = absent.length > 1 ? ` and ${withCommas(absent.length - 1)} more` : '';
    check(!isStale, `it names the commit ${absent[0]}${others}, which git cannot find`);
    return checksum;
  });
}

export async function checkCommitGraph(path: string, where: GraphStore): Promise<void> {
  await checkLayer(path, [], where);
}

export async function checkGraphChain(folder: string, where: GraphStore): Promise<void> {
  const listIn = (place: string): string => join(place, 'commit-graph-chain');
  const layers = layersOf(listIn(folder), where.format);
  // A fork's chain may start with the layers of its pool.
  const others = (where.alternates ?? []).map((store) => join(store, 'info', 'commit-graphs'));
  for (const [at, checksum] of layers.entries()) {
    const name = `graph-${checksum}.graph`;
    const place = [folder, ...others].find((each) => statIfThere(join(each, name)));
    if (!place && !where.alternates) continue;
    // What is in the pool's own chain is checked once, with the pool.
    if (place && place !== folder && readText(listIn(place))?.includes(checksum)) continue;
    const found = place && (await checkLayer(join(place, name), layers.slice(0, at), where));
    check(found, `its layer ${name} is missing`);
    check(found === checksum, `its layer ${name} is some other graph`);
  }
}
