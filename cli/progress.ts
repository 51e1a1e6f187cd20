/** The one line of progress that a long command shows on a terminal. */
import { createRequire } from 'node:module';
import type * as CliProgress from 'cli-progress';
import { formatTimeLeft } from '../engine/text.ts';
import { interruptible } from './interrupt.ts';
import { printable } from './output.ts';

export interface ProgressUpdate {
  /** What is being done. Time left is estimated afresh when it changes. */
  readonly label: string;
  /** From 0 to 1. Left out when the total is unknown. */
  readonly fraction?: number | undefined;
  /** Shown last, such as a count or a speed. */
  readonly detail?: string | undefined;
  /** The job's own estimate, where it knows better than the fraction does. */
  readonly secondsLeft?: number | undefined;
}

const BAR_COLUMNS = 20;
/** Work that ends sooner than this shows nothing. */
const QUIET_MILLISECONDS = 250;

/** The time in milliseconds. `performance` is avoided, as its first use loads a dozen of Node's modules. */
const now = (): number => process.uptime() * 1000;

/** A line on stderr, drawn only if that is a terminal. */
export class ProgressLine {
  readonly #shownFrom = now() + QUIET_MILLISECONDS;
  #bar: CliProgress.SingleBar | undefined;
  #phase: { label: string; time: number; fraction: number } | undefined;
  #text = '';

  /** Updates the line. The bar limits its own redraws, so this may be called at any rate. */
  update({ label, fraction, detail, secondsLeft }: ProgressUpdate): void {
    if (!process.stderr.isTTY) return;
    const time = now();
    if (this.#phase?.label !== label) this.#phase = { label, time, fraction: fraction ?? 0 };
    if (time < this.#shownFrom) return;

    const parts = [label];
    if (fraction !== undefined) {
      const done = Math.min(Math.max(fraction, 0), 1);
      const bar = '█'.repeat(Math.round(done * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░');
      parts.push(`${bar} ${Math.floor(done * 100)}%`);
      const gained = done - this.#phase.fraction;
      if (gained > 0) secondsLeft ??= (((time - this.#phase.time) / 1000) * (1 - done)) / gained;
    }
    if (secondsLeft !== undefined) parts.push(formatTimeLeft(secondsLeft));
    if (detail) parts.push(detail);
    this.#text = printable(parts.join('  '));
    (this.#bar ??= this.#start()).update(0);
  }

  /** Erases the line. Call it before printing and at the end; a later update draws it again. */
  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  #start(): CliProgress.SingleBar {
    // Loaded here so that short and piped commands do not pay for it.
    const { SingleBar } = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
    // `linewrap` cuts the text at the terminal's width, and leaves no mode to restore on a kill.
    const bar = new SingleBar({ format: () => this.#text, clearOnComplete: true, linewrap: true });
    bar.start(1, 0);
    return bar;
  }
}

/** Runs an `interruptible` job with a progress line. */
export async function withProgress<Result>(
  job: (line: ProgressLine, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const line = new ProgressLine();
  try {
    return await interruptible((signal) => job(line, signal));
  } finally {
    line.clear();
  }
}
