import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseKernelId } from '../../../solver/kernel-id.ts';

/** Real runs written by the earliest release. Every later release must still read them: never edit them. */
export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** Nine samples that stray from `mibPerSec` by up to `spread`. */
export function throughput(mibPerSec, spread = 0.001) {
  const samples = [0, 1, -1, 2, -2, 3, -3, 4, -4].map(
    (step) => mibPerSec * (1 + (step * spread) / 4),
  );
  return { mibPerSec, interval: [samples[6], samples[5]], samples };
}

export function point(kernel, mibPerSec, spread?) {
  const { isa, budget } = parseKernelId(kernel);
  const tail = { tailEntryPredicted: 0.1, tailEntryCounted: 0.1 };
  return { kernel, isa, budget, ...tail, ...throughput(mibPerSec, spread) };
}

/** A valid run with these speeds by kernel. It recommends the first, and plain SHA-1 is 1000. */
export function madeUpRun(speeds, { spread = 0.001, ...changes } = {}) {
  const points = Object.entries(speeds).map(([kernel, speed]) => point(kernel, speed, spread));
  return {
    ...JSON.parse(readFileSync(fixture('tune-version-1.json'), 'utf8')),
    command: 'sha1scope tune --quick --message-bytes 1048576',
    warnings: [],
    noise: { level: 'low', spread, waiting: 0 },
    plain: throughput(1000, spread),
    points,
    recommended: { kernel: points[0].kernel, plateau: [points[0].kernel] },
    ...changes,
  };
}
