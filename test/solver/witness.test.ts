import { expect, test } from 'vitest';
import { countBits } from '../../solver/bits.ts';
import { maskOf } from '../../solver/conditions.ts';
import { crowdedBlocks, dvNames, DVS, FULL_RANKS, witnessBlock } from '../../solver/index.ts';
import { nearMisses } from '../../solver/witness.ts';
import { blocksOf } from '../native/core/fixtures.ts';

test.each(DVS)(
  'a witness keeps $name alive, and a miss of any one condition does not',
  ({ name }) => {
    for (const seed of [0, 1, 2])
      expect(dvNames(maskOf(witnessBlock([name], seed)))).toContain(name);
    const misses = nearMisses(name, 0);
    expect(misses).toHaveLength(FULL_RANKS[name]);
    expect(misses.flatMap((block) => dvNames(maskOf(block)))).not.toContain(name);
  },
);

test('a witness depends on its seed alone', () => {
  expect(witnessBlock(['II(52,0)'], 5)).toEqual(witnessBlock(['II(52,0)'], 5));
  expect(witnessBlock(['II(52,0)'], 5)).not.toEqual(witnessBlock(['II(52,0)'], 6));
});

test('an unknown DV, or a set that contradicts itself, is refused', () => {
  expect(() => witnessBlock(['III(1,1)'], 0)).toThrow(/not a disturbance vector/);
  expect(() => witnessBlock(dvNames(0xffffffff), 0)).toThrow(/no block keeps all/);
});

test('crowded blocks are all different, and each keeps at least 12 DVs alive', () => {
  const blocks = blocksOf(Buffer.from(crowdedBlocks(200, 1)));
  expect(new Set(blocks.map((block) => block.toString('hex'))).size).toBe(200);
  expect(Math.min(...blocks.map((block) => countBits(maskOf(block))))).toBeGreaterThanOrEqual(12);
});
