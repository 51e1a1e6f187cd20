/**
 * The real git indexes a small pack of what the triage had doubts about, under the same flags and
 * settings, in an object store of its own from which it can see our pack and the repository.
 *
 * That is its verdict on those objects, and on the flags and settings too. And the files that it
 * leaves are the pattern for ours: which there are, their modes, and the text of a `.keep`. So the
 * rehearsal also runs when its pack is empty, and we need to know none of git's rules or defaults.
 */
import { join } from 'node:path';
import { mkdir, open, readdirSync, rm, symlink, writeFile } from '../file-system.ts';
import { Doubt, type Flags } from './flags.ts';
import { type Answer, type Call, run } from './real-git.ts';

/** In the order in which git puts them in place. The index is what makes a pack visible. */
const EXTENSIONS = ['keep', 'promisor', 'pack', 'rev', 'idx'] as const;
export type Extension = (typeof EXTENSIONS)[number];

/** The paths of the files that git left, in that order. */
export type Pattern = ReadonlyMap<Extension, string>;

/** The most times that git is run. It stops at its first error, so each name that fsck.skipList excuses costs one more. */
const MOST_HEARINGS = 6;

const idsIn = (words: string): string[] => words.match(/\b([\da-f]{40}|[\da-f]{64})\b/g) ?? [];

export class Rehearsal {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The path of the small pack of objects that the triage had doubts about. */
  get doubts(): string {
    return join(this.#folder, 'doubts');
  }

  /** Where one of our pack's files is during the rehearsal. */
  ours(extension: Extension): string {
    return join(this.#folder, 'pack', `ours.${extension}`);
  }

  async prepare(pack: string, { promisor }: Flags): Promise<void> {
    await mkdir(this.#folder);
    await mkdir(join(this.#folder, 'pack'));
    await symlink(pack, this.ours('pack'));
    if (promisor) await writeFile(this.ours('promisor'), '');
  }

  async #hear(call: Call, flags: Flags, objects: string): Promise<Answer> {
    const quoted = `"${objects.replaceAll(/["\\]/g, String.raw`\$&`)}"`;
    const alternates = [quoted, call.env.GIT_ALTERNATE_OBJECT_DIRECTORIES].filter(Boolean);
    const doubts = await open(this.doubts);
    const answer = await run(
      call,
      ['-c', 'core.fsync=none', 'index-pack', '--stdin', ...flags.forRehearsal],
      doubts.fd,
      {
        GIT_OBJECT_DIRECTORY: this.#folder,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.join(':'),
      },
    ).finally(() => doubts.close());
    await rm(this.doubts);
    return answer;
  }

  /**
   * Throws unless git accepts the objects. `revise` gets the ids that git has mentioned, and says
   * whether it has written the pack anew, because one of those was of a made-up tree.
   */
  async hold(
    call: Call,
    flags: Flags,
    objects: string,
    revise: (mentioned: string[]) => Promise<boolean>,
  ): Promise<{ pattern: Pattern; warnings: Buffer }> {
    let answer = await this.#hear(call, flags, objects);
    for (let hearings = 1; answer.errors && (await revise(idsIn(answer.errors))); hearings++) {
      if (hearings === MOST_HEARINGS) throw new Doubt('git has much to say about names in trees');
      answer = await this.#hear(call, flags, objects);
    }
    const { status, output, errors } = answer;
    const name = /^(?:pack|keep)\t(\w+)\n$/.exec(output)?.[1];
    const isAccepted = status === 0 || (status === 1 && flags.reportsLinks);
    // A message that names no object may be about the rehearsal itself, so it too leaves the pack to git.
    const lines = errors.split('\n').slice(0, -1);
    if (!name || !isAccepted || lines.some((line) => idsIn(line).length === 0)) {
      throw new Doubt(`git has something to say: ${lines.at(-1) ?? output.split('\n')[0]}`);
    }
    const left = readdirSync(join(this.#folder, 'pack')).filter((file) => file.includes(name));
    const known = EXTENSIONS.filter((extension) => left.includes(`pack-${name}.${extension}`));
    if (known.length < left.length || !known.includes('pack') || !known.includes('idx')) {
      throw new Doubt('git leaves other files than we would');
    }
    const pathOf = (extension: Extension) =>
      join(this.#folder, 'pack', `pack-${name}.${extension}`);
    const pattern = new Map(known.map((extension) => [extension, pathOf(extension)]));
    return { pattern, warnings: Buffer.from(errors, 'latin1') };
  }
}
