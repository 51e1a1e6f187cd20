/**
 * Witnesses: blocks that keep chosen DVs alive through the whole check, without being attacks.
 *
 * Every condition is a linear equation in the 512 bits of the block, so a witness is a solution of
 * a small linear system over GF(2), with random values for the bits that are left free.
 */
import { countBits, range } from './bits.ts';
import { type Equation, TESTS } from './conditions.ts';
import { testsByDv } from './coverage.ts';
import { type Random, seededRandom, shuffled } from './random.ts';
import { messageBitsOf } from './schedule.ts';
import { dvNamed, DVS } from './vectors.ts';

/** An equation of a system in echelon form: the XOR of these bits of the block is `value`. No later row has its `leading` bit. */
interface Row {
  readonly bits: Uint32Array;
  readonly value: number;
  readonly leading: { readonly word: number; readonly mask: number };
}

/** Each DV's conditions, with none implied by the others. */
const CONDITIONS: readonly (readonly Equation[])[] = testsByDv(TESTS);

/** The system with more equations, or undefined if they contradict it. */
function extend(system: readonly Row[], equations: readonly Equation[]): Row[] | undefined {
  const rows = [...system];
  for (const { a, b, xor } of equations) {
    const other = messageBitsOf(...b);
    const bits = messageBitsOf(...a).map((word, t) => word ^ other[t]!);
    let value: number = xor;
    for (const row of rows) {
      if ((bits[row.leading.word]! & row.leading.mask) === 0) continue;
      for (let t = 0; t < 16; t++) bits[t]! ^= row.bits[t]!;
      value ^= row.value;
    }
    const word = bits.findIndex((mask) => mask !== 0);
    if (word >= 0) rows.push({ bits, value, leading: { word, mask: bits[word]! & -bits[word]! } });
    else if (value !== 0) return undefined;
  }
  return rows;
}

function solve(system: readonly Row[], random: Random): Uint8Array {
  const words = new Uint32Array(16).map(random);
  for (let at = system.length - 1; at >= 0; at--) {
    const { bits, value, leading } = system[at]!;
    let sum = 0;
    for (let t = 0; t < 16; t++) sum ^= words[t]! & bits[t]!;
    if (countBits(sum) % 2 !== value) words[leading.word]! ^= leading.mask;
  }
  const block = new DataView(new ArrayBuffer(64));
  words.forEach((word, t) => block.setUint32(4 * t, word));
  return new Uint8Array(block.buffer);
}

function solveAll(equations: readonly Equation[], seed: number): Uint8Array {
  const system = extend([], equations);
  if (!system) throw new RangeError('no block keeps all of these disturbance vectors alive');
  return solve(system, seededRandom(seed));
}

export function witnessBlock(dvs: readonly string[], seed: number): Uint8Array {
  const conditions = dvs.flatMap((name) => CONDITIONS[dvNamed(name).index]!);
  return solveAll(conditions, seed);
}

/** One block for each condition of a DV, which fails that condition and meets the others. */
export function nearMisses(dv: string, seed: number, conditions = CONDITIONS[dvNamed(dv).index]!) {
  return conditions.map((missed, at) =>
    solveAll(conditions.with(at, { ...missed, xor: missed.xor ? 0 : 1 }), seed + at),
  );
}

const CROWD_ATTEMPTS = 96;

/** The conditions of the largest sets of DVs with this b that can survive in one block, as a random greedy search finds them. */
function largestSets(b: number, random: Random): Equation[][] {
  const dvs = DVS.filter(({ bit }) => bit === b);
  const sets = range(CROWD_ATTEMPTS).map(() => {
    let system: readonly Row[] = [];
    return shuffled(dvs, random).filter(({ index }) => {
      const extended = extend(system, CONDITIONS[index]!);
      system = extended ?? system;
      return extended !== undefined;
    });
  });
  const largest = Math.max(...sets.map(({ length }) => length));
  return sets
    .filter(({ length }) => length === largest)
    .map((set) => set.flatMap(({ index }) => CONDITIONS[index]!));
}

/** The worst input known: distinct blocks, in each of which as many DVs survive as that search can find. */
export function crowdedBlocks(count: number, seed: number): Uint8Array {
  const random = seededRandom(seed);
  // DVs with b = 0 never contradict those with b = 2, so each kind is searched apart.
  const [first, second] = [largestSets(0, random), largestSets(2, random)];
  const crowds = first.map((set, at) => extend([], [...set, ...second[at % second.length]!])!);
  const blocks = new Uint8Array(count * 64);
  for (let at = 0; at < count; at++) {
    blocks.set(solve(crowds[random() % crowds.length]!, random), at * 64);
  }
  return blocks;
}
