import type { LooseFiles, ObjectFormat, PackFiles } from '../../native/git.ts';
import { describeError } from '../errors.ts';
import { statIfThere } from './files.ts';
import type { Problem } from './report.ts';

export type SizedPack = PackFiles & { readonly bytes: number };

/** What a loose object is taken to weigh beside a pack, which saves looking at each file. */
const LOOSE_OBJECT_BYTES = 4096;

export const weightOf = (files: SizedPack | LooseFiles): number =>
  'ids' in files ? files.ids.length * LOOSE_OBJECT_BYTES : files.bytes;

/** The files that there are to check, and what was noticed while finding them. */
export class Inventory {
  format: ObjectFormat | undefined;
  readonly packs: SizedPack[] = [];
  readonly loose: LooseFiles[] = [];
  readonly problems: Problem[] = [];
  readonly notices = new Set<string>();
  /** Files that are no part of a repository. */
  readonly litter: string[] = [];
  /** Files that git derives from the objects, and can make again. */
  readonly derived: string[] = [];
  readonly #signal: AbortSignal | undefined;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  async addPack(files: PackFiles): Promise<void> {
    // The reader reports a pack that cannot be opened.
    const stats = await statIfThere(files.path).catch(() => undefined);
    this.packs.push({ ...files, bytes: stats?.size ?? 0 });
  }

  /** Notes a failure to read as a problem. After a cancellation, reads nothing. */
  async reading<Result>(file: string, read: () => Promise<Result>): Promise<Result | undefined> {
    if (this.#signal?.aborted) return undefined;
    try {
      return await read();
    } catch (error) {
      const message = `cannot read this: ${describeError(error)}`;
      this.problems.push({ kind: 'unchecked', message, file });
      return undefined;
    }
  }
}
