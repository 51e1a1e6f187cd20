/**
 * Compiles slices (see slices.ts) into straight-line code.
 *
 * The code keeps a mask of the living DVs for each family. A slice XORs two planes, moves the result
 * so that each DV's bit lines up with its place in that mask, and clears the DVs that failed. Each
 * value is computed once, however many slices use it.
 */
import { splitBy, sum } from '../bits.ts';
import { testsOf } from '../packing.ts';
import type { Assignment, Term } from '../terms.ts';
import { FAMILIES, FIRST_K, type Slice } from './slices.ts';

interface SliceAssignment extends Assignment {
  /** Its length in integer code, by which the search weighs prefixes. A negated operand is free. */
  readonly instructions: number;
  /** The slices that it completes. */
  readonly slices?: readonly Slice[];
}

/**
 * A variable with a bit for each schedule word.
 * If `passed`, a set bit means that the word's tests passed. Otherwise it means that one of them failed.
 */
interface Value {
  readonly name: string;
  readonly passed: boolean;
}

/**
 * How one block's planes are held in integers: see native/hash/templates/planes.h.
 * Neighbouring bits of a plane belong to neighbouring schedule words.
 */
export const INTEGER_PLANES = {
  /** The schedule word that bit 0 of a plane belongs to. */
  firstWord: 0,
  /** The plane of one bit position, of which only the given halves will be read. */
  plane: (bit: number, halves: readonly number[]): Term =>
    halves.map((half): Term => ['halfPlane', bit, half]).reduce((low, high) => ['or', low, high]),
  /** A plane whose bits have moved down, or up if `by` is negative. */
  moved: (name: string, by: number): Term => (by & 31 ? ['rotate', name, by & 31] : name),
};

/** The variable with each family's living DVs. Every second mask starts at bit 16, so two fit in a word. */
export const LIVING = FAMILIES.map(({ name }) => name.replace(/(I+)\(K,(\d)\)/, 'alive_$1_$2'));

/** Slices of one shape XOR the same two planes at the same distance, and share that result. */
const shapeOf = ({ aBit, bBit, gap }: Slice): string => `w${aBit}_w${bBit}_gap${gap}`;

/** For each bit position, a mask of the halves of its plane that the slices read. Half 1 holds words 48 to 63. */
function halvesRead(slices: readonly Slice[]): number[] {
  const read: number[] = [];
  for (const { a, b } of testsOf(slices.map(({ group }) => group))) {
    for (const [word, bit] of [a, b]) read[bit] = (read[bit] ?? 0) | (word % 32 < 16 ? 1 : 2);
  }
  return read;
}

/** A bundle is the slices of one family, offset and set of lanes. One move and mask serves them all. */
function bundlesOf(slices: readonly Slice[]) {
  // The most used shapes come first, so that bundles start with the same slices and can share those operations.
  const uses = new Map<Slice, number>();
  for (const alike of splitBy(slices, shapeOf)) for (const it of alike) uses.set(it, alike.length);
  const ordered = slices.toSorted(
    (one, other) =>
      uses.get(other)! - uses.get(one)! ||
      one.gap - other.gap ||
      one.bBit - other.bBit ||
      (one.name < other.name ? -1 : 1),
  );
  return splitBy(ordered, ({ family, offset, lanes }) => `${family} ${offset} ${lanes}`);
}

export const lengthOf = (program: readonly SliceAssignment[]): number =>
  sum(program, ({ instructions }) => instructions);

export function compileSlices(slices: readonly Slice[], planes = INTEGER_PLANES) {
  const program: SliceAssignment[] = [];
  const declare = (variable: string, term: Term, instructions: number): void =>
    void program.push({ variable, term, declares: true, instructions });

  // Each plane is gathered just before its first use.
  const unread = halvesRead(slices);
  const plane = (bit: number): string => {
    const halves = [0, 1].filter((half) => (unread[bit]! >> half) & 1);
    // x86's movemask gathers half a plane from the top bits of sixteen bytes, so any other bit is moved there first.
    const gathering = halves.length * (bit === 7 ? 1 : 2);
    // The high half is shifted up, and ORed with the low one.
    const joining = halves.includes(1) ? halves.length : 0;
    if (halves.length > 0) declare(`bit${bit}`, planes.plane(bit, halves), gathering + joining);
    unread[bit] = 0;
    return `bit${bit}`;
  };
  const known = new Map<string, string>();
  const shared = (variable: string, term: Term, instructions: number): string => {
    const key = String(term);
    if (!known.has(key)) {
      known.set(key, variable);
      declare(variable, term, instructions);
    }
    return known.get(key)!;
  };
  const difference = (slice: Slice): Value => {
    const term: Term = ['xor', plane(slice.aBit), planes.moved(plane(slice.bBit), slice.gap)];
    return { name: shared(shapeOf(slice), term, 2), passed: slice.xor === 1 };
  };
  const andAlso = (sofar: Value, slice: Slice): Value => {
    const values = [sofar, difference(slice)];
    const passed = values.some((value) => value.passed);
    const operands = values.map((it): Term => (it.passed === passed ? it.name : ['not', it.name]));
    const name = `${passed ? 'passed' : 'failed'}${known.size}`;
    return { name: shared(name, [passed ? 'and' : 'or', ...operands], 1), passed };
  };

  const bundles = bundlesOf(slices);
  for (const [index, family] of FAMILIES.entries()) {
    const variable = LIVING[index]!;
    const firstBit = 16 * (index % 2);
    declare(variable, ['mask', family.lanes << firstBit], 1);
    for (const bundle of bundles.filter(([slice]) => slice.family === family.name)) {
      const [first, ...others] = bundle;
      const { name, passed } = others.reduce(andAlso, difference(first));
      const moved = planes.moved(name, FIRST_K + first.offset - planes.firstWord - firstBit);
      const mask: Term = ['mask', first.lanes << firstBit];
      const masked = first.lanes !== family.lanes;
      const whole: Term = passed ? moved : ['not', moved];
      const partial: Term = passed ? ['or', moved, ['not', mask]] : ['not', ['and', moved, mask]];
      const term: Term = ['and', variable, masked ? partial : whole];
      const instructions = 1 + Number(moved !== name) + Number(masked);
      program.push({ variable, term, instructions, slices: bundle });
    }
  }
  return program;
}
