/** Handles Ctrl-C, `kill` and a closed terminal, each of which cancels a command. */
import { outlivesHangUp, releaseTerminalAtExit } from '../engine/hang-up.ts';

/**
 * Runs a job that has something to save or tidy up, and aborts its signal on SIGINT, SIGTERM or, unless under
 * `nohup`, SIGHUP. A second Ctrl-C ends the process. The other two may repeat, since `timeout` and a closing
 * terminal each send theirs twice.
 */
export async function interruptible<Result>(
  job: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  const signals = ['SIGINT', 'SIGTERM', ...(outlivesHangUp() ? [] : ['SIGHUP'])];
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => {
    if (name === 'SIGINT') process.off(name, interrupt);
    if (!controller.signal.aborted) releaseTerminalAtExit();
    controller.abort();
  };
  for (const name of signals) process.on(name, interrupt);
  try {
    return await job(controller.signal);
  } finally {
    // After an interrupt the command is about to report and end, and a repeat must not prevent that.
    if (!controller.signal.aborted) for (const name of signals) process.off(name, interrupt);
  }
}
