import { create } from 'zustand';
import type { Noise } from '../../engine/runs/schema.ts';

export const useNoise = create<{ noise?: Noise }>(() => ({}));

/** Shows the noise of this machine's latest measurement in the status bar. */
export function reportNoise(noise: Noise): void {
  useNoise.setState({ noise });
}
