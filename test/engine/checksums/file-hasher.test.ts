import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileHasher } from '../../../engine/checksums/file-hasher.ts';
import { compiledKernels } from '../../../engine/kernels.ts';
import { Hasher } from '../../../native/hasher.ts';
import { scratch, testWith, write } from '../../tools.ts';
import { KNOWN_COLLISIONS, openssl, seededBytes } from '../known-answers.ts';

const [SHATTERED, , SHAMBLES] = KNOWN_COLLISIONS;
const BYTES = seededBytes(3 << 20);
/** Where a file stops being short, and where a long one's first piece ends, alone or among 16. */
const EDGES = [256 << 10, (1 << 20) - 64, 5 * ((1 << 16) - 64)];
const sizes = [
  ...fc.sample(fc.nat(3000), { seed: 1, numRuns: 2200 }),
  ...fc.sample(fc.nat(700_000), { seed: 2, numRuns: 60 }),
  ...EDGES.flatMap((edge) => [edge - 1, edge, edge + 1]),
  2 << 20,
];
const contents = [
  ...sizes.map((size, i) => BYTES.subarray(i, i + size)),
  SHATTERED.bytes,
  SHAMBLES.bytes,
];
const folder = scratch();
const files = contents.map((data, i) => {
  write(join(folder, `${i}`), data);
  return { input: join(folder, `${i}`), data };
});
const others = [{ input: join(folder, 'absent') }, { input: folder }, { note: 'no input' }];
const items = [...files, ...others]
  .map((item, i) => ({ item, order: openssl(`${i}`) }))
  .sort((a, b) => a.order.localeCompare(b.order))
  .map(({ item }) => item);

async function hashAll(list, options = {}) {
  const results = [];
  const copies = list.map(({ input, note }) => (input ? { input } : { note }));
  for await (const batch of new FileHasher(options).hashAll(copies)) results.push(...batch);
  return results;
}

function alone(data, kernel) {
  const hasher = Hasher.start(kernel);
  hasher.update(data);
  hasher.finish();
  return hasher.counters;
}

const oneOfEachWidth = new Map(
  compiledKernels()
    .filter((each) => each.supported && each.pairDefault)
    .map(({ width, id }) => [width, id]),
);

test.each([undefined, ...oneOfEachWidth.values()])(
  'files of every length come back in order, each with its own verdict and counts, by kernel %s',
  async (kernel) => {
    const expected = items.map(({ data, ...item }) => {
      if (!data) return item.note ? item : { ...item, error: expect.any(Error) };
      const collision = data === SHATTERED.bytes || data === SHAMBLES.bytes;
      const counts = kernel ? alone(data, kernel) : {};
      return { ...item, digest: { sha1: openssl(data), bytes: data.length, collision, ...counts } };
    });
    expect(await hashAll(items, { kernel })).toMatchObject(expected);
  },
);

test('a NUL in one path does not shift the results of the others', async () => {
  const [{ input, data }] = files;
  expect(await hashAll([{ input: `${input}\0${input}` }, { input }])).toEqual([
    { input: `${input}\0${input}`, error: expect.any(Error) },
    { input, digest: expect.objectContaining({ sha1: openssl(data) }) },
  ]);
});

testWith('/proc/version')('a file that is longer than its size says is read whole', async () => {
  const [{ digest }] = await hashAll([{ input: '/proc/version' }]);
  expect(digest.sha1).toBe(openssl(readFileSync('/proc/version')));
});
