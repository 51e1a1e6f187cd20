/** Times a verification of all that is stored, under plain SHA-1 and under several kernels. */
import { type Kernel, compiledKernels } from '../../../native/kernels.ts';
import { pairId } from '../../../solver/kernel-id.ts';
import { UserError } from '../../errors.ts';
import { resolveKernel } from '../../kernels.ts';
import { median } from '../statistics.ts';
import { discover } from '../../repository/discover.ts';
import { locate } from '../../repository/locate.ts';
import { readerSettings, type VerifyOptions } from '../../repository/options.ts';
import type { VerifyReport } from '../../repository/report.ts';
import { runVerification } from '../../repository/verification.ts';

export interface KernelTiming {
  readonly kernel: string;
  /** How many objects it hashes at once. */
  readonly width: number;
  /** False for plain SHA-1, which is this kernel's compression function alone. */
  readonly detect: boolean;
  /** The median of `samples`. */
  readonly seconds: number;
  readonly samples: number[];
}

export interface Comparison {
  /** Plain SHA-1 first. After a cancellation, those that had a turn. */
  readonly timings: KernelTiming[];
  readonly threads: number;
}

export interface ComparisonProgress extends Comparison {
  readonly fraction: number;
  readonly secondsLeft?: number;
}

/** A small repository gets more rounds, as many as fit in about this time. */
const AIM_SECONDS = 10;
const MOST_ROUNDS = 9;

/**
 * The kernel in use, every other way to hash many messages at once, the default for one message,
 * and what a CPU without SHA instructions would run for one.
 */
function contenders(active: Kernel): Kernel[] {
  const defaults = compiledKernels().filter((kernel) => kernel.supported && kernel.pairDefault);
  const wide = defaults.filter(({ width }) => width > 1).sort((a, b) => b.width - a.width);
  const portable = defaults.filter(({ compress }) => compress === 'portable').slice(0, 1);
  return [active, ...wide, resolveKernel(), ...portable].filter(
    (kernel, place, all) => all.findIndex((other) => pairId(other) === pairId(kernel)) === place,
  );
}

export async function compareKernels(
  path: string,
  options: Omit<VerifyOptions, 'onProgress'> & {
    onProgress?: (update: ComparisonProgress) => void;
  },
): Promise<Comparison> {
  const { onProgress, ...verifyOptions } = options;
  const { signal } = options;
  const settings = readerSettings(verifyOptions);
  const location = locate(path);
  const active = resolveKernel(options.kernel, 'many');
  const subjects = [
    { kernel: active.id, width: active.width, detect: false },
    ...contenders(active).map(({ id, width }) => ({ kernel: id, width, detect: true })),
  ].map((subject) => ({ ...subject, samples: [] as number[] }));

  const comparison = (): Comparison => ({
    timings: subjects
      .filter(({ samples }) => samples.length > 0)
      .map((subject) => ({ ...subject, seconds: median(subject.samples) })),
    threads: settings.threads,
  });

  const started = performance.now();
  let rounds = 1;
  let runsDone = 0;
  const run = async (kernel: string, detect: boolean): Promise<VerifyReport> => {
    const plan = { location, discover: () => discover(location, { signal }) };
    const report = await runVerification(
      plan,
      { ...settings, kernel, detect },
      {
        signal,
        onProgress: (progress) => {
          const fraction = (runsDone + progress.fraction) / (1 + rounds * subjects.length);
          const secondsLeft = ((performance.now() - started) / 1000) * (1 / fraction - 1);
          onProgress?.({ ...comparison(), fraction, ...(runsDone > 0 && { secondsLeft }) });
        },
      },
    );
    runsDone++;
    return report;
  };

  // An untimed run first, so that no kernel is charged for bringing the files into memory.
  const warmUp = await run(active.id, false);
  if (warmUp.objectFormat !== 'sha1') {
    throw new UserError(`${path} uses SHA-256, which no kernel hashes; choose a SHA-1 repository`);
  }
  const affordable = Math.floor(AIM_SECONDS / (warmUp.seconds * subjects.length));
  rounds = Math.min(Math.max(affordable, 1), MOST_ROUNDS);
  for (let round = 0; round < rounds; round++) {
    // Every other round goes backwards, so that a drift in the machine's speed favours nobody.
    for (const { kernel, detect, samples } of round % 2 ? subjects.toReversed() : subjects) {
      if (signal?.aborted) return comparison();
      const report = await run(kernel, detect);
      if (!report.cancelled) samples.push(report.seconds);
    }
  }
  return comparison();
}
