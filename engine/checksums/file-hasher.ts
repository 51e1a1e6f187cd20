import { setImmediate } from 'node:timers/promises';
import { type Counters, Hasher, type Modes } from '../../native/hasher.ts';
import { UserError } from '../errors.ts';
import { resolveKernel } from '../kernels.ts';
import { type Input, OpenInput, READ_WITHOUT_WAITING } from './input.ts';
import { LONG_PIECE_BYTES } from './read-ahead.ts';

export interface FileDigest extends Counters {
  /** The safe hash, in that mode. */
  readonly sha1: string;
  readonly collision: boolean;
  readonly bytes: number;
}

export interface FileProgress {
  readonly input: Input;
  /** Of this input. */
  readonly bytes: number;
  readonly size: number | undefined;
  /** Inputs finished before this one. */
  readonly files: number;
}

export interface FileHasherOptions extends Modes {
  readonly kernel?: string | undefined;
  /** Refuse pipes and devices, which may never end. */
  readonly regularOnly?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FileProgress) => void;
}

/** How long small files, which are read synchronously, may hold up the event loop. */
const TURN_MILLISECONDS = 20;

/** Hashes one input after another, in constant memory. */
export class FileHasher {
  readonly #options: FileHasherOptions;
  readonly #unused: Hasher;
  #files = 0;
  #turnEnds = 0;

  constructor(options: FileHasherOptions) {
    this.#options = options;
    this.#unused = Hasher.start(resolveKernel(options.kernel).id, options);
  }

  /** Rejects with the system's error if the input cannot be read. */
  async hash(input: Input): Promise<FileDigest> {
    const { regularOnly, signal, onProgress } = this.#options;
    if (performance.now() > this.#turnEnds) {
      onProgress?.({ input, bytes: 0, size: undefined, files: this.#files });
      await setImmediate();
      this.#turnEnds = performance.now() + TURN_MILLISECONDS;
    }
    signal?.throwIfAborted();

    const hasher = this.#unused.copy();
    let bytes = 0;
    const consume = (piece: Buffer): void => {
      hasher.update(piece);
      bytes += piece.length;
    };
    const file = new OpenInput(input, regularOnly ? READ_WITHOUT_WAITING : undefined);
    try {
      if (regularOnly && file.size === undefined) throw new UserError('not a regular file');
      if (!file.readIfSmall(consume)) {
        for await (const piece of file.pieces(LONG_PIECE_BYTES)) {
          signal?.throwIfAborted();
          consume(piece);
          onProgress?.({ input, bytes, size: file.size, files: this.#files });
        }
      }
    } finally {
      file.close();
    }
    this.#files++;
    const { digest, collision } = hasher.finish();
    return { sha1: digest.toString('hex'), collision, bytes, ...hasher.counters };
  }
}
