/** Times `git index-pack` and our own on the same pack. Both write to a temporary folder. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { hasEscapes } from '../../native/path-bytes.ts';
import { UserError } from '../errors.ts';
import { mkdtemp, readFile, rm, symlink } from '../file-system.ts';
import { median } from '../measure/statistics.ts';
import { tmpdir } from '../paths.ts';
import { listFiles } from './discover.ts';
import { indexPack } from './index-pack.ts';
import { locate } from './locate.ts';
import { readerSettings, type VerifyOptions } from './options.ts';

export interface Race {
  /** The largest pack, which is the one that is indexed. */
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

/** A small pack gets more rounds, as many as start within about this time. */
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

export async function raceGit(
  path: string,
  {
    onProgress,
    ...options
  }: Omit<VerifyOptions, 'onProgress'> & { onProgress?: (update: RaceProgress) => void },
): Promise<Race> {
  const { signal } = options;
  const git = await installedGit();
  if (git === undefined) throw new UserError('git is not installed; install it to race it');
  const packs = (await listFiles(locate(path), signal)).filter((files) => 'bytes' in files);
  const [pack] = packs.filter(({ start }) => start === 0).sort((a, b) => b.bytes - a.bytes);
  signal?.throwIfAborted();
  if (!pack)
    throw new UserError(
      `${path} has no pack file for git to index; run "git gc" in a repository, or choose a pack`,
    );

  const { threads, kernel } = readerSettings(options);
  const folder = await mkdtemp(join(tmpdir(), 'sha1scope-race-'));
  try {
    const indexWithOurs = async (): ReturnType<typeof indexPack> => {
      const report = await indexPack(pack.path, join(folder, 'ours.idx'), options);
      signal?.throwIfAborted();
      if (report.verdict === 'verified') return report;
      throw new UserError(
        `${pack.path} is ${report.verdict}, so it cannot be indexed; race on a sound pack`,
      );
    };
    // An untimed run first, so that neither is charged for bringing the pack into memory.
    onProgress?.({ step: 'Reading the pack once, untimed' });
    const { objects, objectFormat } = await indexWithOurs();
    // A command line cannot carry a path that is not UTF-8.
    const input = hasEscapes(pack.path) ? 'input.pack' : pack.path;
    if (input !== pack.path) await symlink(pack.path, join(folder, input));
    const args = [
      '-c',
      'pack.writeReverseIndex=false',
      'index-pack',
      '--index-version=2',
      `--threads=${threads}`,
      `--object-format=${objectFormat}`,
      '-o',
      'git.idx',
      input,
    ];

    const [ours, theirs]: [number[], number[]] = [[], []];
    const deadline = performance.now() + AIM_SECONDS * 1000;
    do {
      onProgress?.({ step: 'Timing sha1scope' });
      ours.push(await timed(indexWithOurs));
      onProgress?.({ step: `Timing ${git}` });
      theirs.push(await timed(() => runGit(args, folder, signal)));
    } while (ours.length < MOST_ROUNDS && performance.now() < deadline);

    const index = await readFile(join(folder, 'ours.idx'));
    if (!index.equals(await readFile(join(folder, 'git.idx')))) {
      throw new UserError(`${git} wrote another index, so the times cannot be compared`);
    }
    const seconds = { ours: median(ours), git: median(theirs) };
    return { pack: pack.path, objects, threads, kernel, git, rounds: ours.length, seconds };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
