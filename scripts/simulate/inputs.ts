/** What the shipped simulations are made from, and a digest that changes when that does. */
import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomMessages } from '../../engine/measure/workload.ts';
import { specOf } from '../../engine/runs/meaning/index.ts';
import { DEFAULT_PREFERENCES, emitLibrary } from '../../solver/emit/library.ts';
import { kernelId } from '../../solver/kernel-id.ts';
import { layOut, outputOf } from './targets.ts';

export const DIGEST_FILE = 'assets/simulated/inputs.sha256';

const idsOf = (budgets: Record<string, number[]>): string[] =>
  Object.entries(budgets).flatMap(([pair, list]) => list.map((budget) => `${pair}@${budget}`));

/** The kernels to simulate: every budget near a core's peak, and a spread of the others. */
export const KERNELS = {
  one: idsOf({
    'armv8+bitslice': [16, 20, 24, 26, 28, 30, 32, 34, 36, 37, 38, 40, 44, 52, 65],
    'armv8+neon': [8, 10, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 30, 36, 43],
  }),
  many: idsOf({
    'armv8x2+bitslice': [20, 28, 36, 44, 52, 58, 65],
    'neonx4+bitslice': [28, 36, 44],
    'armv8+bitslice': [28, 32, 36],
  }),
};

/**
 * A sweep's random data, without the repeats that fill a short workload up, since llvm-mca is slow.
 * It still holds dozens of tail entries and recompressions.
 */
export function workloadFor(use: 'one' | 'many') {
  const { messages, summary } =
    use === 'one' ? randomMessages(1, 32 * 1024, false) : randomMessages(16, 4 * 1024, true);
  const data = messages.data.subarray(0, summary.bytes);
  return { summary, messages: { data, lengths: messages.lengths.subarray(0, summary.messages) } };
}

/** The C of these kernels, and of the defaults, which dispatch needs. */
export function emit(ids = [...KERNELS.one, ...KERNELS.many]): Map<string, string> {
  const defaults = Object.values({ ...DEFAULT_PREFERENCES }).flat();
  return emitLibrary([...new Set([...ids, ...defaults.map(kernelId)])].map(specOf));
}

/**
 * A digest of the C that a compiler for 64-bit ARM sees, so comments, layout and the code of other
 * architectures play no part. Any preprocessor will do, since the system's headers are left empty.
 * The folder `work` is overwritten.
 */
export function digestOfInputs(emitted: Map<string, string>, work: string, cc = 'cc'): string {
  const { sources, including } = layOut(emitted, work);
  const system = join(work, 'system');
  mkdirSync(system);
  const input = sources.map((path) => `#include "${path}"\n`).join('');
  const predefined = ['-undef', '-D__GNUC__', '-D__aarch64__', '-nostdinc', `-I${system}`];
  const command = [cc, '-xc', '-std=c11', ...predefined, ...including];
  const missing = outputOf([...command, '-M', '-MG', '-'], input).match(/(?<= )\w+\.h\b/g);
  for (const header of missing ?? []) writeFileSync(join(system, header), '');
  return hash('sha256', outputOf([...command, '-E', '-P', '-'], input).replaceAll(/\s/g, ''));
}
