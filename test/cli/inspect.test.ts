import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInKernel } from '../../engine/kernels.ts';
import { KNOWN_COLLISIONS, openssl, seededBytes } from '../engine/known-answers.ts';
import { scratch, sha1scope } from '../tools.ts';

const [SHATTERED_1, SHATTERED_2, SHAMBLES] = KNOWN_COLLISIONS;
const json = (...args) => JSON.parse(sha1scope([...args, '--json']).stdout);

test("an attacked block is shown with the other file's block, and exits 3", () => {
  const run = sha1scope(['inspect', SHATTERED_1.path, '--from', '4', '--count', '1']);
  expect(run.stdout).toContain('II(52,0) passes the whole filter: COLLISION ATTACK');
  expect(run.stdout).toContain(SHATTERED_2.bytes.toString('hex', 256, 288));
  expect(run.status).toBe(3);
});

test.each([builtInKernel().id, 'portable+scalar@0'])(
  'the blocks chain from the initial value to the digest, and add up to the counts of %s',
  (kernel) => {
    const path = join(scratch(), 'random');
    const bytes = seededBytes(64_000);
    writeFileSync(path, bytes);
    const { blocks } = json('inspect', path, '--kernel', kernel);
    expect([...blocks.map((block) => block.chainingIn), openssl(bytes)]).toEqual([
      '67452301efcdab8998badcfe10325476c3d2e1f0',
      ...blocks.map((block) => block.chainingOut),
    ]);
    expect(json('hash', path, '--kernel', kernel)[0]).toMatchObject({
      blocks: blocks.length,
      tailEntries: blocks.filter((block) => block.prefixSurvivors.length > 0).length,
      recompressions: blocks.flatMap((block) => block.candidates).length,
    });
  },
);

test('--safe-hash follows the safe hash to its end, past an attack that is not listed', () => {
  expect(json('inspect', SHAMBLES.path, '--safe-hash', '--from', '10')).toMatchObject({
    blocks: [{ index: 10, chainingOut: SHAMBLES.safeHash }],
    attackedBlocks: [],
  });
});

test('a range past the end says where the end is', () => {
  const run = sha1scope(['inspect', SHAMBLES.path, '--from', '11']);
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining('ends with block 10') });
});
