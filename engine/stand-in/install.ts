/** Moves a pack's finished files to their final names. An existing file is never replaced. */
import { existsSync, link, open, rename, stat } from '../file-system.ts';
import { Doubt, tell } from './launcher.ts';

async function areEqual(first: string, second: string): Promise<boolean> {
  if ((await stat(first)).size !== (await stat(second)).size) return false;
  const other = await open(second);
  try {
    for await (const piece of (await open(first)).createReadStream() as AsyncIterable<Buffer>) {
      const { buffer } = await other.read(Buffer.alloc(piece.length));
      if (!buffer.equals(piece)) return false;
    }
    return true;
  } finally {
    await other.close();
  }
}

/**
 * Places a file by a hard link, which never replaces one, or by a rename where the file system has no links.
 * Returns false if the name is taken.
 */
async function place(from: string, to: string): Promise<boolean> {
  try {
    await link(from, to);
  } catch {
    if (existsSync(to)) return false;
    await rename(from, to);
  }
  return true;
}

/** `stem` is the final path up to the extension, by which `files` are keyed. Returns whether the `.keep` is this call's own. */
export async function install(stem: string, files: Map<string, string>): Promise<boolean> {
  for (const [extension, path] of files) {
    const to = `${stem}.${extension}`;
    const mayDiffer = ['keep', 'promisor'].includes(extension);
    if (!mayDiffer && existsSync(to) && !(await areEqual(path, to))) {
      throw new Doubt(`${to} exists, with other contents`);
    }
  }
  let keeps = false;
  for (const [extension, path] of files) {
    const to = `${stem}.${extension}`;
    if (extension !== 'keep') {
      await place(path, to);
    } else if (!existsSync(to)) {
      // The launcher hears of a `.keep` first, since we may die as soon as it is made.
      tell('keep', to);
      keeps = await place(path, to);
      if (!keeps) tell('keep', '');
    }
  }
  return keeps;
}
