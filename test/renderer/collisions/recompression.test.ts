import { expect, test } from 'vitest';
import { compiledKernels } from '../../../engine/kernels.ts';
import { Hasher } from '../../../native/hasher.ts';
import { checkConditions } from '../../../renderer/collisions/conditions.ts';
import { lastLocalCollision, recompress } from '../../../solver/recompression.ts';
import { range, rotateLeft } from '../../../solver/bits.ts';
import { DVS, FULL_RANKS, shippedPlan, witnessBlock } from '../../../solver/index.ts';
import { dvNamed } from '../../../solver/vectors.ts';
import { nearMisses } from '../../../solver/witness.ts';
import { KNOWN_COLLISIONS } from '../../engine/known-answers.ts';
import { bitsApart, compress, detect, IV, padded, partnerOf } from './oracle.ts';

const [SHATTERED_1, SHATTERED_2, SHAMBLES_1, SHAMBLES_2] = KNOWN_COLLISIONS;

function expectedOf(own, partner) {
  return {
    differences: range(81).map((t) =>
      own.state(t).map((word, i) => (word ^ partner.state(t)[i]) >>> 0),
    ),
    inputBits: bitsApart(own.input, partner.input),
    outputBits: bitsApart(own.output, partner.output),
  };
}

test("the oracle's last output is the published digest", () => {
  expect(detect(padded(SHAMBLES_1.bytes), false).at(-1).output).toBe(SHAMBLES_1.sha1);
});

test.each([
  ['SHAttered', SHATTERED_1, SHATTERED_2, [3, 4]],
  ['Shambles', SHAMBLES_1, SHAMBLES_2, range(9, 1)],
])('one file of %s gives the real difference from the other, at every step', (_, a, b, indexes) => {
  const [own, other] = [a, b].map(({ bytes }) => detect(padded(bytes).slice(0, 10), false));
  for (const index of indexes) {
    const data = a.bytes.toString('hex', 64 * index, 64 * index + 64);
    const found = recompress({ data, chainingIn: own[index].input }, dvNamed('II(52,0)'));
    expect(found).toMatchObject({ ...expectedOf(own[index], other[index]), equal: [61, 67] });
  }
});

test.each(DVS)('the 80 steps of a witness for $name are the oracle’s', (dv) => {
  const block = Buffer.from(witnessBlock([dv.name], 3));
  const own = compress(block, IV);
  const found = recompress({ data: block.toString('hex'), chainingIn: IV }, dv);
  expect(found).toMatchObject(expectedOf(own, partnerOf(own, dv.name)));

  // The drawn vector is the one that the message difference follows from.
  const d = dv.disturbance;
  expect(Array.from(dv.difference).slice(5)).toEqual(
    range(75, 5).map(
      (t) =>
        (d[t] ^
          rotateLeft(d[t - 1], 5) ^
          d[t - 2] ^
          rotateLeft(d[t - 3] ^ d[t - 4] ^ d[t - 5], 30)) >>>
        0,
    ),
  );
  const moves = lastLocalCollision(found);
  expect(d[moves[0].step]).toBe(2 ** moves[0].bit);
  expect(moves.at(-1).step + 1).toBe(found.equal[0]);
});

test('conditions are marked as the kernel finds them, and are in the group that they name', () => {
  const { id, isa, budget } = compiledKernels().find((kernel) => kernel.default);
  const { groups } = shippedPlan(isa, budget);
  const hasher = Hasher.start(id);
  for (const dv of DVS) {
    for (const block of [witnessBlock([dv.name], 1), ...nearMisses(dv.name, 1).slice(0, 3)]) {
      const { conditions } = checkConditions(Buffer.from(block).toString('hex'), dv, id);
      const { prefixMask, partners } = hasher.inspect(block);
      const prefix = conditions.filter(({ group }) => group !== undefined);
      expect(conditions).toHaveLength(FULL_RANKS[dv.name]);
      expect(prefix.every(({ held }) => held)).toBe(Boolean((prefixMask >>> dv.index) & 1));
      expect(conditions.every(({ held }) => held)).toBe(
        partners.some((each) => each.dv === dv.index),
      );
      for (const { a, b, xor, group } of prefix) {
        expect(groups[group]).toContainEqual(expect.objectContaining({ a, b, xor }));
      }
    }
  }
});
