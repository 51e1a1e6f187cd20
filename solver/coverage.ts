import { CHAINS, type Link, type Test, TESTS } from './conditions.ts';
import { DVS } from './vectors.ts';

const UNTIED = Uint16Array.from(CHAINS.flatMap(({ entries }) => entries.map(({ id }) => id)));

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

  needs({ from, to }: Link): boolean {
    return this.#labels[from] !== this.#labels[to];
  }

  /** By how much a test would lower the expected number of survivors. */
  gain(test: Test): number {
    let gain = 0;
    for (const link of test.links) if (this.needs(link)) gain += this.#survival[link.chain.dv]! / 2;
    return gain;
  }

  /** Adds a test, and gives the mask of the DVs for which it counted. */
  add(test: Test): number {
    let mask = 0;
    for (const link of test.links) {
      if (!this.needs(link)) continue;
      const [kept, replaced] = [this.#labels[link.from]!, this.#labels[link.to]!];
      for (const { id } of link.chain.entries) {
        if (this.#labels[id] === replaced) this.#labels[id] = kept;
      }
      this.#survival[link.chain.dv]! /= 2;
      mask |= 1 << link.chain.dv;
    }
    return mask >>> 0;
  }

  rank(dv: number): number {
    return 31 - Math.clz32(1 / this.#survival[dv]!);
  }

  get expectedSurvivors(): number {
    return this.#survival.reduce((sum, chance) => sum + chance, 0);
  }
}

/** The expected number of DVs that survive every condition. */
export const FEWEST_SURVIVORS: number = new Coverage(TESTS).expectedSurvivors;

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
