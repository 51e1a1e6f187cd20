import { addon } from './addon.ts';

/** Messages laid end to end. */
export interface Messages {
  readonly data: Uint8Array;
  readonly lengths: Uint32Array;
}

/** As in hash/sha1scope.h. */
const MODES = { detect: 0, 'no-filter': 4, plain: 8 };

export interface Trial {
  readonly kernel: string;
  readonly mode: keyof typeof MODES;
  readonly messages: Messages;
}

/** The time and the kernel's own counts for one pass over the messages. */
export interface Outcome {
  /** By the thread's own clock. */
  readonly seconds: number;
  readonly wallSeconds: number;
  readonly blocks: number;
  readonly tailEntries: number;
  readonly recompressions: number;
}

const core = addon as {
  threadSeconds: () => number;
  startTrials(trials: (Messages & { kernel: string; modes: number })[]): {
    outcomes: Promise<Outcome[]>;
    stop: () => void;
  };
};

/** The clock of timing/clock.h, for timing JavaScript on the same terms as the kernels. */
export const threadSeconds: () => number = core.threadSeconds;

/** Times each trial in turn on a native thread. When aborted, resolves with those that finished. */
export async function timeTrials(
  trials: readonly Trial[],
  signal: AbortSignal,
): Promise<Outcome[]> {
  if (signal.aborted) return [];
  const { outcomes, stop } = core.startTrials(
    trials.map(({ kernel, mode, messages }) => ({ kernel, modes: MODES[mode], ...messages })),
  );
  signal.addEventListener('abort', stop);
  try {
    return await outcomes;
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
