/**
 * The real git indexes a small pack of what the triage had doubts about, under the same flags and
 * settings, in an object store of its own from which it can see our pack and the repository,
 * and so can read the `.gitmodules` or `.gitattributes` that a tree names.
 *
 * That gives its verdict on those objects, and on the flags and settings too. And the files that it
 * leaves are the pattern for ours: which there are, their modes, and the text of a `.keep`. So the
 * rehearsal also runs when its pack is empty, and we need to know none of git's rules or defaults.
 */
import { join } from 'node:path';
import { chmod, mkdir, open, readdirSync, rm, stat, symlink, writeFile } from '../file-system.ts';
import type { Flags } from './flags.ts';
import { Doubt } from './launcher.ts';
import { type Call, run } from './real-git.ts';

/** In the order in which git puts them in place. The index is what makes a pack visible. */
const EXTENSIONS = ['keep', 'promisor', 'pack', 'rev', 'idx'];

/** The most times that git is run. It stops at its first error, so each name that fsck.skipList excuses costs one more. */
const MOST_HEARINGS = 6;

const idsIn = (words: string): string[] => words.match(/\b([\da-f]{40}|[\da-f]{64})\b/g) ?? [];

/** Makes the store in `folder`, with a link to our `pack`. The reader is to write the files whose paths this returns. */
export async function prepareRehearsal(call: Call, flags: Flags, folder: string, pack: string) {
  const packs = join(folder, 'pack');
  const doubts = join(folder, 'doubts');
  const index = { path: join(packs, 'ours.idx'), reversePath: join(packs, 'ours.rev') };
  const ours: Record<string, string> = { pack, idx: index.path, rev: index.reversePath };
  await mkdir(folder);
  await mkdir(packs);
  await symlink(pack, join(packs, 'ours.pack'));
  if (flags.forReader.promisor) await writeFile(join(packs, 'ours.promisor'), '');

  async function hear(objects: string) {
    const quoted = `"${objects.replaceAll(/["\\]/g, String.raw`\$&`)}"`;
    const alternates = [quoted, call.env.GIT_ALTERNATE_OBJECT_DIRECTORIES].filter(Boolean);
    const GIT_ALTERNATE_OBJECT_DIRECTORIES = alternates.join(':');
    const env = { ...call.env, GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES };
    const args = ['-c', 'core.fsync=none', 'index-pack', '--stdin', ...flags.forRehearsal];
    const input = await open(doubts);
    await rm(doubts);
    return run({ ...call, env }, args, input.fd).finally(() => input.close());
  }

  /** Lists the files to install, and gives them the modes of git's pack `name`. Its `.keep` and `.promisor` are taken as they are. */
  async function filesLike(name: string): Promise<Map<string, string>> {
    const left = readdirSync(packs).filter((file) => file.includes(name));
    const known = EXTENSIONS.filter((extension) => left.includes(`pack-${name}.${extension}`));
    if (known.length < left.length || !known.includes('pack') || !known.includes('idx')) {
      throw new Doubt('git leaves other files than we would');
    }
    const files = new Map<string, string>();
    for (const extension of known) {
      const model = join(packs, `pack-${name}.${extension}`);
      const path = ours[extension] ?? model;
      await chmod(path, (await stat(model)).mode);
      files.set(extension, path);
    }
    return files;
  }

  /**
   * Throws unless git accepts the objects. `revise` gets the ids that git has mentioned, and says
   * whether it has written the small pack anew, because one of those was of a made-up tree.
   */
  async function hold(objects: string, revise: (mentioned: string[]) => Promise<boolean>) {
    let answer = await hear(objects);
    for (let hearings = 1; answer.errors && (await revise(idsIn(answer.errors))); hearings++) {
      if (hearings === MOST_HEARINGS) throw new Doubt('git has much to say about names in trees');
      answer = await hear(objects);
    }
    const { status, output, errors } = answer;
    const name = /^(?:pack|keep)\t(\w+)\n$/.exec(output)?.[1];
    const isAccepted = status === 0 || (status === 1 && flags.reportsLinks);
    // A message that names no object may be about the rehearsal itself, so it too leaves the pack to git.
    const lines = errors.split('\n').slice(0, -1);
    if (!name || !isAccepted || lines.some((line) => idsIn(line).length === 0)) {
      throw new Doubt(`git has something to say: ${lines.at(-1) ?? output.split('\n')[0]}`);
    }
    return { files: await filesLike(name), warnings: Buffer.from(errors, 'latin1') };
  }

  return { doubts, index, hold };
}
