/** What the benchmark sets side by side. */
import { getHashes } from 'node:crypto';
import { builtInKernel, findKernel } from '../kernels.ts';
import type { Subject } from '../runs/schema.ts';
import type { ReadyRival } from './outside/rivals.ts';
import type { Code } from './sampler.ts';

export interface Contestant {
  readonly subject: Subject;
  readonly code: Code;
}

/**
 * A digest that is the function's whole state can be extended by anyone. SHA-224 holds back only
 * 32 bits of its state, few enough to guess; the SHA-512 truncations and SHA-3 hold back plenty.
 */
const RUNTIME_HASHES = [
  ['SHA-224', 'sha224', 'partly'],
  ['SHA-256', 'sha256', 'no'],
  ['SHA-512', 'sha512', 'no'],
  ['SHA-512/224', 'sha512-224', 'yes'],
  ['SHA-512/256', 'sha512-256', 'yes'],
  ['SHA3-224', 'sha3-224', 'yes'],
  ['SHA3-256', 'sha3-256', 'yes'],
  ['SHA3-384', 'sha3-384', 'yes'],
  ['SHA3-512', 'sha3-512', 'yes'],
] as const;

function native(
  facts: Pick<Subject, 'name' | 'family' | 'many' | 'detects'>,
  code: Code,
): Contestant {
  return { subject: { ...facts, available: true, resistsLengthExtension: 'no' }, code };
}

/** A wide kernel gets many messages at once. */
function shipped(kernel: string): Contestant {
  const many = findKernel(kernel).width > 1;
  return native(
    { name: kernel, family: 'kernel', ...(many && { many }) },
    { kernel, mode: 'detect', feed: many ? 'whole' : 'in-turn' },
  );
}

/** Plain SHA-1 comes first. */
export function contestants(
  kernels: readonly string[],
  rivals: readonly ReadyRival[],
  algorithms = getHashes(),
): Contestant[] {
  const kernel = builtInKernel().id;
  return [
    native({ name: 'plain SHA-1', family: 'plain' }, { kernel, mode: 'plain' }),
    ...kernels.map(shipped),
    native({ name: 'detection, no filter', family: 'no-filter' }, { kernel, mode: 'no-filter' }),
    ...rivals.map(({ name, detects, library }) =>
      native({ name, family: 'rival', detects }, { library, mode: 'detect' }),
    ),
    ...RUNTIME_HASHES.map(([name, algorithm, resistsLengthExtension]): Contestant => ({
      subject: {
        name,
        family: 'runtime',
        available: algorithms.includes(algorithm),
        resistsLengthExtension,
      },
      code: { algorithm, mode: 'plain' },
    })),
  ];
}
