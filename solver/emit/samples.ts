/** The data of a C export's self-test. */
import { countBits, splitBy, sum } from '../bits.ts';
import { maskOf } from '../conditions.ts';
import { DVS } from '../vectors.ts';
import { witnessesOf } from '../witness-set.ts';
import { asFile, GENERATED_NOTE, hex, source } from './text.ts';

/** Each line holds half a block. */
function byteLines(bytes: Uint8Array): string[] {
  const texts = Array.from(bytes, (byte) => `0x${byte.toString(16).padStart(2, '0')},`);
  return splitBy(texts, (_, at) => at >> 5).map((line) => line.join(' '));
}

export function emitSamples(shambles: Uint8Array): string {
  const witnesses = DVS.map((dv) => witnessesOf(dv)[0]!);
  const masks = witnesses.map(maskOf);
  return asFile(source`
    /* ${GENERATED_NOTE} */

    static const char *const DV_NAMES[] = {${DVS.map(({ name }) => `"${name}"`)}};

    static const uint8_t WITNESSES[][64] = {
      ${witnesses.map((block, dv) => `{${byteLines(block).join('\n ')}}, /* ${DVS[dv]!.name} */`)}
    };

    /* The DVs that each witness keeps alive, and how many that is in all. */
    static const uint32_t WITNESS_MASKS[] = {${masks.map(hex)}};
    #define WITNESS_SURVIVORS ${sum(masks, countBits)}

    /* The first message of "SHA-1 is a Shambles" (Leurent and Peyrin, 2020). */
    static const uint8_t SHAMBLES[] = {
      ${byteLines(shambles)}
    };`);
}
