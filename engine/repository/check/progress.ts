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

export const PROGRESS_MILLISECONDS = 100;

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
  readonly #started = performance.now();
  /** The weight of each busy reader's present task. */
  readonly #tasks = new Map<GitReader, number>();
  readonly #done = { weight: 0, objects: 0, bytesHashed: 0 };
  #phase: VerifyProgress['phase'] = 'listing';
  #total = 0;
  #fraction = 0;

  get seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  /** Adds work to the expected total. A negative weight withdraws an earlier estimate. */
  expect(weight: number): void {
    this.#total += weight;
  }

  advance(weight: number): void {
    this.#done.weight += weight;
  }

  startTask(reader: GitReader, weight: number): void {
    this.advance(this.#tasks.get(reader) ?? 0);
    this.#tasks.set(reader, weight);
  }

  retire(reader: GitReader): void {
    const { objects, bytesHashed, phase } = reader.progress();
    this.#phase = phase;
    this.#done.objects += objects;
    this.#done.bytesHashed += bytesHashed;
    this.startTask(reader, 0);
    this.#tasks.delete(reader);
  }

  finish(): void {
    this.#fraction = 1;
  }

  read(): VerifyProgress {
    let { weight, objects, bytesHashed } = this.#done;
    for (const [reader, share] of this.#tasks) {
      const task = reader.progress();
      this.#phase = task.phase;
      weight += share * task.fraction;
      objects += task.objects;
      bytesHashed += task.bytesHashed;
    }
    const fraction = (this.#fraction = Math.max(this.#fraction, weight / (this.#total || 1)));
    const { seconds } = this;
    return {
      phase: this.#phase,
      label: LABELS[this.#phase],
      objects,
      bytesHashed,
      mibPerSec: bytesHashed / 2 ** 20 / seconds,
      fraction,
      ...(fraction > 0 && seconds > 0.5 && { secondsLeft: (seconds * (1 - fraction)) / fraction }),
    };
  }
}
