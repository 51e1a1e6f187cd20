/** Expands the table's chains into every test of two bits that a filter could make. */
import { splitBy, sum } from './bits.ts';
import { CONDITION_TABLE } from './condition-table.ts';
import { scheduleOf } from './schedule.ts';
import { DVS } from './vectors.ts';

export type Bit = readonly [word: number, bit: number];

/** The equation `a ^ b = xor` between two bits of the schedule. */
export interface Equation {
  readonly a: Bit;
  readonly b: Bit;
  readonly xor: 0 | 1;
}

/** What a test does for one DV: it ties two entries of one of its chains. Entries are given by their numbers in ENTRIES. */
export interface Link {
  readonly dv: number;
  readonly chain: readonly number[];
  readonly from: number;
  readonly to: number;
}

/** A condition, with all the DVs that share it: a block that fails it rules out those in `mask`. Its bit a comes before b. */
export interface Test extends Equation {
  readonly id: number;
  readonly mask: number;
  readonly links: readonly Link[];
}

/** Every entry of the table, such as "~40.29". Its number is its place in this list. */
export const ENTRIES = DVS.flatMap(({ name, index: dv }) =>
  CONDITION_TABLE[name]!.split(' | ').flatMap((chain) =>
    chain.split(' ').map((text) => ({ dv, chain, text })),
  ),
).map((entry, id) => {
  const [word = 0, bit = 0] = entry.text.replace('~', '').split('.').map(Number);
  return { ...entry, id, at: [word, bit] as const, complement: entry.text[0] === '~' };
});

/** Any two entries of a chain give an equation. */
const PAIRS = splitBy(ENTRIES, ({ dv, chain }) => `${dv} ${chain}`).flatMap((entries) => {
  const chain = entries.map(({ id }) => id);
  return entries.flatMap((from, at) =>
    entries.slice(at + 1).map((to): Equation & Link => {
      const xor = from.complement === to.complement ? 0 : 1;
      return { a: from.at, b: to.at, xor, dv: from.dv, chain, from: from.id, to: to.id };
    }),
  );
});

/** An equation in the table's notation, such as "36.4=~38.4". */
export function testName({ a, b, xor }: Equation): string {
  return `${a.join('.')}=${xor ? '~' : ''}${b.join('.')}`;
}

export function formatCondition({ a, b, xor }: Equation): string {
  return `W${a[0]}[${a[1]}] ^ W${b[0]}[${b[1]}] = ${xor}`;
}

/** Every test that a plan can choose from. DVs share equations, so one test can serve several. */
export const TESTS: readonly Test[] = splitBy(PAIRS, testName).map((links, id) => {
  const [{ a, b, xor }] = links;
  return { id, a, b, xor, mask: sum(links, ({ dv }) => 2 ** dv), links };
});

export const TESTS_BY_NAME = new Map(TESTS.map((test) => [testName(test), test]));

/** A copy of the test that counts only for the DVs in `mask`. */
export function onlyFor(test: Test, mask: number): Test {
  return { ...test, mask, links: test.links.filter(({ dv }) => (mask >>> dv) & 1) };
}

/** The DVs whose conditions a block meets. Every kernel must agree. */
export function maskOf(block: Uint8Array): number {
  const w = scheduleOf(block);
  const valueOf = (at: Bit): number => (w[at[0]]! >>> at[1]) & 1;
  const failed = TESTS.filter(({ a, b, xor }) => (valueOf(a) ^ valueOf(b)) !== xor);
  return ~failed.reduce((dead, { mask }) => dead | mask, 0) >>> 0;
}
