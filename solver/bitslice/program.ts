/**
 * Compiles slices (see slices.ts) into straight-line code, and counts its instructions for the search.
 *
 * The code keeps a mask of the living DVs for each family. A slice XORs two planes, moves the result
 * so that each DV's bit lines up with its place in that mask, and clears the DVs that failed. Each
 * value is computed once, however many slices use it.
 */
import type { Assignment, Term } from '../terms.ts';
import { DVS } from '../vectors.ts';
import { FAMILIES, familyOf, FIRST_K, type Slice } from './slices.ts';

export interface Statement extends Assignment {
  readonly instructions: number;
  /** The slices that this statement completes. */
  readonly slices?: readonly Slice[];
}

export interface Program {
  readonly statements: Statement[];
  /** Each family's mask of living DVs. Every second one starts at bit 16, so two fit in a word. */
  readonly families: string[];
}

/**
 * A variable with a bit for each schedule word.
 * If `passed`, a set bit means that the word's tests passed. Otherwise it means that one of them failed.
 */
interface Value {
  readonly name: string;
  readonly passed: boolean;
}

/** How planes are held. Neighbouring bits of one belong to neighbouring schedule words. */
export interface PlaneDialect {
  /** The schedule word that bit 0 of a plane belongs to. */
  readonly firstWord: number;
  /** The plane of one bit position. Only the given halves (see halfOf) will be read. */
  plane(bit: number, halves: readonly number[]): Term;
  /** A plane whose bits have moved down, or up if `by` is negative. */
  moved(name: string, by: number): Term;
}

/** One block's planes, in integers: see native/hash/templates/planes.h. */
export const INTEGER_PLANES: PlaneDialect = {
  firstWord: 0,
  plane: (bit, halves) =>
    halves.map((half): Term => ['halfPlane', bit, half]).reduce((low, high) => ['or', low, high]),
  moved: (name, by) => (by & 31 ? ['rotate', name, by & 31] : name),
};

/** Slices of one shape XOR the same two planes at the same distance, and share that result. */
const shapeOf = ({ aBit, bBit, gap }: Slice): string => `w${aBit}_w${bBit}_gap${gap}`;

/** For each family, a mask of the lanes that have a DV: not every K is in use. */
const FAMILY_LANES = new Map<string, number>();
for (const dv of DVS) {
  FAMILY_LANES.set(familyOf(dv), (FAMILY_LANES.get(familyOf(dv)) ?? 0) | (1 << (dv.k - FIRST_K)));
}

/** What each operation of the integer code is counted as. The search weighs plans by their sum. */
const COST = {
  /** x86's movemask gathers the top bits of sixteen bytes: half a plane. */
  gather: 1,
  /** A shift or a rotation. */
  move: 1,
  /** AND, OR or XOR, with or without a negated operand. */
  logic: 1,
  constant: 1,
};
/** The only bit of a byte that can be gathered without moving it first. */
const TOP_BIT = 7;

/** Which half of an integer plane holds a schedule word's bit: 1 for words 48 to 63, else 0. */
const halfOf = (word: number): number => (word % 32 < 16 ? 0 : 1);

/** For each bit position that the slices read, the statement that gathers just the halves they need. */
function planesOf(slices: readonly Slice[], dialect: PlaneDialect): Map<number, Statement> {
  const halvesRead = new Map<number, number>();
  for (const { tests } of slices) {
    for (const { a, b } of tests) {
      for (const [word, bit] of [a, b])
        halvesRead.set(bit, (halvesRead.get(bit) ?? 0) | (1 << halfOf(word)));
    }
  }
  return new Map(
    [...halvesRead].map(([bit, read]) => {
      const halves = [0, 1].filter((half) => (read >> half) & 1);
      const gathering = halves.length * (COST.gather + (bit === TOP_BIT ? 0 : COST.move));
      const joining = (halves.includes(1) ? COST.move : 0) + (halves.length - 1) * COST.logic;
      const assignment = { variable: `bit${bit}`, term: dialect.plane(bit, halves) };
      return [bit, { ...assignment, declares: true, instructions: gathering + joining }];
    }),
  );
}

/** A bundle is the slices of one family, offset and set of lanes. One move and mask serves them all. */
function bundlesOf(slices: readonly Slice[]): Slice[][] {
  const uses = new Map<string, number>();
  for (const slice of slices) uses.set(shapeOf(slice), (uses.get(shapeOf(slice)) ?? 0) + 1);
  // The most used shapes come first, so that bundles start with the same slices and can share those operations.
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

export function compileSlices(slices: readonly Slice[], dialect = INTEGER_PLANES): Program {
  const statements: Statement[] = [];
  const unread = planesOf(slices, dialect);
  const known = new Map<string, string>();
  const define = (term: Term, variable: string, instructions: number): string => {
    const key = String(term);
    if (!known.has(key)) {
      known.set(key, variable);
      statements.push({ variable, term, declares: true, instructions });
    }
    return known.get(key)!;
  };
  const difference = (slice: Slice): Value => {
    for (const bit of [slice.aBit, slice.bBit]) {
      if (unread.has(bit)) statements.push(unread.get(bit)!);
      unread.delete(bit);
    }
    const term: Term = ['xor', `bit${slice.aBit}`, dialect.moved(`bit${slice.bBit}`, slice.gap)];
    return {
      name: define(term, shapeOf(slice), COST.move + COST.logic),
      passed: slice.xor === 1,
    };
  };
  const both = (one: Value, other: Value): Value => {
    const passed = one.passed || other.passed;
    const operands = [one, other].map((value): Term =>
      value.passed === passed ? value.name : ['not', value.name],
    );
    const name = `${passed ? 'passed' : 'failed'}${known.size}`;
    return { name: define([passed ? 'and' : 'or', ...operands], name, COST.logic), passed };
  };

  const bundles = bundlesOf(slices);
  const families = FAMILIES.map((name, index) => {
    const own = bundles.filter(([slice]) => slice!.family === name);
    const allLanes = FAMILY_LANES.get(name)!;
    const firstBit = 16 * (index % 2);
    const variable = `alive_${name.replace('(K,', '_').replace(')', '')}`;
    const all: Term = ['mask', allLanes << firstBit];
    statements.push({ variable, term: all, declares: true, instructions: COST.constant });
    for (const bundle of own) {
      const { offset, lanes } = bundle[0]!;
      const { name: value, passed } = bundle
        .slice(1)
        .reduce((sofar, slice) => both(sofar, difference(slice)), difference(bundle[0]!));
      const moved = dialect.moved(value, FIRST_K + offset - dialect.firstWord - firstBit);
      const mask: Term = ['mask', lanes << firstBit];
      const whole: Term = passed ? moved : ['not', moved];
      const partial: Term = passed ? ['or', moved, ['not', mask]] : ['not', ['and', moved, mask]];
      statements.push({
        term: ['and', variable, lanes === allLanes ? whole : partial],
        instructions:
          COST.logic + (moved === value ? 0 : COST.move) + (lanes === allLanes ? 0 : COST.logic),
        variable,
        slices: bundle,
      });
    }
    return variable;
  });
  return { statements, families };
}
