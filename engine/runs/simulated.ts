/** The runs that ship with the product: ARM cores, as `npm run simulate` finds them. */
import { packageFile } from '../../native/package-root.ts';

export const SIMULATED_CORES = ['neoverse-v2', 'neoverse-n1'] as const;
export type SimulatedCore = (typeof SIMULATED_CORES)[number];

export function simulatedId(core: SimulatedCore, many: boolean): string {
  return many ? `${core}-many` : core;
}

/** No saved run has one of these ids, since those begin with a date. */
export const SIMULATED_IDS = [false, true].flatMap((many) =>
  SIMULATED_CORES.map((core) => simulatedId(core, many)),
);

export const simulatedPath = (id: string): string => packageFile('assets/simulated', `${id}.json`);
