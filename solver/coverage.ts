import { ENTRIES, type Test, TESTS } from './conditions.ts';
import { DVS } from './vectors.ts';

const UNTIED = Uint16Array.from(ENTRIES.keys());

/**
 * What a set of tests has established for each DV.
 *
 * A test counts for a DV only if it ties two parts of a chain that were not tied yet; otherwise
 * earlier tests imply it. The number of tests that count is the DV's rank, and each halves its chance of
 * surviving a random block.
 */
export class Coverage {
  /** Entries that are tied together have the same label. */
  readonly #labels = UNTIED.slice();
  readonly #survival = new Float64Array(DVS.length).fill(1);

  constructor(tests: Iterable<Test> = []) {
    for (const test of tests) this.add(test);
  }

  copyFrom(other: Coverage): void {
    this.#labels.set(other.#labels);
    this.#survival.set(other.#survival);
  }

  /** By how much a test would lower the expected number of survivors. */
  gain(test: Test): number {
    let gain = 0;
    for (const { dv, from, to } of test.links) {
      if (this.#labels[from] !== this.#labels[to]) gain += this.#survival[dv]! / 2;
    }
    return gain;
  }

  /** Adds a test, and gives the mask of the DVs for which it counted. */
  add(test: Test): number {
    let mask = 0;
    for (const { dv, chain, from, to } of test.links) {
      const [kept, replaced] = [this.#labels[from]!, this.#labels[to]!];
      if (kept === replaced) continue;
      for (const id of chain) if (this.#labels[id] === replaced) this.#labels[id] = kept;
      this.#survival[dv]! /= 2;
      mask |= 1 << dv;
    }
    return mask >>> 0;
  }

  /** Each DV's rank, by its name. */
  get ranks(): Record<string, number> {
    const rankOf = (dv: number): number => 31 - Math.clz32(1 / this.#survival[dv]!);
    return Object.fromEntries(DVS.map(({ name, index }) => [name, rankOf(index)]));
  }

  get expectedSurvivors(): number {
    return this.#survival.reduce((sum, chance) => sum + chance, 0);
  }

  /** The expected survivors that the tail would remove. Zero once a prefix is complete. */
  get excess(): number {
    return this.expectedSurvivors - COMPLETE.expectedSurvivors;
  }
}

const COMPLETE = new Coverage(TESTS);

/** How many conditions each DV has. */
export const FULL_RANKS: Readonly<Record<string, number>> = COMPLETE.ranks;

/** For each DV, those of the tests that count for it, taken in order. */
export function testsByDv(tests: readonly Test[]): Test[][] {
  const coverage = new Coverage();
  const byDv = DVS.map((): Test[] => []);
  for (const test of tests) {
    for (let mask = coverage.add(test); mask !== 0; mask &= mask - 1) {
      byDv[31 - Math.clz32(mask & -mask)]!.push(test);
    }
  }
  return byDv;
}
