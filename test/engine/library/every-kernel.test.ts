import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CollisionError, createHash, hash, hashMany } from '../../../engine/index.ts';
import { compiledKernels } from '../../../engine/kernels.ts';
import { KNOWN_COLLISIONS, openssl, seededBytes } from '../known-answers.ts';

const RUNNABLE = compiledKernels()
  .filter(({ supported }) => supported)
  .map(({ id }) => id);

/** The kernels for which `holds` does not, so that a failure names them all. */
function kernelsFailing(holds) {
  expect(RUNNABLE).not.toEqual([]);
  return RUNNABLE.filter((kernel, index) => !holds(kernel, index));
}

function outcome(data, cuts, options) {
  const running = createHash(options);
  const ends = [...cuts.toSorted((a, b) => a - b), data.length];
  ends.forEach((end, i) => running.update(data.subarray(ends[i - 1] ?? 0, end)));
  try {
    return running.digest('hex');
  } catch (error) {
    if (error instanceof CollisionError) return `attack ${error.digest.toString('hex')}`;
    throw error;
  }
}

const randomCuts = (max, seed, numRuns) =>
  fc.sample(fc.array(fc.nat(max), { maxLength: 8 }), { seed, numRuns });

test("every kernel gives OpenSSL's digest for all lengths from 0 to 300", () => {
  const messages = Array.from({ length: 301 }, (_, length) => seededBytes(length, length));
  const digests = messages.map((message) => openssl(message));
  const agrees = (kernel) =>
    messages.every((message, i) => hash(message, { kernel }).toString('hex') === digests[i]);
  expect(kernelsFailing(agrees)).toEqual([]);
});

test.each([300, 40_000])("every kernel gives OpenSSL's digest for splits of %i bytes", (length) => {
  const message = seededBytes(length);
  const digest = openssl(message);
  const agrees = (kernel, seed) =>
    randomCuts(length, seed, 8).every((cuts) => outcome(message, cuts, { kernel }) === digest);
  expect(kernelsFailing(agrees)).toEqual([]);
});

test.each(KNOWN_COLLISIONS)(
  'every kernel flags $name with its digest and safe hash, however it is split',
  ({ bytes, sha1, safeHash, reducedRound }) => {
    const agrees = (kernel, seed) =>
      [[], ...randomCuts(Math.min(bytes.length, 700), seed, 1)].every(
        (cuts) =>
          outcome(bytes, cuts, { kernel, reducedRound }) === `attack ${sha1}` &&
          outcome(bytes, cuts, { kernel, reducedRound, safeHash: true }) === `attack ${safeHash}`,
      );
    expect(kernelsFailing(agrees)).toEqual([]);
  },
);

test.each(KNOWN_COLLISIONS)(
  'every kernel still flags $name with data appended, cut at or inside any block',
  ({ bytes, reducedRound }) => {
    const message = Buffer.concat([bytes.subarray(0, 640), seededBytes(9000)]);
    const everyByte = Array.from(message.keys());
    const safeOptions = { reducedRound, safeHash: true };
    const plain = `attack ${openssl(message)}`;
    const safe = outcome(message, everyByte, { ...safeOptions, kernel: 'portable+scalar' });
    expect(safe).toMatch(/^attack /);
    expect(safe).not.toBe(plain);

    const agrees = (kernel, seed) =>
      [[], [64 * (seed % 11)], ...randomCuts(700, seed, 3)].every(
        (cuts) =>
          outcome(message, cuts, { kernel, reducedRound }) === plain &&
          outcome(message, cuts, { kernel, ...safeOptions }) === safe,
      );
    expect(kernelsFailing(agrees)).toEqual([]);
  },
);

test('the reduced-round example is ordinary unless that mode is on', () => {
  const { bytes, sha1 } = KNOWN_COLLISIONS.find(({ reducedRound }) => reducedRound);
  const ordinary = (kernel) => outcome(bytes, [], { kernel, safeHash: true }) === sha1;
  expect(kernelsFailing(ordinary)).toEqual([]);
});

test('every kernel hashes many ragged messages, and blames an attack on its own message', () => {
  const bytes = seededBytes(3000);
  const shambles = KNOWN_COLLISIONS[2].bytes;
  const agrees = (kernel, seed) => {
    const lengths = fc.sample(fc.nat(2000), { seed, numRuns: 40 });
    const indexes = [seed % 20, 20 + (seed % 19)];
    const messages = lengths.map((length, i) => {
      const data = bytes.subarray(i, i + length);
      return indexes.includes(i) ? Buffer.concat([shambles, data]) : data;
    });
    try {
      return !hashMany(messages, { kernel });
    } catch (error) {
      const right = (message, i) => error.digests[i].toString('hex') === openssl(message);
      return messages.every(right) && `${error.indexes}` === indexes.join();
    }
  };
  expect(kernelsFailing(agrees)).toEqual([]);
});
