// Simulates x86 kernels as the ARM ones are, times the same kernels, and prints the difference.
import { sweep } from '../../dist/engine/measure/sweep.js';
import { nanosecondsABlock } from '../../dist/engine/measure/stages.js';
import { median } from '../../dist/engine/measure/statistics.js';
import { cyclesOf } from './cycles.mjs';
import { emit, WORKLOADS } from './inputs.mjs';
import { buildDriver, TARGETS } from './targets.mjs';
import { tracer } from './trace.mjs';

const MISS_CYCLES = 18;

const KERNELS = {
  one: ['portable+avx2@8', 'portable+avx2@16', 'portable+sse2@20'],
  many: ['sse2x4+bitslice@36', ...[20, 44].map((budget) => `avx2x8+bitslice@${budget}`)],
};

/** @param {string} model */
export async function checkMethod(model) {
  // qemu emulates neither AVX-512 nor SHA-NI, so the timed core must do without them too.
  process.env.SHA1SCOPE_WITHOUT = 'avx512,shani';
  const driver = buildDriver(TARGETS.x64, emit(Object.values(KERNELS).flat()));
  const traceOf = tracer(TARGETS.x64, driver);
  const rows = [];
  for (const use of /** @type {const} */ (['one', 'many'])) {
    const { messages, summary } = WORKLOADS[use];
    const { points, workload } = await sweep(
      {
        effort: 'quick',
        seconds: 8,
        kernels: KERNELS[use],
        many: use === 'many',
        workload: { kind: 'random', messageBytes: summary.messageBytes },
      },
      { signal: new AbortController().signal, progress() {} },
    );
    for (const { kernel, samples } of points) {
      const { trace, blocks } = traceOf(kernel, 'detect', messages);
      const cycles = cyclesOf(trace, TARGETS.x64, { model, missCycles: MISS_CYCLES }) / blocks;
      // llvm-mca models a core that nothing else uses, and the fastest sample comes nearest to that.
      const nanoseconds = nanosecondsABlock(Math.max(...samples), workload);
      rows.push({ kernel, cycles, nanoseconds });
    }
  }
  // A virtual machine does not report its clock rate, so this takes the rate that fits the timings best.
  const gigahertz = median(rows.map(({ cycles, nanoseconds }) => cycles / nanoseconds));
  console.table(
    rows.map(({ kernel, cycles, nanoseconds }) => ({
      kernel,
      'simulated cycles a block': Math.round(cycles),
      'measured ns': Number(nanoseconds.toFixed(1)),
      [`error at ${gigahertz.toFixed(2)} GHz, %`]: Math.round(
        (100 * cycles) / (nanoseconds * gigahertz) - 100,
      ),
    })),
  );
}
