/**
 * Times the indexing of one pack by the installed git and by several of our kernels. Every index is
 * written to a temporary folder, and all must be the same.
 */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { hasEscapes } from '../../../native/path-bytes.ts';
import { pairId } from '../../../solver/kernel-id.ts';
import { UserError } from '../../errors.ts';
import { mkdtemp, readFile, rm, symlink } from '../../file-system.ts';
import { compiledKernels, type Kernel, resolveKernel } from '../../kernels.ts';
import { tmpdirForPrograms } from '../../paths.ts';
import { listFiles } from '../../repository/snapshot/graph.ts';
import { indexPack } from '../../repository/index-pack.ts';
import { locate } from '../../repository/snapshot/locate.ts';
import type { VerifyOptions } from '../../repository/options.ts';
import { median } from '../statistics.ts';

interface Racer {
  /** A kernel's id, "sha1scope" for a SHA-256 pack, or git's name and version. */
  readonly name: string;
  /** How many objects our kernel hashes at once. git has no width. */
  readonly width?: number;
  /** The time of each turn. git's includes starting its process. */
  readonly samples: number[];
}

export interface Race {
  readonly pack: string;
  readonly objects: number;
  readonly threads: number;
  /** Those that have had a turn, each with its median. The kernel in use is first, and git second. */
  readonly racers: (Racer & { readonly seconds: number })[];
}

export type RaceProgress = Race & { readonly timing: string };

interface RaceOptions extends Omit<VerifyOptions, 'onProgress'> {
  /** Leaves out every kernel but the one in use. */
  onlyKernelInUse?: boolean;
  onProgress?: (update: RaceProgress) => void;
}

/** A small pack gets more rounds, as many as start within about this time. */
const AIM_SECONDS = 8;
const MOST_ROUNDS = 9;

/** Such as "git 2.39.5". Undefined where git is not installed. */
async function installedGit(): Promise<string | undefined> {
  const answer = await promisify(execFile)('git', ['--version']).catch(() => undefined);
  return answer?.stdout.trim().replace(' version', '');
}

async function runGit(args: string[], cwd: string, signal?: AbortSignal): Promise<void> {
  // GIT_* variables are dropped, or git would work on whichever repository they name.
  const variables = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  const env = Object.fromEntries(variables);
  const child = spawn('git', args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const stop = (): boolean => child.kill();
  signal?.addEventListener('abort', stop);
  const [errors] = await Promise.all([text(child.stderr), once(child, 'close')]).finally(() =>
    signal?.removeEventListener('abort', stop),
  );
  if (child.exitCode !== 0 && !signal?.aborted)
    throw new UserError(`git index-pack failed: ${errors.trim().split('\n').at(-1)}`);
}

/**
 * Beside the kernel in use: every other way to hash many messages at once, the default for one
 * message, and what a CPU without SHA instructions would run for one.
 */
function otherKernels(active: Kernel): Kernel[] {
  const defaults = compiledKernels().filter((kernel) => kernel.supported && kernel.pairDefault);
  const wide = defaults.filter(({ width }) => width > 1).sort((a, b) => b.width - a.width);
  const portable = defaults.filter(({ compress }) => compress === 'portable').slice(0, 1);
  return [active, ...wide, resolveKernel(), ...portable]
    .filter((kernel, at, all) => all.findIndex((other) => pairId(other) === pairId(kernel)) === at)
    .slice(1);
}

async function largestPack(path: string, signal?: AbortSignal): Promise<string> {
  const packs = (await listFiles(locate(path), signal)).filter((files) => 'bytes' in files);
  const [pack] = packs.filter(({ start }) => start === 0).sort((a, b) => b.bytes - a.bytes);
  signal?.throwIfAborted();
  if (pack) return pack.path;
  throw new UserError(`${path} has no pack file to index; run "git gc" there, or choose a pack`);
}

async function raceIn(folder: string, pack: string, given: RaceOptions): Promise<Race> {
  const { onProgress, onlyKernelInUse, ...options } = given;
  const { signal } = options;
  const output = join(folder, 'race.idx');
  const active = resolveKernel(options.kernel, 'many');

  // An untimed turn comes first, so that nobody is charged for bringing the pack into memory.
  const { verdict, objects, objectFormat, threads } = await indexPack(pack, output, options);
  signal?.throwIfAborted();
  if (verdict !== 'verified')
    throw new UserError(`${pack} is ${verdict}, so it cannot be indexed; race on a sound pack`);
  const expected = await readFile(output);

  // A command line cannot carry a path that is not UTF-8.
  const input = hasEscapes(pack) ? join(folder, 'input.pack') : pack;
  if (input !== pack) await symlink(pack, input);
  const flags = ['--index-version=2', `--threads=${threads}`, `--object-format=${objectFormat}`];
  const args = ['-c', 'pack.writeReverseIndex=false', 'index-pack', ...flags, '-o', output, input];
  const git = await installedGit();
  const ours = ({ id, width }: Kernel) => ({
    racer: objectFormat === 'sha1' ? { name: id, width } : { name: 'sha1scope', width: 1 },
    index: () => indexPack(pack, output, { ...options, kernel: id }),
  });
  const entrants = [
    ours(active),
    ...(git ? [{ racer: { name: git }, index: () => runGit(args, folder, signal) }] : []),
    ...(objectFormat === 'sha1' && !onlyKernelInUse ? otherKernels(active).map(ours) : []),
  ].map(({ racer, index }) => ({ racer: { ...racer, samples: [] as number[] }, index }));

  const soFar = (): Race => ({
    pack,
    objects,
    threads,
    racers: entrants
      .filter(({ racer }) => racer.samples.length > 0)
      .map(({ racer }) => ({ ...racer, seconds: median(racer.samples) })),
  });
  const deadline = performance.now() + AIM_SECONDS * 1000;
  for (let round = 0; round < MOST_ROUNDS && performance.now() < deadline; round++) {
    // Every other round goes backwards, so that a drift in the machine's speed favours nobody.
    for (const { racer, index } of round % 2 ? entrants.toReversed() : entrants) {
      await rm(output, { force: true });
      onProgress?.({ ...soFar(), timing: racer.name });
      const started = performance.now();
      if (!signal?.aborted) await index();
      const seconds = (performance.now() - started) / 1000;
      if (signal?.aborted) return soFar();
      if (!expected.equals(await readFile(output)))
        throw new UserError(`${racer.name} wrote another index, so the times cannot be compared`);
      racer.samples.push(seconds);
    }
  }
  return soFar();
}

/** Races on a pack, or on a repository's largest. When aborted, it resolves with the turns so far. */
export async function race(path: string, options: RaceOptions = {}): Promise<Race> {
  const pack = await largestPack(path, options.signal);
  const folder = await mkdtemp(join(tmpdirForPrograms(), 'sha1scope-race-'));
  return raceIn(folder, pack, options).finally(() => rm(folder, { recursive: true, force: true }));
}
