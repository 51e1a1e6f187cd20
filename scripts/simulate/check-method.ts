/** Simulates x86 kernels as the ARM ones are, times the same kernels, and prints the difference. */
import { sweep } from '../../engine/measure/sweep.ts';
import { nanosecondsABlock } from '../../engine/measure/stages.ts';
import { median } from '../../engine/measure/statistics.ts';
import { cyclesOf } from './cycles.ts';
import { emit, workloadFor } from './inputs.ts';
import { X64 } from './targets.ts';
import { tracer } from './trace.ts';

const MISS_CYCLES = 18;

const KERNELS = {
  one: ['portable+avx2@8', 'portable+avx2@16', 'portable+sse2@20'],
  many: ['sse2x4+bitslice@36', ...[20, 44].map((budget) => `avx2x8+bitslice@${budget}`)],
};

export async function simulate(model: string): Promise<void> {
  // qemu emulates neither AVX-512 nor SHA-NI, so the timed core must do without them too.
  process.env.SHA1SCOPE_WITHOUT = 'avx512,shani';
  const traceOf = tracer(X64, emit(Object.values(KERNELS).flat()));
  const rows = [];
  for (const use of ['one', 'many'] as const) {
    const { messages, summary } = workloadFor(use);
    const random = { kind: 'random', messageBytes: summary.messageBytes } as const;
    const { points, workload } = await sweep(
      {
        effort: 'quick',
        seconds: 8,
        kernels: KERNELS[use],
        many: use === 'many',
        workload: random,
      },
      { signal: new AbortController().signal, progress() {} },
    );
    for (const { kernel, samples } of points) {
      const { trace, blocks } = traceOf(kernel, 'detect', messages);
      const cycles = cyclesOf(trace, X64, { model, missCycles: MISS_CYCLES }) / blocks;
      // llvm-mca models a core that nothing else uses, and the fastest sample comes nearest to that.
      const nanoseconds = nanosecondsABlock(Math.max(...samples), workload);
      rows.push({ kernel, cycles, nanoseconds });
    }
  }
  // A virtual machine does not report its clock rate, so this takes the rate that fits the timings best.
  const gigahertz = median(rows.map(({ cycles, nanoseconds }) => cycles / nanoseconds));
  const error = `error at ${gigahertz.toFixed(2)} GHz, %`;
  const table = rows.map(({ kernel, cycles, nanoseconds }) => ({
    kernel,
    'simulated cycles a block': Math.round(cycles),
    'measured ns': Number(nanoseconds.toFixed(1)),
    [error]: Math.round((100 * cycles) / (nanoseconds * gigahertz) - 100),
  }));
  console.table(table);
}
