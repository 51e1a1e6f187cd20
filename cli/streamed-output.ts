/** Standard output for results of any length: few writes, constant memory. */
import { once } from 'node:events';
import { EXIT, raiseExitCode } from './exit-code.ts';
import { ProgressLine } from './progress.ts';

const BATCH_CHARACTERS = 1 << 16;

/** Collects text until there is a batch, or the command next waits for something. */
export class StreamedOutput {
  /** It is erased before anything else is written to the terminal. */
  readonly progress = new ProgressLine();
  readonly #encoding: BufferEncoding;
  #pending = '';
  #ended = false;

  constructor(encoding: BufferEncoding) {
    this.#encoding = encoding;
    // When stdout fails, the work stops, and the exit code says "incomplete" so that unchecked files do not pass for clean.
    process.stdout.on('error', () => {
      if (this.#ended) return;
      this.progress.clear();
      raiseExitCode(EXIT.incomplete);
      process.exit();
    });
  }

  write(text: string): void {
    if (this.#pending === '') setImmediate(() => this.flush());
    this.#pending += text;
    if (this.#pending.length >= BATCH_CHARACTERS) this.flush();
  }

  /** Resolves once the reader has caught up. */
  async drained(): Promise<void> {
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }

  /** Writes the last of the output. Call it when all the work is done. */
  end(text = ''): void {
    this.#ended = true;
    this.progress.clear();
    this.#pending += text;
    this.flush();
  }

  flush(): void {
    if (this.#pending === '') return;
    if (process.stdout.isTTY) this.progress.clear();
    process.stdout.write(this.#pending, this.#encoding);
    this.#pending = '';
  }
}

/** A JSON array, written one item a line as they come. */
export class JsonArray {
  #separator = '';

  item(value: unknown): string {
    const text = `${this.#separator || '['}\n  ${JSON.stringify(value)}`;
    this.#separator = ',';
    return text;
  }

  end(): string {
    return this.#separator ? '\n]' : '[]';
  }
}
