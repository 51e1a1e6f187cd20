/** A browser hides where a dropped file lives, so the page sends a copy for the engine to read. */
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { limitedBody, Refusal } from './guard.ts';

const MAX_UPLOAD_BYTES = 256 * 2 ** 20;

export class Uploads {
  readonly #folders = new Set<string>();

  /** Stores the request's body under the file's own name, and returns its path. */
  async store(request: IncomingMessage, name: string): Promise<string> {
    if (name !== basename(name) || /^\.{0,2}$|\0/.test(name)) {
      throw new Refusal(400, 'that is not a file name');
    }
    const folder = await mkdtemp(join(tmpdir(), 'sha1scope-drop-'));
    this.#folders.add(folder);
    const path = join(folder, name);
    try {
      await pipeline(limitedBody(request, MAX_UPLOAD_BYTES), createWriteStream(path));
    } catch (error) {
      await this.#remove(folder);
      throw error;
    }
    return path;
  }

  async removeAll(): Promise<void> {
    await Promise.all([...this.#folders].map((folder) => this.#remove(folder)));
  }

  async #remove(folder: string): Promise<void> {
    this.#folders.delete(folder);
    await rm(folder, { recursive: true, force: true });
  }
}
