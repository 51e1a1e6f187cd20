/**
 * SSE2 and AVX2. Each lane brings bit a of its first word to where bit b of its second is, XORs
 * the two, and turns that bit into a mask. One shift does the first part if all lanes move their
 * bit equally far. If not, a compare spreads the bit over the lane: per-lane shifts are slow on AMD.
 */
import { type Group, loadsOf } from '../packing.ts';
import { bitConstant, type Dialect, hex, laneConstant, shared } from './c-text.ts';

function statements(group: Group): string[] {
  const [mm, si] = group.length === 8 ? ['_mm256', 'si256'] : ['_mm', 'si128'];
  const [first, second] = loadsOf(group).map((word) => `words${group.length}(slot, ${word})`);
  const distance = shared(group, ({ a, b }) => a[1] - b[1]);
  const aBits = laneConstant(group, ({ a }) => bitConstant(a[1]));
  const bBits = laneConstant(group, ({ b }) => bitConstant(b[1]));

  let moved = `${mm}_cmpeq_epi32(${mm}_and_${si}(${first}, ${aBits}), ${mm}_setzero_${si}())`;
  if (distance === 0) moved = first!;
  else if (distance !== undefined) {
    moved = `${mm}_${distance > 0 ? 'srli' : 'slli'}_epi32(${first}, ${Math.abs(distance)})`;
  }

  // The compare gives the complement of the bit.
  const passing = ({ xor }: { xor: number }): number => xor ^ (distance === undefined ? 1 : 0);
  const allPassing = shared(group, passing);
  const expected =
    allPassing === undefined
      ? laneConstant(group, (test) => (passing(test) ? '0' : bitConstant(test.b[1])))
      : `${mm}_setzero_${si}()`;
  const select = allPassing === 0 ? 'andnot' : 'and';
  const dvs = laneConstant(group, ({ mask }) => hex(mask));
  return [
    `x = ${moved};`,
    `x = ${mm}_and_${si}(${mm}_xor_${si}(x, ${second}), ${bBits});`,
    `x = ${mm}_cmpeq_epi32(x, ${expected});`,
    `dead = ${mm}_or_${si}(dead, ${mm}_${select}_${si}(x, ${dvs}));`,
  ];
}

export const sse2: Dialect = {
  accumulator: '__m128i dead = _mm_setzero_si128();',
  temporaries: '__m128i x;',
  register: 'VECTOR_REGISTER',
  pieces: (group) => [statements(group)],
  deadMask: 'or_lanes4(dead)',
};

export const avx2: Dialect = {
  ...sse2,
  accumulator: '__m256i dead = _mm256_setzero_si256();',
  temporaries: '__m256i x;',
  deadMask: 'or_lanes8(dead)',
};

/** SHA-NI must not meet 256-bit code, so between its rounds a group runs as two VEX halves. */
export const avx2InHalves: Dialect = {
  ...sse2,
  pieces: (group) =>
    [group.slice(0, 4), group.slice(4)].filter((half) => half.some(Boolean)).map(statements),
};
