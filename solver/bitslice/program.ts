/**
 * Compiles slices into straight-line integer code, and counts its instructions for the search.
 *
 * Bit t mod 32 of a plane belongs to schedule word t, for words 35 to 66, so a rotation moves a
 * plane along the schedule. Each value is computed once, however many slices use it.
 */
import { DVS } from '../vectors.ts';
import { FAMILIES, familyOf, FIRST_K, type Slice } from './slices.ts';

export interface Statement {
  readonly code: string;
  readonly instructions: number;
  readonly variable: string;
  /** The slices that this statement completes. */
  readonly slices?: readonly Slice[];
}

export interface Program {
  readonly statements: Statement[];
  /** Each family's variable. Its lanes start at bit 0 or, for every second family, at bit 16. */
  readonly families: string[];
}

/** A named mask over words, whose set bits mean that tests passed, or that one failed. */
interface Value {
  readonly name: string;
  readonly passed: boolean;
}

const wrap = (bit: number): number => bit & 31;
const rotated = (name: string, by: number): string =>
  wrap(by) ? `ROR(${name}, ${wrap(by)})` : name;
const shapeOf = ({ aBit, bBit, gap }: Slice): string => `w${aBit}_w${bBit}_gap${gap}`;

function laneMask(lanes: number, firstBit: number): string {
  return `0x${(lanes << firstBit).toString(16).padStart(8, '0')}u`;
}

const FAMILY_LANES = new Map<string, number>();
for (const dv of DVS) {
  FAMILY_LANES.set(familyOf(dv), (FAMILY_LANES.get(familyOf(dv)) ?? 0) | (1 << (dv.k - FIRST_K)));
}

/** A plane comes from two vectors of bytes, and a half that no slice looks at is left out. */
function planesOf(slices: readonly Slice[]): Map<number, Statement> {
  const halves = new Map<number, number>();
  for (const { tests } of slices) {
    for (const { a, b } of tests) {
      for (const [word, bit] of [a, b])
        halves.set(bit, (halves.get(bit) ?? 0) | (word & 16 ? 2 : 1));
    }
  }
  return new Map(
    [...halves].map(([bit, used]) => {
      const parts = [`low_half(&bytes, ${bit})`, `high_half(&bytes, ${bit})`];
      const wanted = parts.filter((_, half) => (used >> half) & 1);
      const perHalf = bit === 7 ? 1 : 2;
      const code = `uint32_t bit${bit} = ${wanted.join(' | ')};`;
      return [
        bit,
        {
          code,
          variable: `bit${bit}`,
          instructions: wanted.length * perHalf + (used >> 1) + wanted.length - 1,
        },
      ];
    }),
  );
}

/** Slices of one family, offset and set of lanes, which need only one rotation and mask. */
function bundlesOf(slices: readonly Slice[]): Slice[][] {
  const uses = new Map<string, number>();
  for (const slice of slices) uses.set(shapeOf(slice), (uses.get(shapeOf(slice)) ?? 0) + 1);
  // With the most used shapes first, bundles begin alike and can share their beginnings.
  const ordered = slices.toSorted(
    (one, other) =>
      uses.get(shapeOf(other))! - uses.get(shapeOf(one))! ||
      one.gap - other.gap ||
      one.bBit - other.bBit ||
      (one.name < other.name ? -1 : 1),
  );
  const bundles = new Map<string, Slice[]>();
  for (const slice of ordered) {
    const key = `${slice.family} ${slice.offset} ${slice.lanes}`;
    bundles.set(key, [...(bundles.get(key) ?? []), slice]);
  }
  return [...bundles.values()];
}

export function compileSlices(slices: readonly Slice[]): Program {
  const statements: Statement[] = [];
  const unread = planesOf(slices);
  const known = new Map<string, string>();
  const define = (expression: string, name: string, instructions: number): string => {
    if (!known.has(expression)) {
      known.set(expression, name);
      statements.push({ code: `uint32_t ${name} = ${expression};`, instructions, variable: name });
    }
    return known.get(expression)!;
  };
  const difference = (slice: Slice): Value => {
    for (const bit of [slice.aBit, slice.bBit]) {
      if (unread.has(bit)) statements.push(unread.get(bit)!);
      unread.delete(bit);
    }
    const expression = `bit${slice.aBit} ^ ${rotated(`bit${slice.bBit}`, slice.gap)}`;
    return { name: define(expression, shapeOf(slice), 2), passed: slice.xor === 1 };
  };
  const both = (one: Value, other: Value): Value => {
    const passed = one.passed || other.passed;
    const operands = [one, other].map((value) => (value.passed === passed ? '' : '~') + value.name);
    const name = `${passed ? 'passed' : 'failed'}${known.size}`;
    return { name: define(operands.join(passed ? ' & ' : ' | '), name, 1), passed };
  };

  const bundles = bundlesOf(slices);
  const families = FAMILIES.map((name, index) => {
    const own = bundles.filter(([slice]) => slice!.family === name);
    const allLanes = FAMILY_LANES.get(name)!;
    const firstBit = 16 * (index % 2);
    const variable = `alive_${name.replace('(K,', '_').replace(')', '')}`;
    statements.push({
      code: `uint32_t ${variable} = ${laneMask(allLanes, firstBit)};`,
      instructions: 1,
      variable,
    });
    for (const bundle of own) {
      const { offset, lanes } = bundle[0]!;
      const { name: value, passed } = bundle
        .slice(1)
        .reduce((sofar, slice) => both(sofar, difference(slice)), difference(bundle[0]!));
      const moved = rotated(value, FIRST_K + offset - firstBit);
      const mask = laneMask(lanes, firstBit);
      const partial = passed ? `${moved} | ~${mask}` : `~(${moved} & ${mask})`;
      statements.push({
        code: `${variable} &= ${lanes === allLanes ? `${passed ? '' : '~'}${moved}` : partial};`,
        instructions: 1 + Number(moved !== value) + Number(lanes !== allLanes),
        variable,
        slices: bundle,
      });
    }
    return variable;
  });
  return { statements, families };
}
