/** Test data for any detector: witnesses, near misses and a planted attack for each DV. */
import { range } from './bits.ts';
import { formatCondition, maskOf, type Test, TESTS } from './conditions.ts';
import { testsByDv } from './coverage.ts';
import { hexDigits } from './emit/text.ts';
import { seededRandom } from './random.ts';
import { hexOf, recompress } from './recompression.ts';
import { type DisturbanceVector, DVS } from './vectors.ts';
import { nearMisses, witnessBlock } from './witness.ts';

const WITNESSES_OF_A_DV = 4;

/** A block, and the mask of all DVs whose conditions it meets. Both are in hex. */
const masked = (block: Uint8Array) => ({ block: hexOf(block), mask: hexDigits(maskOf(block)) });

export function witnessesOf({ name, index }: DisturbanceVector): Uint8Array[] {
  return range(WITNESSES_OF_A_DV).map((n) => witnessBlock([name], index + n * DVS.length));
}

/**
 * For each DV, a block for each of its conditions that fails only that one. The same conditions can
 * be written as other pairs of bits, and `tests` says which pairs a detector uses.
 */
export function nearMissesOf(tests: readonly Test[] = TESTS) {
  return testsByDv(tests).map((conditions, dv) =>
    nearMisses(DVS[dv]!.name, 0, conditions).map((block, at) => ({
      fails: formatCondition(conditions[at]!),
      ...masked(block),
    })),
  );
}

/** A planted attack: a witness and its partner. A detector that is given the partner's output as the block's must flag it. */
function planted(block: string, dv: DisturbanceVector) {
  const chainingIn = range(5).map(seededRandom(dv.index)).map(hexDigits).join('');
  const { chainingOut, partner } = recompress({ data: block, chainingIn }, dv);
  return { block, chainingIn, chainingOut, partner };
}

export function witnessSet() {
  const misses = nearMissesOf();
  const dvs = DVS.map((dv) => {
    const witnesses = witnessesOf(dv).map(masked);
    return {
      name: dv.name,
      bit: dv.index,
      witnesses,
      nearMisses: misses[dv.index]!,
      planted: witnesses.map(({ block }) => planted(block, dv)),
    };
  });
  return { format: 'sha1scope-witnesses', version: 1, dvs };
}
