/**
 * Times a real clone of a repository, by plain git and with us as its index-pack. What cannot be
 * cloned so, such as a lone pack, is only indexed. All is written to a temporary folder.
 */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { hasEscapes } from '../../../native/path-bytes.ts';
import { UserError } from '../../errors.ts';
import { mkdtemp, readdirSync, readFile, rm, symlink } from '../../file-system.ts';
import { findGit } from '../../stand-in/folder.ts';
import { Cloner } from './timed-clone.ts';
import { median } from '../statistics.ts';
import { tmpdirForPrograms } from '../../paths.ts';
import { listFiles } from '../../repository/discover.ts';
import { indexPack } from '../../repository/index-pack.ts';
import { locate } from '../../repository/locate.ts';
import { readerSettings, type VerifyOptions } from '../../repository/options.ts';

export interface Race {
  readonly work: 'clone' | 'index-pack';
  /** The largest pack, which is the one that is indexed if there is no clone. */
  readonly pack: string;
  readonly objects: number;
  readonly threads: number;
  readonly kernel: string;
  /** Such as "git 2.39.5". */
  readonly git: string;
  readonly rounds: number;
  /** Medians. git's includes starting its process. */
  readonly seconds: { readonly ours: number; readonly git: number };
}

export interface RaceProgress {
  readonly step: string;
}

/** A short race gets more rounds, as many as start within about this time. */
const AIM_SECONDS = 5;
const MOST_ROUNDS = 9;

/** With git's own variables, it would work on whichever repository they name. */
const gitEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));

/** Undefined where git is not installed. */
export async function installedGit(): Promise<string | undefined> {
  const answer = await promisify(execFile)('git', ['--version']).catch(() => undefined);
  return answer?.stdout.trim().replace(' version', '');
}

async function runGit(args: string[], cwd: string, signal?: AbortSignal): Promise<void> {
  const child = spawn('git', args, {
    cwd,
    env: gitEnvironment(),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stop = (): boolean => child.kill();
  signal?.addEventListener('abort', stop);
  try {
    const [errors] = await Promise.all([text(child.stderr), once(child, 'close')]);
    signal?.throwIfAborted();
    if (child.exitCode !== 0)
      throw new UserError(`git index-pack failed: ${errors.trim().split('\n').at(-1)}`);
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The same work both ways. Each way has been run once, or at least its input read. */
interface Course {
  readonly work: Race['work'];
  readonly objects: number;
  ours(): Promise<unknown>;
  git(): Promise<unknown>;
  /** After each round: whether the two made the same. */
  agree(): Promise<boolean>;
}

/** A command line cannot carry a path that is not UTF-8. */
async function nameable(path: string, link: string): Promise<string> {
  if (!hasEscapes(path)) return path;
  await symlink(path, link);
  return link;
}

/** The start of the index of a clone's one pack, through its ids. Removes the clone. */
async function takeIds(clone: string): Promise<{ count: number; ids: Buffer }> {
  const [idsStart, packs] = [8 + 256 * 4, join(clone, 'objects', 'pack')];
  const name = readdirSync(packs).find((each) => each.endsWith('.idx')) ?? '';
  const index = await readFile(join(packs, name));
  await rm(clone, { recursive: true });
  const [count, idBytes] = [
    index.readUInt32BE(idsStart - 4),
    (name.length - 'pack-.idx'.length) / 2,
  ];
  return { count, ids: index.subarray(0, idsStart + count * idBytes) };
}

/** None if git cannot clone it, or we would leave its pack to git. */
async function cloning(
  repository: string,
  folder: string,
  options: VerifyOptions,
): Promise<Course | undefined> {
  const git = process.platform === 'win32' ? undefined : await findGit();
  if (!git) return undefined;
  const cloner = new Cloner(git, folder, gitEnvironment(), options);
  await cloner.prepare();
  const from = await nameable(repository, join(folder, 'source'));
  const [ours, theirs] = [join(folder, 'ours'), join(folder, 'git')];
  if (!(await cloner.throughUs(from, ours))) return undefined;
  const made = async (clone: Promise<boolean>): Promise<void> => {
    if (!(await clone)) throw new UserError(`a clone of ${repository} failed; is ${folder} full?`);
  };
  return {
    work: 'clone',
    objects: (await takeIds(ours)).count,
    ours: () => made(cloner.throughUs(from, ours)),
    git: () => made(cloner.plain(from, theirs)),
    agree: async () => (await takeIds(ours)).ids.equals((await takeIds(theirs)).ids),
  };
}

async function indexing(pack: string, folder: string, options: VerifyOptions): Promise<Course> {
  const [ours, theirs] = [join(folder, 'ours.idx'), join(folder, 'git.idx')];
  const indexWithOurs = async (): ReturnType<typeof indexPack> => {
    const report = await indexPack(pack, ours, options);
    options.signal?.throwIfAborted();
    if (report.verdict === 'verified') return report;
    throw new UserError(
      `${pack} is ${report.verdict}, so it cannot be indexed; race on a sound pack`,
    );
  };
  const { objects, objectFormat } = await indexWithOurs();
  const args = [
    '-c',
    'pack.writeReverseIndex=false',
    'index-pack',
    '--index-version=2',
    `--threads=${options.threads}`,
    `--object-format=${objectFormat}`,
    '-o',
    'git.idx',
    await nameable(pack, join(folder, 'input.pack')),
  ];
  return {
    work: 'index-pack',
    objects,
    ours: indexWithOurs,
    git: () => runGit(args, folder, options.signal),
    agree: async () => (await readFile(ours)).equals(await readFile(theirs)),
  };
}

export async function raceGit(
  path: string,
  {
    onProgress,
    ...given
  }: Omit<VerifyOptions, 'onProgress'> & { onProgress?: (update: RaceProgress) => void },
): Promise<Race> {
  const { signal } = given;
  const git = await installedGit();
  if (git === undefined) throw new UserError('git is not installed; install it to race it');
  const location = locate(path);
  const packs = (await listFiles(location, signal)).filter((files) => 'bytes' in files);
  const [pack] = packs.filter(({ start }) => start === 0).sort((a, b) => b.bytes - a.bytes);
  signal?.throwIfAborted();
  if (!pack)
    throw new UserError(
      `${path} has no pack file for git to index; run "git gc" in a repository, or choose a pack`,
    );

  const { threads, kernel } = readerSettings(given);
  const options = { ...given, threads };
  const folder = await mkdtemp(join(tmpdirForPrograms(), 'sha1scope-race-'));
  try {
    // So that neither is charged for bringing the packs into memory.
    onProgress?.({ step: 'Running once, untimed' });
    const course =
      (location.kind === 'pack' ? undefined : await cloning(location.path, folder, options)) ??
      (await indexing(pack.path, folder, options));

    const [ours, theirs]: [number[], number[]] = [[], []];
    const deadline = performance.now() + AIM_SECONDS * 1000;
    do {
      onProgress?.({ step: 'Timing sha1scope' });
      ours.push(await timed(() => course.ours()));
      onProgress?.({ step: `Timing ${git}` });
      theirs.push(await timed(() => course.git()));
      if (!(await course.agree())) {
        throw new UserError(`${git} wrote another index, so the times cannot be compared`);
      }
    } while (ours.length < MOST_ROUNDS && performance.now() < deadline);

    const seconds = { ours: median(ours), git: median(theirs) };
    const { work, objects } = course;
    return { work, pack: pack.path, objects, threads, kernel, git, rounds: ours.length, seconds };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
