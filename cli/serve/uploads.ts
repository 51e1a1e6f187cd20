/** Stores the files that are dropped on the page. A browser hides their paths, so it uploads copies for the engine. */
import type { IncomingMessage } from 'node:http';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { COPY_FOLDER_PREFIX, MOST_COPY_BYTES } from '../../engine/api/drop.ts';
import { createWriteStream, mkdtemp, realpathSync, rm } from '../../engine/file-system.ts';
import { tmpdir } from '../../engine/paths.ts';
import { limitedBody, Refusal } from './guard.ts';

export class Uploads {
  readonly #folders: { drop: string | null; names: Set<string>; path: Promise<string> }[] = [];

  /** Stores the request's body under the file's own name, and returns its path. */
  async store(request: IncomingMessage, query: URLSearchParams): Promise<string> {
    const name = query.get('name') ?? '';
    if (name !== basename(name) || /^\.{0,2}$|\0/.test(name)) {
      throw new Refusal(400, 'that is not a file name');
    }
    const path = join(await this.#folderFor(name, query.get('drop')), name);
    try {
      await pipeline(limitedBody(request, MOST_COPY_BYTES), createWriteStream(path));
    } catch (error) {
      await rm(path).catch(() => undefined);
      throw error;
    }
    return path;
  }

  async removeAll(): Promise<void> {
    const options = { recursive: true, force: true };
    await Promise.allSettled(this.#folders.map(async ({ path }) => rm(await path, options)));
  }

  /** The folder for an upload. The files of one drop share one, as a pack and its index must, unless their names clash. */
  #folderFor(name: string, drop: string | null): Promise<string> {
    const key = name.toLowerCase();
    let folder = this.#folders.find((each) => drop && each.drop === drop && !each.names.has(key));
    if (!folder) {
      // The path is resolved because reports give real paths, and the page strips this folder from them.
      const path = mkdtemp(join(tmpdir(), COPY_FOLDER_PREFIX)).then(realpathSync);
      folder = { drop, names: new Set(), path };
      this.#folders.push(folder);
    }
    folder.names.add(key);
    return folder.path;
  }
}
