// Sweeps of the ARM build on simulated cores, written as runs.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { productVersion } from '../../dist/engine/measure/machine.js';
import { countBlocks } from '../../dist/engine/measure/messages.js';
import { MIB } from '../../dist/engine/measure/options.js';
import { fastest, TIE } from '../../dist/engine/runs/meaning/index.js';
import { rounded, summarize } from '../../dist/engine/measure/statistics.js';
import { RUN_FORMAT, RUN_VERSION } from '../../dist/engine/runs/schema.js';
import { simulatedId, simulatedPath } from '../../dist/engine/runs/simulated.js';
import { serializeRun } from '../../dist/engine/runs/write.js';
import { predictShipped } from '../../dist/solver/index.js';
import { ROOT } from '../build/run.mjs';
import { cyclesOf, SCHEDULER } from './cycles.mjs';
import { DIGEST_FILE, digestOfInputs, emit, KERNELS, specOf, WORKLOADS } from './inputs.mjs';
import { buildDriver, outputOf, TARGETS } from './targets.mjs';
import { tracer } from './trace.mjs';

const TARGET = TARGETS.arm64;

/** The clocks are those of Amazon's Graviton4 and Graviton2. */
const CORES = /** @type {const} */ ([
  { model: 'neoverse-v2', cpu: 'Neoverse V2', gigahertz: 2.8, missCycles: 11 },
  { model: 'neoverse-n1', cpu: 'Neoverse N1', gigahertz: 2.5, missCycles: 11 },
]);

/**
 * @param {(typeof CORES)[number]} core
 * @param {'one' | 'many'} use
 * @param {ReturnType<typeof tracer>} traceOf
 * @returns {import('../../dist/engine/runs/schema.js').TuneRun}
 */
function sweep(core, use, traceOf) {
  const { messages, summary } = WORKLOADS[use];
  const workload = {
    kind: /** @type {const} */ ('random'),
    ...summary,
    bytes: messages.data.length,
    messages: messages.lengths.length,
    blocks: countBlocks(messages),
  };
  /** @type {(kernel: string, mode: 'plain' | 'detect') => [ReturnType<typeof summarize>, number]} */
  const simulate = (kernel, mode) => {
    const { trace, blocks, tailEntries } = traceOf(kernel, mode, messages);
    const cycles = cyclesOf(trace, TARGET, core);
    console.log(`${core.cpu}, ${use}, ${kernel}, ${mode}: ${(cycles / blocks).toFixed(1)} cycles`);
    const seconds = cycles / (core.gigahertz * 1e9);
    return [summarize([workload.bytes / MIB / seconds]), rounded(tailEntries / blocks)];
  };
  const points = KERNELS[use].map((kernel) => {
    const { isa, budget } = specOf(kernel);
    const tailEntryPredicted = rounded(predictShipped(isa, budget, workload).tailEntry);
    const [speed, tailEntryCounted] = simulate(kernel, 'detect');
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
      compiler: `gcc ${outputOf([`${TARGET.triple}-gcc`, '-dumpfullversion']).trim()}`,
      runtime: SCHEDULER,
      simulated: true,
    },
    workload,
    noise: { level: 'unknown', spread: 0, waiting: 0 },
    warnings: [],
    recommended: { kernel: best.kernel, plateau: ties.map(({ kernel }) => kernel) },
    plain: simulate('armv8+bitslice', 'plain')[0],
    ...(use === 'many' && { plainMany: simulate('armv8x2+bitslice', 'plain')[0] }),
    points,
  };
}

export function writeRuns() {
  const emitted = emit();
  const digest = digestOfInputs(emitted, join(ROOT, 'build/simulate/digest'));
  const traceOf = tracer(TARGET, buildDriver(TARGET, emitted));
  for (const use of /** @type {const} */ (['one', 'many'])) {
    for (const core of CORES) {
      const path = simulatedPath(simulatedId(core.model, use === 'many'));
      writeFileSync(path, serializeRun(sweep(core, use, traceOf)));
    }
  }
  writeFileSync(DIGEST_FILE, `${digest}\n`);
}
