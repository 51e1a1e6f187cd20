/**
 * The probability that some DV survives a set of tests on a random block.
 *
 * DVs share tests, so they tend to survive together, and 1 - Π(1 - 2^-rank) overstates it. This is
 * inclusion-exclusion instead: a set of DVs survives together with probability 2^-(the rank of all
 * their tests), or never if their tests contradict each other.
 */
import type { Bit, Test } from './conditions.ts';
import { testsByDv } from './coverage.ts';
import { STEPS } from './schedule.ts';
import { DVS } from './vectors.ts';

const CONTRADICTION = -1;

/** Equations `a ^ b = xor` between schedule bits: a union-find with parities that can undo. */
class Equations {
  /** Twice the parent's number, plus the XOR with the parent. Zero for a root. */
  readonly #parents = new Uint16Array(STEPS * 32);
  readonly #attached: number[] = [];

  get rank(): number {
    return this.#attached.length;
  }

  /** Twice the root's number, plus the XOR with the root. */
  #find(at: Bit): number {
    let found = (at[0] * 32 + at[1]) * 2;
    for (let up; (up = this.#parents[found >> 1]!) !== 0;) found = up ^ (found & 1);
    return found;
  }

  /** Assumes that the tests hold, and gives the rank that this adds. */
  assume(tests: readonly Test[]): number {
    const before = this.rank;
    for (const { a, b, xor } of tests) {
      const left = this.#find(a);
      const right = this.#find(b) ^ xor;
      if ((left ^ right) === 1) return CONTRADICTION;
      if (left === right) continue;
      this.#parents[right >> 1] = left ^ (right & 1);
      this.#attached.push(right >> 1);
    }
    return this.rank - before;
  }

  undoTo(rank: number): void {
    while (this.rank > rank) this.#parents[this.#attached.pop()!] = 0;
  }
}

/** The chance that none of the DVs passes its tests, given what is assumed already. */
function noneSurvives(dvs: readonly Test[][], assumed: Equations, depth: number): number {
  const { rank } = assumed;
  const possible: Test[][] = [];
  let ifIndependent = 1;
  for (const tests of dvs) {
    const added = assumed.assume(tests);
    assumed.undoTo(rank);
    if (added === 0) return 0;
    if (added === CONTRADICTION) continue;
    possible.push(tests);
    ifIndependent *= 1 - 1 / (1 << added);
  }
  if (rank >= depth) return ifIndependent;

  // Take away, for each DV, the chance that it is the last in the list to survive.
  let chance = 1;
  for (let tests; (tests = possible.shift());) {
    const added = assumed.assume(tests);
    chance -= noneSurvives(possible, assumed, depth) / (1 << added);
    assumed.undoTo(rank);
  }
  return chance;
}

/**
 * Sets of DVs that survive together less often than 2^-depth count as independent of the rest.
 * The default is right to about ten decimals.
 */
export function tailEntry(tests: readonly Test[], depth = 48): number {
  const byDv = testsByDv(tests);
  // The tests of DVs with b = 0 are independent of those with b = 2, so inclusion-exclusion runs on each set apart.
  const [first = 0, second = 0] = [0, 2].map((bit) => {
    const family = byDv.filter((_, dv) => DVS[dv]!.bit === bit);
    family.sort((one, other) => other.length - one.length);
    return noneSurvives(family, new Equations(), depth);
  });
  return 1 - first * second;
}
