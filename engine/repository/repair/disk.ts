/** The writes of a repair. Each is one rename of a whole, synced file, and the old file is kept. */
import { randomUUID } from 'node:crypto';
import { dirname, join, relative } from 'node:path';
import { orElse, UserError } from '../../errors.ts';
import * as fs from '../../file-system.ts';
import { pathToBytes } from '../../paths.ts';
import {
  isIn,
  lstatIfThere,
  namesIfThere,
  readBytes,
  readText,
  statIfThere,
} from '../snapshot/files.ts';

/** The prefix of temporary folders. `git gc` removes such a leftover from `objects`, and so does the next repair. */
const TEMPORARY = 'tmp_repair_';
export const ATTIC = 'damaged-';

export function temporaryFolder(parent: string): string {
  const folder = join(parent, TEMPORARY + randomUUID());
  fs.mkdirSync(folder, { mode: 0o700 });
  return folder;
}

/** Removes a repair's temporary folders, and any lock that it held when it was killed. */
export function sweep(parent: string): void {
  for (const name of namesIfThere(parent).filter((at) => at.startsWith(TEMPORARY))) {
    const lock = `${readText(join(parent, name, 'replaces'))}.lock`;
    const content = contentOf(join(parent, name, 'new'));
    if (content && contentOf(lock)?.equals(content)) fs.rmSync(lock);
    fs.rmSync(join(parent, name), { recursive: true, force: true });
  }
}

/** An error message if the disk of `path` has no room for this many more bytes and a margin. */
export function lackOfRoom(path: string, bytes: number): string | undefined {
  const { bavail, bsize } = fs.statfsSync(path);
  const short = Math.ceil((1.1 * bytes + 2 ** 18 - bavail * bsize) / 2 ** 20);
  return short > 0
    ? `there is too little room; free ${short} MiB on the disk of ${path}`
    : undefined;
}

/** A new folder gets its parent's mode, which in a shared repository lets the group write. */
export function makeFolder(folder: string): void {
  if (statIfThere(folder)) return;
  makeFolder(dirname(folder));
  fs.mkdirSync(folder);
  fs.chmodSync(folder, fs.statSync(dirname(folder)).mode);
}

/** Makes a file, or a folder's list of names, last through a loss of power. */
function sync(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(path, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

/** Hard-links a file, or copies it where the file system has no links. Fails if `to` exists. */
function duplicate(from: string, to: string): void {
  try {
    fs.linkSync(from, to);
  } catch {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL);
    sync(to);
  }
}

/** The writes to one repository. `attic` is the folder that keeps the files that this repair replaces. */
export class Disk {
  readonly #home: string;
  readonly attic: string;

  constructor(home: string, started: Date) {
    this.#home = home;
    this.attic = join(home, ATTIC + started.toISOString().replaceAll(/[-:Z]/g, ''));
  }

  /** Keeps a copy of a file in the attic. A folder is moved there instead. */
  keep(file: string): void {
    const stats = lstatIfThere(file);
    const inside = isIn(this.#home, file) ? this.#home : dirname(dirname(dirname(file)));
    const kept = join(this.attic, relative(inside, file));
    if (!stats || lstatIfThere(kept)) return;
    makeFolder(dirname(kept));
    (stats.isDirectory() ? fs.renameSync : duplicate)(file, kept);
    sync(dirname(kept));
  }

  setAside(...files: string[]): void {
    for (const file of files) this.keep(file);
    for (const file of files) fs.rmSync(file, { force: true });
  }

  /** Renames `from` to `file`. `via` is a lock, which is taken first, and under which `check` runs. */
  place(from: string, file: string, mode: number, via = from, check = (): void => {}): void {
    makeFolder(dirname(file));
    const old = statIfThere(file);
    const like = old?.isFile() ? old : undefined;
    // The old owner is kept where possible: only root may change the user, and others only the group.
    if (like)
      orElse(undefined, () => fs.chownSync(from, process.getuid?.() ? -1 : like.uid, like.gid));
    fs.chmodSync(from, like?.mode ?? fs.statSync(dirname(file)).mode & mode);
    sync(from);
    if (via !== from) {
      if (lstatIfThere(via)) throw new UserError(`${via} exists; if no git is running, remove it`);
      duplicate(from, via);
    }
    try {
      check();
      this.keep(file);
      fs.renameSync(via, file);
    } catch (error) {
      fs.rmSync(via, { force: true });
      throw error;
    }
    sync(dirname(file));
  }

  /** Compare-and-swap under git's own lock. `seen` is what the file held when this was decided. */
  replace(file: string, seen: Buffer | undefined, content: string | Buffer): void {
    const temporary = join(temporaryFolder(this.#home), 'new');
    fs.writeFileSync(join(dirname(temporary), 'replaces'), pathToBytes(file));
    fs.writeFileSync(temporary, content);
    this.place(temporary, file, 0o666, `${file}.lock`, () => {
      const now = contentOf(file);
      if (seen ? !now?.equals(seen) : now) throw new UserError(`${file} has just been changed`);
    });
  }
}

export const contentOf = (file: string): Buffer | undefined =>
  statIfThere(file)?.isFile() ? readBytes(file) : undefined;
