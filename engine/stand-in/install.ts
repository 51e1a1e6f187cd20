/** Moves a pack's finished files to their final names. An existing file is never replaced. */
import { errorCode } from '../errors.ts';
import {
  chmod,
  existsSync,
  link,
  open,
  readFile,
  rename,
  stat,
  writeFile,
} from '../file-system.ts';
import { Doubt } from './flags.ts';
import type { Launcher } from './launcher.ts';
import type { Extension, Pattern } from './rehearsal.ts';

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

/** False if the name is taken. */
const unlessTaken = (creation: Promise<void>): Promise<boolean> =>
  creation.then(
    () => true,
    (error: unknown) => {
      if (errorCode(error) === 'EEXIST') return false;
      throw error;
    },
  );

/** Places a file by a hard link, which never replaces one, or by a rename where the file system has no links. */
async function place(from: string, to: string): Promise<void> {
  await unlessTaken(link(from, to)).catch(async () => {
    if (!existsSync(to)) await rename(from, to);
  });
}

/**
 * `stem` is the final path up to the extension. `made` names our pack, index and reverse index; the
 * other files are copies of the pattern's. Returns whether the `.keep` is this call's own.
 */
export async function install(
  stem: string,
  made: Partial<Record<Extension, string>>,
  pattern: Pattern,
  launcher: Launcher,
): Promise<boolean> {
  for (const extension of pattern.keys()) {
    const [from, to] = [made[extension], `${stem}.${extension}`];
    if (from && existsSync(to) && !(await areEqual(from, to))) {
      throw new Doubt(`${to} exists, with other contents`);
    }
  }
  let keeps = false;
  for (const [extension, model] of pattern) {
    const [from, to, { mode }] = [made[extension], `${stem}.${extension}`, await stat(model)];
    if (from) {
      await chmod(from, mode);
      await place(from, to);
    } else if (!existsSync(to)) {
      // The launcher hears of a `.keep` first, since we may die as soon as it is made.
      if (extension === 'keep') launcher.tell('keep', to);
      const isOurs = await unlessTaken(writeFile(to, await readFile(model), { flag: 'wx', mode }));
      if (isOurs) await chmod(to, mode);
      if (extension === 'keep' && !isOurs) launcher.tell('keep', '');
      keeps ||= extension === 'keep' && isOurs;
    }
  }
  return keeps;
}
