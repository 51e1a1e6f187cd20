/** Other libraries to time: finding those that are installed, and checking one before it runs. */
import { symlink } from 'node:fs/promises';
import { machine } from 'node:os';
import { basename, join } from 'node:path';
import { packageFile } from '../../../native/package-root.ts';
import { LibraryFault, needLibraries, timeTrials } from '../../../native/timing.ts';
import { describeError, UserError } from '../../errors.ts';
import { existsSync, mkdtemp, readdir, readFile, stat } from '../../file-system.ts';
import { environment, pathToBytes, resolve } from '../../paths.ts';
import { randomData } from '../messages.ts';
import { type Builder, linkC } from './compiler.ts';

export interface ReadyRival {
  readonly name: string;
  readonly library: string;
  readonly detects: boolean;
  /** Why it cannot be timed, if it crashed while it was checked. */
  readonly fault?: string;
}

/** What preparing a rival needs. `builderOfC` is called only for one that comes as sources, so that no other needs a compiler. */
type Means = { builderOfC: () => Promise<Builder>; signal: AbortSignal };

const LIBRARY_FOLDERS = [
  '/usr/local/lib',
  `/usr/lib/${machine()}-linux-gnu`,
  '/usr/lib64',
  '/usr/lib',
  '/opt/homebrew/lib',
];
const KNOWN_LIBRARIES = [/^libsha1detectcoll\.(so|dylib)/, /^libcrypto\.(so\.\d|\d\.dylib)/];
/** Debian ships the reference library's C only among the sources of a Rust crate. */
const CRATES = '/usr/share/cargo/registry';

/** The reference library's two files, and where its own tree and git's keep them. */
const SOURCES = ['sha1.c', 'ubc_check.c'];
const SOURCE_FOLDERS = ['.', 'lib', 'sha1dc'];

/** The message lengths on which a rival is checked: each side of each padding boundary, and then many blocks. */
const CHECKED_LENGTHS = [0, 1, 55, 56, 63, 64, 65, 119, 120, 128, 1000, 16_384, 300_001];

async function namesIn(folder: string, pattern: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

function sourceFolderIn(root: string): string | undefined {
  return SOURCE_FOLDERS.find((inner) =>
    SOURCES.every((name) => existsSync(join(root, inner, name))),
  );
}

export async function installedRivals(): Promise<{ name: string; path: string }[]> {
  const named = environment('SHA1SCOPE_REFERENCE');
  const checkouts = named ? [named] : await namesIn(CRATES, /^sha1collisiondetection/);
  const paths = checkouts.filter(sourceFolderIn).slice(0, 1);
  for (const pattern of KNOWN_LIBRARIES) {
    const found = await Promise.all(LIBRARY_FOLDERS.map((folder) => namesIn(folder, pattern)));
    paths.push(...found.flat().slice(0, 1));
  }
  return paths.map((path) => ({ name: rivalName(path), path }));
}

const rivalName = (path: string): string => basename(resolve(path));

/** Replaces the path of an installed rival by its name, so that a run's command works on any machine that has it. */
export async function byShortestNames(paths: readonly string[] = []): Promise<string[]> {
  const installed = paths.length > 0 ? await installedRivals() : [];
  return paths.map(
    (given) => installed.find(({ path }) => resolve(path) === resolve(given))?.name ?? given,
  );
}

/**
 * Whether a rival, or each of a library's `kernels`, flags SHAttered. A trial fails unless each
 * digest is right, here and when timed.
 */
export async function detectsShattered(
  library: string,
  signal: AbortSignal,
  kernels: readonly string[] = [''],
): Promise<boolean> {
  const noise = randomData(Math.max(...CHECKED_LENGTHS));
  const sound = CHECKED_LENGTHS.map((length) => noise.subarray(0, length));
  const shattered = await readFile(packageFile('assets/collisions/shattered-1.pdf'));
  const trials = [...sound, shattered].flatMap((data) => {
    const messages = { data, lengths: Uint32Array.of(data.length) };
    return kernels.map((kernel) => ({ library, kernel, mode: 'detect' as const, messages }));
  });
  const outcomes = await timeTrials(trials, signal);
  signal.throwIfAborted();
  return outcomes.slice(-kernels.length).every(({ attacked }) => attacked > 0);
}

/** `given` is a shared library, a folder of sources, an installed rival's name or one for the loader. */
async function prepareRival(given: string, { builderOfC, signal }: Means): Promise<ReadyRival> {
  needLibraries();
  const installed = existsSync(given) ? [] : await installedRivals();
  const path = installed.find(({ name }) => name === given)?.path ?? given;
  const name = rivalName(path);
  const refusal = (cause: string): UserError =>
    new UserError(
      `cannot time ${path}: ${cause}; give a shared SHA-1 library, or a folder with the reference library's sources`,
    );
  const stats = await stat(path).catch((error: unknown) => {
    if (path !== name) throw refusal(describeError(error));
  });
  let library = stats ? resolve(path) : path;
  if (stats && !stats.isFile()) {
    const inner = sourceFolderIn(library);
    if (!inner) throw refusal(`it is not a file, and holds no ${SOURCES.join(' and ')}`);
    const builder = await builderOfC();
    // The sources are reached through a link, since a path that is not UTF-8 cannot be a program's argument.
    const link = join(await mkdtemp(join(builder.folder, 'rival-')), 'sources');
    await symlink(pathToBytes(library), link, 'junction');
    library = `${link}.so`;
    const sources = SOURCES.map((file) => join(link, inner, file));
    await linkC(builder, name, sources, library);
  }
  try {
    return { name, library, detects: await detectsShattered(library, signal) };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof LibraryFault && error.crashed) {
      return { name, library, detects: false, fault: error.message };
    }
    throw refusal(describeError(error));
  }
}

/** Prepares each rival once. Two with the same base name are told apart by a number. */
export async function prepareRivals(paths: readonly string[], means: Means): Promise<ReadyRival[]> {
  const ready: ReadyRival[] = [];
  for (const path of new Set(paths)) {
    const rival = await prepareRival(path, means);
    if (!ready.some(({ library }) => library === rival.library)) ready.push(rival);
  }
  return ready.map((rival, at) => {
    const earlier = ready.slice(0, at).filter(({ name }) => name === rival.name).length;
    return earlier === 0 ? rival : { ...rival, name: `${rival.name} (${earlier + 1})` };
  });
}
