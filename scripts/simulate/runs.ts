/** Sweeps of the ARM build on simulated cores, written as runs. */
import { writeFileSync } from 'node:fs';
import { productVersion } from '../../engine/measure/machine.ts';
import { MIB } from '../../engine/measure/options.ts';
import { fastest, specOf, TIE } from '../../engine/runs/meaning/index.ts';
import { rounded, summarize } from '../../engine/measure/statistics.ts';
import { RUN_FORMAT, RUN_VERSION, type TuneRun } from '../../engine/runs/schema.ts';
import { simulatedId, simulatedPath } from '../../engine/runs/simulated.ts';
import { serializeRun } from '../../engine/runs/store.ts';
import { predictShipped } from '../../solver/index.ts';
import { cyclesOf, SCHEDULER } from './cycles.ts';
import { DIGEST_FILE, digestOfInputs, emit, KERNELS, workloadFor } from './inputs.ts';
import { ARM64, outputOf } from './targets.ts';
import { type Tracer, tracer } from './trace.ts';

/** The clocks are those of Amazon's Graviton4 and Graviton2. */
const CORES = [
  { model: 'neoverse-v2', cpu: 'Neoverse V2', gigahertz: 2.8, missCycles: 11 },
  { model: 'neoverse-n1', cpu: 'Neoverse N1', gigahertz: 2.5, missCycles: 11 },
] as const;

function sweep(core: (typeof CORES)[number], use: 'one' | 'many', traceOf: Tracer): TuneRun {
  const { messages, summary: workload } = workloadFor(use);
  const measure = (kernel: string, mode: 'plain' | 'detect') => {
    const { trace, blocks, tailEntries } = traceOf(kernel, mode, messages);
    const cycles = cyclesOf(trace, ARM64, core);
    console.log(`${core.cpu}, ${use}, ${kernel}, ${mode}: ${(cycles / blocks).toFixed(1)} cycles`);
    const seconds = cycles / (core.gigahertz * 1e9);
    const speed = summarize([workload.bytes / MIB / seconds]);
    return { speed, tailEntryCounted: rounded(tailEntries / blocks) };
  };
  const points = KERNELS[use].map((kernel) => {
    const { isa, budget } = specOf(kernel);
    const tailEntryPredicted = rounded(predictShipped(isa, budget, workload).tailEntry);
    const { speed, tailEntryCounted } = measure(kernel, 'detect');
    return { kernel, isa, budget, tailEntryPredicted, tailEntryCounted, ...speed };
  });
  const best = fastest(points);
  const ties = points.filter(({ mibPerSec }) => mibPerSec >= best.mibPerSec * (1 - TIE));
  return {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    kind: 'tune',
    name: `Simulated ${core.cpu}${use === 'many' ? ', many' : ''}`,
    createdAt: new Date().toISOString(),
    productVersion: productVersion(),
    command: 'npm run simulate',
    effort: 'quick',
    cancelled: false,
    machine: {
      cpu: core.cpu,
      cpuModel: `${core.gigahertz} GHz`,
      architecture: 'arm64',
      platform: 'linux',
      cores: 1,
      features: ['neon', 'armv8-sha1'],
      compiler: `gcc ${outputOf([`${ARM64.triple}-gcc`, '-dumpfullversion']).trim()}`,
      runtime: SCHEDULER,
      simulated: true,
    },
    workload,
    noise: { level: 'unknown', spread: 0, waiting: 0 },
    warnings: [],
    recommended: { kernel: best.kernel, plateau: ties.map(({ kernel }) => kernel) },
    plain: measure('armv8+bitslice', 'plain').speed,
    ...(use === 'many' && { plainMany: measure('armv8x2+bitslice', 'plain').speed }),
    points,
  };
}

export function simulate(): void {
  const emitted = emit();
  const digest = digestOfInputs(emitted, 'build/simulate/digest');
  const traceOf = tracer(ARM64, emitted);
  for (const use of ['one', 'many'] as const) {
    for (const core of CORES) {
      const path = simulatedPath(simulatedId(core.model, use === 'many'));
      writeFileSync(path, serializeRun(sweep(core, use, traceOf)));
    }
  }
  writeFileSync(DIGEST_FILE, `${digest}\n`);
}
