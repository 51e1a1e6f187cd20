/** The repository that a pack is for, as git describes it. */
import type { Holdings, ObjectFormat } from '../../native/git.ts';
import { mayHaveLostBytes } from '../../native/path-bytes.ts';
import { existsSync } from '../file-system.ts';
import { parseAlternates } from '../repository/formats/alternates.ts';
import { holdingsOf, listStore } from '../repository/snapshot/listing.ts';
import { Doubt, type Flags } from './flags.ts';
import { ask, type Call, run } from './real-git.ts';

export interface Destination {
  /** The quarantine, if there is one. */
  readonly objects: string;
  readonly format: ObjectFormat;
  /** 0 for one a core. */
  readonly threads: number;
  /** Of a larger blob, git's index-pack does not see the bytes. */
  readonly bigFileThreshold: number;
}

const SETTINGS = String.raw`^(pack\.(threads|indexversion)|core\.bigfilethreshold)$`;

/** The few settings that are needed before the work. The trial shows the effect of all others. */
async function readSettings(call: Call): Promise<Partial<Record<string, number>>> {
  const query = ['config', '--type=int', '--get-regexp', SETTINGS];
  const { status, output, errors } = await run(call, query);
  if (status !== 0 && status !== 1) throw new Doubt(`git config failed: ${errors.trim()}`);
  const pairs = Array.from(output.matchAll(/^(\S+) (\S+)$/gm));
  return Object.fromEntries(pairs.map(([, name, value]) => [name!, Number(value)]));
}

export async function findDestination(call: Call, flags: Flags): Promise<Destination> {
  const paths = ['--path-format=absolute', '--git-path', 'objects', '--git-path', 'info/grafts'];
  const [{ output: facts, errors }, settings] = await Promise.all([
    run(call, ['rev-parse', '--show-object-format', ...paths]),
    readSettings(call),
  ]);
  // Such as a warning about a setting, which the trial would only repeat after all the work.
  if (errors) throw new Doubt(`git has something to say: ${errors.split('\n')[0]}`);
  const [format, objects = '', grafts = '', ...rest] = facts.split('\n');
  if ((format !== 'sha1' && format !== 'sha256') || rest.length !== 1 || mayHaveLostBytes(facts)) {
    throw new Doubt('git describes the repository in a way that we do not know');
  }
  // git follows the links of a grafted or shallow commit as those files give them.
  const isShallow = call.globals.some(
    (word, at) => word === '--shallow-file' && call.globals[at + 1],
  );
  if ((flags.checksLinks && isShallow) || (parsesObjects(flags) && existsSync(grafts))) {
    throw new Doubt('the links of a shallow or grafted history are for git to check');
  }
  const threads = flags.threads ?? settings['pack.threads'] ?? 0;
  if ((settings['pack.indexversion'] ?? 2) !== 2 || threads < 0) {
    throw new Doubt('pack.indexVersion or pack.threads has a value that is for git');
  }
  const bigFileThreshold = settings['core.bigfilethreshold'] ?? 512 * 2 ** 20;
  return { objects, format, threads, bigFileThreshold };
}

/** Whether git would look inside commits, trees and tags. */
export const parsesObjects = (flags: Flags): boolean =>
  flags.checksLinks || flags.checksSpelling || flags.promisor;

/**
 * Where the repository's objects are. The reader looks ids up there itself, since git lists its
 * packs again for each one that it lacks.
 */
export async function listHoldings(
  call: Call,
  { objects, format }: Destination,
): Promise<Holdings> {
  const counted = await ask(call, ['-c', 'core.quotePath=true', 'count-objects', '-v']);
  const alternates = Array.from(counted.matchAll(/^alternate: (.*)$/gm), ([, path]) => path!);
  const stores = [objects, ...parseAlternates(alternates.join('\n'))];
  return holdingsOf(await Promise.all(stores.map((path) => listStore({ path, format }))));
}

/** `wanted` has a line "ID TYPE" for each object that the repository must hold. */
export async function confirmHeld(call: Call, wanted: string): Promise<void> {
  if (wanted === '') return;
  const query = ['cat-file', '--buffer', '--batch-check=%(objectname) %(objecttype)'];
  if ((await ask(call, query, wanted.replaceAll(/ \w+/g, ''))) !== wanted) {
    throw new Doubt('an object that the pack needs is missing, or has another type');
  }
}
