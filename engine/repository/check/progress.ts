import type { GitReader, ReaderProgress } from '../../../native/git.ts';

export interface VerifyProgress {
  readonly phase: 'listing' | ReaderProgress['phase'];
  /** The phase in words. */
  readonly label: string;
  readonly objects: number;
  readonly bytesHashed: number;
  readonly mibPerSec: number;
  /** The finished part of the whole verification. It never goes down. */
  readonly fraction: number;
  /** An estimate, which is left out for the first half second. */
  readonly secondsLeft?: number;
}

const LABELS: Record<VerifyProgress['phase'], string> = {
  listing: 'Finding objects',
  scanning: 'Reading the pack',
  resolving: 'Resolving deltas',
  index: 'Working on the index',
  loose: 'Hashing loose objects',
  refs: 'Following the refs',
};

/** Turns the progress of the readers' present tasks into that of all tasks, weighed by size. */
export class ProgressMeter {
  /** Every reader that is at work, with the weight of its present task. */
  readonly tasks = new Map<GitReader, number>();
  /** The weight of all the work that is expected, and the sums of what has ended. */
  readonly totals = { expected: 0, weight: 0, objects: 0, bytesHashed: 0 };
  readonly #started = performance.now();
  #phase: VerifyProgress['phase'] = 'listing';
  #fraction = 0;

  get seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  startTask(reader: GitReader, weight: number): void {
    this.totals.weight += this.tasks.get(reader) ?? 0;
    this.tasks.set(reader, weight);
  }

  retire(reader: GitReader): void {
    this.#add(this.totals, { ...reader.progress(), fraction: 1 }, this.tasks.get(reader) ?? 0);
    this.tasks.delete(reader);
  }

  #add(totals: typeof this.totals, task: ReaderProgress, weight: number): void {
    this.#phase = task.phase;
    totals.weight += weight * task.fraction;
    totals.objects += task.objects;
    totals.bytesHashed += task.bytesHashed;
  }

  read(isFinished = false): VerifyProgress {
    const totals = { ...this.totals };
    for (const [reader, share] of this.tasks) this.#add(totals, reader.progress(), share);
    const { expected, weight, objects, bytesHashed } = totals;
    const fraction = Math.max(this.#fraction, isFinished ? 1 : weight / (expected || 1));
    this.#fraction = fraction;
    const { seconds } = this;
    const phase = this.#phase;
    const mibPerSec = bytesHashed / 2 ** 20 / seconds;
    const progress = { phase, label: LABELS[phase], objects, bytesHashed, mibPerSec, fraction };
    if (fraction === 0 || seconds <= 0.5) return progress;
    return { ...progress, secondsLeft: (seconds * (1 - fraction)) / fraction };
  }
}
