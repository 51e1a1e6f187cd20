/** Timing on the module. It runs on the calling thread, and has only the wall clock. */
import type { EncodedTrial, Round } from '../binding.ts';
import type { Instance } from './instance.ts';

/** How long trials may keep the event loop waiting. */
const SECONDS_A_TURN = 0.03;
const TALLY_BYTES = 56;

export const wallSeconds = (): number => performance.now() / 1000;

function runTrial(core: Instance, { kernel, modes, feed, data, lengths }: EncodedTrial) {
  const at = core.reserve(lengths.byteLength + data.length);
  new Uint32Array(core.bytes.buffer, at).set(lengths);
  core.bytes.set(data, at + lengths.byteLength);
  const address = core.runnableKernel(kernel);
  const start = wallSeconds();
  const tally = core.call.feed(address, modes, feed, at + lengths.byteLength, at, lengths.length);
  const seconds = wallSeconds() - start;
  return { seconds, wallSeconds: seconds, tally: core.bytes.slice(tally, tally + TALLY_BYTES) };
}

export async function runRound(
  core: Instance,
  trials: readonly EncodedTrial[],
  signal: AbortSignal,
): Promise<Round> {
  const outcomes: Round['outcomes'] = [];
  let turnEnds = 0;
  for (const trial of trials) {
    if (wallSeconds() > turnEnds) {
      await new Promise((resolve) => void setTimeout(resolve));
      turnEnds = wallSeconds() + SECONDS_A_TURN;
    }
    if (signal.aborted) break;
    outcomes.push(runTrial(core, trial));
  }
  return { outcomes, fault: '', crashed: false };
}
