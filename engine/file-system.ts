/**
 * `node:fs` for the paths of users, under Node's own names. These functions take and give paths that
 * are not UTF-8 (see native/path-bytes.ts), and to them an `.asar` file is a file under Electron too.
 */
import type * as NodeFs from 'node:fs';
import { createRequire } from 'node:module';
import { toNamespacedPath } from 'node:path';
import { hasEscapes, mayHaveLostBytes, pathFromBytes, pathToBytes } from '../native/path-bytes.ts';

export type { BigIntStats, Stats } from 'node:fs';
export type { FileHandle } from 'node:fs/promises';

const fs = createRequire(import.meta.url)(
  'electron' in process.versions ? 'original-fs' : 'node:fs',
) as typeof NodeFs;

const exact = <Other>(path: string | Other): string | Buffer | Other =>
  typeof path === 'string' && hasEscapes(path) ? pathToBytes(path) : path;

type AnyCall = (first: never, second: never, ...rest: never[]) => unknown;

const takingPath = <Call extends AnyCall>(call: Call): Call =>
  ((path, ...rest) => call(exact(path) as never, ...rest)) as Call;

const takingTwo = <Call extends AnyCall>(call: Call): Call =>
  ((from, to, ...rest) => call(exact(from) as never, exact(to) as never, ...rest)) as Call;

/** Wraps a function of `fs.promises` lazily, because loading that module adds a tenth to Node's start-up. */
function promised<Name extends keyof typeof fs.promises>(name: Name, wrap = takingPath) {
  const call = (...all: never[]): unknown => (fs.promises[name] as typeof call)(...all);
  return wrap(call) as (typeof fs.promises)[Name];
}

export const { closeSync, constants, fstatSync, fsyncSync, readSync } = fs;

/** Opens a pipe without waiting for a writer. Windows has no such flag and needs none. */
export const READ_WITHOUT_WAITING = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);

export const chmod = promised('chmod');
export const mkdir = promised('mkdir');
export const open = promised('open');
export const readFile = promised('readFile');
export const rm = promised('rm');
export const stat = promised('stat');
export const writeFile = promised('writeFile');

export const accessSync = takingPath(fs.accessSync);
export const chmodSync = takingPath(fs.chmodSync);
export const chownSync = takingPath(fs.chownSync);
export const createWriteStream = takingPath(fs.createWriteStream);
export const existsSync = takingPath(fs.existsSync);
export const lstatSync = takingPath(fs.lstatSync);
export const mkdirSync = takingPath(fs.mkdirSync);
export const openSync = takingPath(fs.openSync);
export const readFileSync = takingPath(fs.readFileSync);
export const rmSync = takingPath(fs.rmSync);
export const statfsSync = takingPath(fs.statfsSync);
export const statSync = takingPath(fs.statSync);
export const unlinkSync = takingPath(fs.unlinkSync);
export const writeFileSync = takingPath(fs.writeFileSync);

export const link = promised('link', takingTwo);
export const rename = promised('rename', takingTwo);
export const symlink = promised('symlink', takingTwo);
export const copyFileSync = takingTwo(fs.copyFileSync);
export const linkSync = takingTwo(fs.linkSync);
export const renameSync = takingTwo(fs.renameSync);
export const symlinkSync = takingTwo(fs.symlinkSync);

export const mkdtemp = async (prefix: string): Promise<string> =>
  pathFromBytes(await fs.promises.mkdtemp(exact(prefix) as string, 'buffer'));

export const readlinkSync = (path: string): string =>
  pathFromBytes(fs.readlinkSync(exact(path), 'buffer'));

export const realpathSync = (path: string): string =>
  pathFromBytes(fs.realpathSync.native(exact(path), 'buffer'));

export const readdir = async (path: string): Promise<string[]> =>
  (await fs.promises.readdir(exact(path), 'buffer')).map(pathFromBytes);

export const readdirSync = (path: string): string[] =>
  fs.readdirSync(exact(path), 'buffer').map(pathFromBytes);

export type Entry = Pick<NodeFs.Dirent, 'name' | 'isDirectory' | 'isFile' | 'isSymbolicLink'>;

const WITH_TYPES = { withFileTypes: true, encoding: 'buffer' } as const;

/** The path as a Buffer, with Windows' prefix for long paths, which Node adds only to strings. */
const asBytes = (path: string): Buffer => pathToBytes(toNamespacedPath(path));

const named = (entry: NodeFs.Dirent<Buffer>): Entry =>
  Object.assign(entry, { name: pathFromBytes(entry.name) });

/** `readdir` with `withFileTypes`. */
export const readEntries = async (path: string): Promise<Entry[]> =>
  (await fs.promises.readdir(asBytes(path), WITH_TYPES)).map(named);

export function readEntriesSync(path: string): Entry[] {
  try {
    // Names are read as strings first, since Buffers double the time and only names that are not UTF-8 need them.
    const entries = fs.readdirSync(exact(path), { withFileTypes: true });
    if (!entries.some(({ name }) => mayHaveLostBytes(name))) return entries;
  } catch {
    // Where a file system gives no types, Node stats each entry, which fails for a name that is not UTF-8.
  }
  return fs.readdirSync(asBytes(path), WITH_TYPES).map(named);
}
