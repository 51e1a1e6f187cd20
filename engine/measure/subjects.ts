/** What the benchmark sets side by side. */
import { getHashes } from 'node:crypto';
import { builtInKernel, findKernel } from '../kernels.ts';
import type { Subject } from '../runs/schema.ts';
import type { ReadyRival } from './outside/rivals.ts';
import type { Code } from './sampler.ts';

export type Contestant = { readonly subject: Subject; readonly code: Code };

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

const sha1 = (name: string, family: Subject['family'], code: Code, facts?: Partial<Subject>) => ({
  subject: { name, family, ...facts, available: true, resistsLengthExtension: 'no' } as const,
  code,
});

/** A wide kernel gets many messages at once. */
const shipped = (kernel: string): Contestant =>
  findKernel(kernel).width > 1
    ? sha1(kernel, 'kernel', { kernel, mode: 'detect', feed: 'whole' }, { many: true })
    : sha1(kernel, 'kernel', { kernel, mode: 'detect' });

/** Plain SHA-1 comes first. */
export function contestants(
  kernels: readonly string[],
  rivals: readonly ReadyRival[],
  algorithms = getHashes(),
): Contestant[] {
  const kernel = builtInKernel().id;
  return [
    sha1('plain SHA-1', 'plain', { kernel, mode: 'plain' }),
    ...kernels.map(shipped),
    sha1('detection, no filter', 'no-filter', { kernel, mode: 'no-filter' }),
    ...rivals.map(({ name, detects, library }) =>
      sha1(name, 'rival', { library, mode: 'detect' }, { detects }),
    ),
    ...RUNTIME_HASHES.map(([name, algorithm, resistsLengthExtension]): Contestant => {
      const available = algorithms.includes(algorithm);
      const subject: Subject = { name, family: 'runtime', available, resistsLengthExtension };
      return { subject, code: { algorithm, mode: 'plain' } };
    }),
  ];
}
