/**
 * Hashes any number of inputs in constant memory, and gives their results in order. It takes a
 * batch at a time: native code hashes the short files, and the others are then read side by side. A
 * pipe or a device ends a batch and is read alone, since its writer may still be writing what follows.
 */
import { setImmediate } from 'node:timers/promises';
import { Hasher, type Modes, type Summary } from '../../native/hasher.ts';
import { hashShortFiles } from '../../native/short-files.ts';
import { type Kernel, resolveKernel } from '../kernels.ts';
import { type Input, STDIN } from './input.ts';
import { readSideBySide } from './side-by-side.ts';

/** `error` is the system's, if the input cannot be read. */
type Result = { readonly digest: Summary } | { readonly error: unknown };

/** An item that has an input gains its result. Any other only keeps its place in the order. */
export type Hashed<Item> = Item extends { input: Input } ? Item & Result : Item;

export interface FileProgress {
  readonly input: Input;
  /** The bytes of this input that have been hashed. */
  readonly bytes: number;
  readonly size: number | undefined;
  /** Inputs finished so far. */
  readonly files: number;
}

export interface FileHasherOptions extends Modes {
  readonly kernel?: string | undefined;
  /** Keep to one kernel however many files there are, since `tailEntries` depends on it. */
  readonly counted?: boolean | undefined;
  /** Refuse pipes and devices, which may never end. */
  readonly regularOnly?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FileProgress) => void;
}

type Task = { readonly input: Input; digest?: Summary; error?: unknown };

interface Batch {
  /** The items whose results have not been yielded yet, in order. */
  readonly items: object[];
  readonly stream: Task | undefined;
}

const BATCH_ITEMS = 1024;

const isTask = (item: object): item is Task => 'input' in item;
const isPending = (item: object): item is Task => isTask(item) && !item.digest && !item.error;

/** Takes off the items that come before the first unfinished task. */
function takeFinished(items: object[]): object[] {
  const end = items.findIndex(isPending);
  return items.splice(0, end < 0 ? items.length : end);
}

function summary(hasher: Hasher, bytes: number): Summary {
  const { digest, collision } = hasher.finish();
  return { sha1: digest.toString('hex'), collision, bytes, ...hasher.counters };
}

export class FileHasher {
  readonly #options: FileHasherOptions;
  readonly #one: Kernel;
  readonly #many: Kernel;
  #files = 0;

  constructor(options: FileHasherOptions) {
    this.#options = options;
    this.#one = resolveKernel(options.kernel);
    this.#many = options.counted ? this.#one : resolveKernel(options.kernel, 'many');
  }

  /** Gives the items back in order, some at a time. It rejects only for the signal. */
  async *hashAll<Item extends object>(items: Iterable<Item>): AsyncGenerator<Hashed<Item>[]> {
    const rest = items[Symbol.iterator]();
    const queue: object[] = [];
    const fill = (length: number): void => {
      for (let next; queue.length < length && !(next = rest.next()).done;) queue.push(next.value);
    };
    // While the thread pool reads one batch, this thread reports the previous batch and lists the next.
    let ahead: Promise<Batch> | undefined;
    for (fill(BATCH_ITEMS); ahead || queue.length > 0;) {
      ahead ??= this.#hashShort(queue);
      fill(2 * BATCH_ITEMS);
      const batch: Batch = await ahead;
      this.#options.signal?.throwIfAborted();
      ahead = batch.stream || queue.length === 0 ? undefined : this.#hashShort(queue);
      yield* this.#finish(batch) as AsyncGenerator<Hashed<Item>[]>;
    }
  }

  /** Takes a batch off the queue, and hashes its short files. */
  async #hashShort(queue: object[]): Promise<Batch> {
    const inputs = queue.slice(0, BATCH_ITEMS).map((item) => (isTask(item) ? item.input : ''));
    if (inputs[0] === STDIN) return { stream: queue[0] as Task, items: queue.splice(0, 1) };
    const paths = inputs.includes(STDIN) ? inputs.slice(0, inputs.indexOf(STDIN)) : inputs;
    const found = await hashShortFiles(this.#many.id, this.#options, paths as string[]);
    const items = queue.splice(0, found.summaries.length);
    for (const [i, digest] of found.summaries.entries()) {
      if (digest) this.#settle(items[i] as Task, digest);
    }
    return { items, stream: found.endsInStream ? (items.at(-1) as Task) : undefined };
  }

  async *#finish({ items, stream }: Batch): AsyncGenerator<object[]> {
    const latest = items.findLast(isTask);
    if (latest) this.#tell(latest.input, 0, undefined);
    yield takeFinished(items);
    const long = items.filter(isPending).filter((task) => task !== stream);
    if (long.length > 0) yield* this.#hashLong(long, items);
    if (!stream) return;
    await setImmediate(); // Opening a pipe may block, so what was reported goes out first.
    yield* this.#hashLong([stream], items);
  }

  /** Hashes tasks side by side, and yields the items of their batch as those are finished. */
  async *#hashLong(tasks: readonly Task[], items: object[]): AsyncGenerator<object[]> {
    const { regularOnly, signal } = this.#options;
    const start = Hasher.start(this.#one.id, this.#options);
    const files = tasks.map((task) => ({ task, input: task.input, hasher: start.copy() }));
    for await (const pieces of readSideBySide(files, this.#many.width, regularOnly)) {
      signal?.throwIfAborted();
      const updates = pieces.map(({ file, data }) => ({ hasher: file.hasher, data }));
      Hasher.updateEach((pieces.length > 1 ? this.#many : this.#one).id, updates);
      for (const { file, bytes, last, error } of pieces) {
        if (error) file.task.error = error;
        else if (last) this.#settle(file.task, summary(file.hasher, bytes));
      }
      yield takeFinished(items);
      const going = pieces.find(({ last }) => !last);
      if (going) this.#tell(going.file.input, going.bytes, going.size);
    }
  }

  #settle(task: Task, digest: Summary): void {
    this.#files++;
    task.digest = digest;
  }

  #tell(input: Input, bytes: number, size: number | undefined): void {
    this.#options.onProgress?.({ input, bytes, size, files: this.#files });
  }
}
