import type { Messages } from './binding.ts';
import { addonFor, core } from './core.ts';
import { pathToBytes } from './path-bytes.ts';
import { readTally } from './structs.ts';

export type { Messages };

/** As in hash/sha1scope.h. */
const MODES = { detect: 0, 'no-filter': 4, plain: 8, 'to-prefix': 16, 'to-tail': 32 };
/** As in timing/feed.h. */
const FEEDS = { 'in-turn': 0, whole: 1, sliced: 2 };
export type Feed = keyof typeof FEEDS;

/** What is timed: a kernel of this build, a kernel in another build's shared `library`, or a rival's `library` alone. */
export interface Timed {
  readonly kernel?: string;
  readonly library?: string;
  readonly mode: keyof typeof MODES;
  /** How a kernel gets the messages. By default in turn, which is how a rival always does. */
  readonly feed?: Feed;
}

export interface Trial extends Timed {
  readonly messages: Messages;
}

/** A library could not be loaded, or it crashed, exited or hung. */
export class LibraryFault extends Error {
  readonly trial: Trial;
  readonly crashed: boolean;

  constructor(cause: string, trial: Trial, crashed: boolean) {
    super(cause);
    this.trial = trial;
    this.crashed = crashed;
  }
}

/** The clock of timing/clock.h, for timing JavaScript on the same terms as the kernels. */
export const threadSeconds = (): number => core().binding.threadSeconds();

/** Throws unless libraries can be timed. */
export const needLibraries = (): void => void addonFor('timing a plan, a compiler or a rival');

/** Times each trial in turn (natively, on another thread). When aborted, resolves with those that finished. */
export async function timeTrials(trials: readonly Trial[], signal: AbortSignal) {
  if (signal.aborted) return [];
  if (trials.some(({ library }) => library)) needLibraries();
  const { round, stop } = core().binding.startTrials(
    trials.map(({ library = '', kernel = '', mode, feed = 'in-turn', messages }) => ({
      library: pathToBytes(library),
      kernel,
      modes: MODES[mode],
      feed: FEEDS[feed],
      ...messages,
    })),
  );
  signal.addEventListener('abort', stop);
  const { outcomes, fault, crashed } = await round.finally(() =>
    signal.removeEventListener('abort', stop),
  );
  if (!fault) return outcomes.map(({ tally, ...times }) => ({ ...times, ...readTally(tally) }));
  // After a crash, blame the last library that ran: it may have damaged a later trial's memory.
  const suspects = trials.slice(crashed ? 0 : outcomes.length, outcomes.length + 1);
  const culprit = suspects.findLast(({ library }) => library);
  throw culprit
    ? new LibraryFault(fault.replace(`${culprit.library}: `, ''), culprit, crashed)
    : new Error(fault);
}
