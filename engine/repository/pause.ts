import { setImmediate } from 'node:timers/promises';

const LONGEST_MILLISECONDS = 20;
let since = 0;

/** For long loops of calls that wait: lets signals, timers and the reader's answers through. */
export async function pauseIfDue(): Promise<void> {
  if (Date.now() - since < LONGEST_MILLISECONDS) return;
  await setImmediate();
  since = Date.now();
}
