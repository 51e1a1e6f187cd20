/** The repository that a pack is for, as git describes it. */
import { isAbsolute } from 'node:path';
import type { ObjectFormat } from '../../native/git.ts';
import { mayHaveLostBytes } from '../../native/path-bytes.ts';
import { existsSync, readFileSync } from '../file-system.ts';
import { parseAlternates } from '../repository/formats/alternates.ts';
import { parseShallow } from '../repository/formats/grafts.ts';
import type { Flags } from './flags.ts';
import { Doubt } from './launcher.ts';
import { ask, type Call, run } from './real-git.ts';

const FORMATS: ObjectFormat[] = ['sha1', 'sha256'];
const SETTINGS = String.raw`^(pack\.(threads|indexversion)|core\.bigfilethreshold)$`;

/** Reads the few settings that are needed before the work. The rehearsal shows the effect of all others. */
async function readSettings(call: Call): Promise<Partial<Record<string, number>>> {
  const query = ['config', '--type=int', '--get-regexp', SETTINGS];
  const { status, output, errors } = await run(call, query);
  if (status !== 0 && status !== 1) throw new Doubt(`git config failed: ${errors.trim()}`);
  const pairs = Array.from(output.matchAll(/^(\S+) (\S+)$/gm));
  return Object.fromEntries(pairs.map(([, name, value]) => [name!, Number(value)]));
}

/** Reads the commits whose parents git does not look for. A fetch or a push may name another file than the `usual` one. */
function readShallow({ globals, env }: Call, usual: string, format: ObjectFormat): string[] {
  const given = globals.findLast((_, at) => globals[at - 1] === '--shallow-file');
  const path = given ?? env.GIT_SHALLOW_FILE ?? usual;
  if (path !== '' && !isAbsolute(path)) throw new Doubt('the shallow file has a relative path');
  const ids = parseShallow(existsSync(path) ? readFileSync(path, 'latin1') : '', format);
  if (!ids.every((id) => id !== undefined)) throw new Doubt('the shallow file is damaged');
  return ids;
}

/** Asks git about the repository. `objects`, which gets the pack, may be a quarantine. `threads` is 0 for one on each core. */
export async function findDestination(call: Call, flags: Flags) {
  const paths = ['objects', 'info/grafts', 'shallow'].flatMap((name) => ['--git-path', name]);
  const [{ output: facts, errors }, settings] = await Promise.all([
    run(call, ['rev-parse', '--show-object-format', '--path-format=absolute', ...paths]),
    readSettings(call),
  ]);
  // Any warning, such as one about a setting, leaves the pack to git now. The rehearsal would do so after all the work.
  if (errors) throw new Doubt(`git has something to say: ${errors.split('\n')[0]}`);
  const [name, objects = '', grafts = '', shallowFile = '', ...rest] = facts.split('\n');
  const format = FORMATS.find((known) => known === name);
  if (!format || rest.length !== 1 || mayHaveLostBytes(facts)) {
    throw new Doubt('git describes the repository in a way that we do not know');
  }
  if (flags.forReader.parses && existsSync(grafts)) {
    throw new Doubt('the links of a grafted history are for git to check');
  }
  const shallow = flags.forReader.checksLinks ? readShallow(call, shallowFile, format) : [];
  const threads = flags.threads ?? settings['pack.threads'] ?? 0;
  if ((settings['pack.indexversion'] ?? 2) !== 2 || threads < 0) {
    throw new Doubt('pack.indexVersion or pack.threads has a value that is for git');
  }
  // git's index-pack streams a larger blob, and does not check its contents.
  const bigFileThreshold = settings['core.bigfilethreshold'] ?? 512 * 2 ** 20;
  return { objects, format, threads, bigFileThreshold, shallow };
}

/** The repository's object store, and its alternates. */
export async function findStores(call: Call, objects: string): Promise<string[]> {
  const counted = await ask(call, ['-c', 'core.quotePath=true', 'count-objects', '-v']);
  const alternates = Array.from(counted.matchAll(/^alternate: (.*)$/gm), ([, path]) => path!);
  return [objects, ...parseAlternates(alternates.join('\n'))];
}

/** Throws a `Doubt` unless the repository has each object of `wanted`, which is lines of "ID TYPE". */
export async function confirmHeld(call: Call, wanted: string): Promise<void> {
  if (wanted === '') return;
  const query = ['cat-file', '--buffer', '--batch-check=%(objectname) %(objecttype)'];
  if ((await ask(call, query, wanted.replaceAll(/ \w+/g, ''))) !== wanted) {
    throw new Doubt('an object that the pack needs is missing, or has another type');
  }
}
