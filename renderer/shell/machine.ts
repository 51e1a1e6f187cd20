/** What the window knows of the machine that the engine runs on. */
import { create } from 'zustand';
import type { KernelList } from '../../engine/measure/machine.ts';
import type { Noise } from '../../engine/runs/schema.ts';
import { attempt, call } from '../api/index.ts';
import { notify } from '../kit/toasts.tsx';

/** `list` is there before the first render, unless the engine could not start. */
export const useMachine = create<{ list?: KernelList; noise?: Noise }>(() => ({}));

/** Loads this machine's list of kernels. It never rejects, since the shell's banner reports a dead engine. */
export async function loadMachine(): Promise<void> {
  const list = await call('measure.kernels', {}).catch(() => undefined);
  if (list) useMachine.setState({ list });
}

/** Makes a kernel this machine's default, for one message or many. Null goes back to the built-in one. */
export function activateKernel(kernel: string | null, many = false): Promise<void> {
  return attempt(async () => {
    const { notice, ...list } = await call('measure.useKernel', { kernel, many });
    useMachine.setState({ list });
    const use = many
      ? `many messages with ${list.activeMany}`
      : `a lone message with ${list.active}`;
    if (!notice) notify(`This machine now hashes ${use}.`);
    return { notice };
  });
}

/** Shows the noise of this machine's latest measurement in the status bar. */
export function reportNoise(noise: Noise): void {
  useMachine.setState({ noise });
}
