/** Expands the table's chains into every test of two bits that a filter could make. */
import { CONDITION_TABLE } from './condition-table.ts';
import { scheduleOf } from './schedule.ts';
import { DVS } from './vectors.ts';

export type Bit = readonly [word: number, bit: number];

/** One bit of a chain. Entries are numbered across the whole table, and those of one chain are consecutive. */
export interface Entry {
  readonly id: number;
  readonly at: Bit;
  readonly complement: boolean;
}

export interface Chain {
  readonly dv: number;
  readonly entries: readonly Entry[];
}

/** What a test does for one DV: it ties two entries of one of its chains. */
export interface Link {
  readonly chain: Chain;
  readonly from: number;
  readonly to: number;
}

/** The test `a ^ b = xor`, with a before b. A block that fails it rules out the DVs in `mask`. */
export interface Test {
  readonly id: number;
  readonly a: Bit;
  readonly b: Bit;
  readonly xor: 0 | 1;
  readonly mask: number;
  readonly links: readonly Link[];
}

function parseChains(): Chain[] {
  let id = 0;
  const parseEntry = (text: string): Entry => {
    const [word = 0, bit = 0] = text.replace('~', '').split('.').map(Number);
    return { id: id++, at: [word, bit], complement: text.startsWith('~') };
  };
  return DVS.flatMap(({ name, index }) =>
    CONDITION_TABLE[name]!.split(' | ').map((chain) => ({
      dv: index,
      entries: chain.split(' ').map(parseEntry),
    })),
  );
}

export const CHAINS: readonly Chain[] = parseChains();

/** The DVs whose conditions a block meets, straight from the table. Every kernel must agree. */
export function maskOf(block: Uint8Array): number {
  const w = scheduleOf(block);
  const valueOf = ({ at, complement }: Entry): number =>
    ((w[at[0]]! >>> at[1]) & 1) ^ Number(complement);
  const broken = CHAINS.filter(({ entries }) =>
    entries.some((entry) => valueOf(entry) !== valueOf(entries[0]!)),
  );
  return ~broken.reduce((mask, { dv }) => mask | (1 << dv), 0) >>> 0;
}

/** A test in the table's notation, such as "36.4=~38.4". */
export function testName({ a, b, xor }: Pick<Test, 'a' | 'b' | 'xor'>): string {
  return `${a.join('.')}=${xor ? '~' : ''}${b.join('.')}`;
}

function collectTests(): Map<string, Test> {
  const tests = new Map<string, Test>();
  for (const chain of CHAINS) {
    for (const from of chain.entries) {
      for (const to of chain.entries.filter(({ id }) => id > from.id)) {
        const pair = {
          a: from.at,
          b: to.at,
          xor: from.complement === to.complement ? 0 : 1,
        } as const;
        const known = tests.get(testName(pair));
        tests.set(testName(pair), {
          id: known?.id ?? tests.size,
          ...pair,
          mask: ((known?.mask ?? 0) | (1 << chain.dv)) >>> 0,
          links: [...(known?.links ?? []), { chain, from: from.id, to: to.id }],
        });
      }
    }
  }
  return tests;
}

export const TESTS_BY_NAME: ReadonlyMap<string, Test> = collectTests();
export const TESTS: readonly Test[] = [...TESTS_BY_NAME.values()];

/** A copy of the test that counts only for the DVs in `mask`. */
export function onlyFor(test: Test, mask: number): Test {
  return { ...test, mask, links: test.links.filter(({ chain }) => (mask >>> chain.dv) & 1) };
}

/** How many conditions each DV has. */
export const FULL_RANKS: Readonly<Record<string, number>> = Object.fromEntries(
  DVS.map(({ name, index }) => [
    name,
    CHAINS.reduce((sum, { dv, entries }) => sum + (dv === index ? entries.length - 1 : 0), 0),
  ]),
);
