/** The data of an export's self-test. */
import { countBits, range } from '../bits.ts';
import { maskOf } from '../conditions.ts';
import { DVS } from '../vectors.ts';
import { witnessesOf } from '../witness-set.ts';
import { GENERATED_NOTE, hex } from './text.ts';

/** Half a block. */
const BYTES_PER_LINE = 32;

function byteLines(bytes: Uint8Array, margin: string): string[] {
  return range(bytes.length / BYTES_PER_LINE).map((line) => {
    const row = [...bytes.subarray(BYTES_PER_LINE * line, BYTES_PER_LINE * (line + 1))];
    return margin + row.map((byte) => `0x${byte.toString(16).padStart(2, '0')},`).join(' ');
  });
}

export function emitSamples(shambles: Uint8Array): string {
  const witnesses = DVS.map((dv) => witnessesOf(dv)[0]!);
  const masks = witnesses.map(maskOf);
  return [
    `/* ${GENERATED_NOTE} */`,
    '',
    `static const char *const DV_NAMES[] = {${DVS.map(({ name }) => `"${name}"`).join(', ')}};`,
    '',
    'static const uint8_t WITNESSES[][64] = {',
    ...witnesses.map(
      (block, dv) => `  {${byteLines(block, '   ').join('\n').trim()}}, /* ${DVS[dv]!.name} */`,
    ),
    '};',
    '',
    '/* The DVs that each witness keeps alive, and how many that is in all. */',
    `static const uint32_t WITNESS_MASKS[] = {${masks.map(hex).join(', ')}};`,
    `#define WITNESS_SURVIVORS ${masks.reduce((sum, mask) => sum + countBits(mask), 0)}`,
    '',
    '/* The first message of "SHA-1 is a Shambles" (Leurent and Peyrin, 2020). */',
    'static const uint8_t SHAMBLES[] = {',
    ...byteLines(shambles, '  '),
    '};',
    '',
  ].join('\n');
}
