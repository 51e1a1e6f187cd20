/**
 * `git index-pack --stdin`, done by us. Start reading this folder here.
 *
 * We only ever accept a pack. The launcher keeps every byte, and on any doubt the real git gets them
 * all, so that its verdict and its words stand. The one thing that we refuse is an attack.
 */
import { join } from 'node:path';
import type { Checked } from '../../native/git.ts';
import { mayHaveLostBytes } from '../../native/path-bytes.ts';
import { createReceiver } from '../../native/receiver.ts';
import { describeError } from '../errors.ts';
import { open } from '../file-system.ts';
import { MOST_THREADS, readerSettings } from '../repository/options.ts';
import { listHoldings } from '../repository/snapshot/listing.ts';
import { confirmHeld, findDestination, findStores } from './destination.ts';
import { parseFlags } from './flags.ts';
import { install } from './install.ts';
import { BELL, Doubt, say, tell } from './launcher.ts';
import { metered } from './meter.ts';
import type { Call } from './real-git.ts';
import { prepareRehearsal } from './rehearsal.ts';

class Attack extends Error {}

/** The result of one of the reader's steps. Throws an `Attack` or a `Doubt` if it has any findings. */
async function sound<Result extends Checked>(step: Promise<Result>): Promise<Result> {
  const result = await step;
  const [gravest] = result.findings;
  if (gravest?.kind === 'collision') {
    throw new Attack(gravest.oid ? `${gravest.oid}: ${gravest.message}` : gravest.message);
  }
  if (gravest) throw new Doubt(gravest.message);
  return result;
}

async function sync(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}

/** Takes one pack from its first byte to its place in the repository, or throws. */
async function accept(call: Call): Promise<void> {
  // Node cannot pass bytes that are not UTF-8 on to git unchanged.
  if (mayHaveLostBytes(JSON.stringify(call))) {
    throw new Doubt('an argument or a variable is not UTF-8');
  }
  const flags = parseFlags(call.words);
  const { objects, threads, ...destination } = await findDestination(call, flags);
  const folder = join(objects, 'pack');
  // The names start with "tmp_" so that `git prune` removes them, should the launcher be killed.
  const unique = `${process.pid}_${Math.random().toString(36).slice(2)}`;
  const spool = join(folder, `tmp_pack_${unique}`);
  const scratch = join(folder, `tmp_rehearsal_${unique}`);
  tell('scratch', scratch);
  tell('spool', spool);
  const settings = readerSettings({ threads: Math.min(threads, MOST_THREADS) || undefined });
  const receiver = createReceiver(
    { ...settings, scratchDirectory: folder },
    { ...flags.forReader, ...destination, path: spool, bell: BELL },
  );

  const [{ size }, stores, { index, doubts, hold }] = await Promise.all([
    metered(flags.receiving, () => receiver.receiving(), sound(receiver.receive())),
    findStores(call, objects),
    prepareRehearsal(call, flags, scratch, spool),
  ]);
  tell('ended', String(size));
  // The pack is synced while the deltas are resolved. fsync reports an error only once, so this promise is awaited later.
  const synced = sync(spool);
  synced.catch(() => {});

  // The reader looks ids up itself. Asking git would be slow, since it lists its packs again for each id that it lacks.
  const holdings = await listHoldings(stores, destination.format);
  const { name, bases, outside } = await metered(
    flags.resolving,
    () => receiver.resolving(),
    sound(receiver.complete(holdings, index, doubts)),
    ({ bases }) =>
      bases === 0 ? 'done' : `completed with ${bases} local object${bases === 1 ? '' : 's'}`,
  );
  const [{ files, warnings }] = await Promise.all([
    hold(objects, async (mentioned) => (await sound(receiver.revise(mentioned))).isRevised),
    confirmHeld(call, outside),
    synced,
  ]);
  if (bases > 0) await sync(spool);

  const keeps = await install(join(folder, `pack-${name}`), files);
  say(warnings);
  const status = Number(flags.reportsLinks && outside !== '');
  tell('accept', `${status} ${keeps ? 'keep' : 'pack'}\t${name}\n`);
}

export async function standIn(call: Call): Promise<void> {
  try {
    await accept(call);
  } catch (error) {
    // The launcher puts the reason in a line of JSON.
    const reason = JSON.stringify(describeError(error).slice(0, 1000)).slice(1, -1);
    tell(error instanceof Attack ? 'refuse' : 'decline', reason);
  }
}
