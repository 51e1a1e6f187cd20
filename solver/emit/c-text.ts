/** Small pieces of C that the emitters share. */
import type { Test } from '../conditions.ts';
import type { Group } from '../packing.ts';

export const GENERATED_NOTE = 'Emitted by the sha1scope solver (solver/emit). Do not edit.';

/** The SHA instructions run four steps a round. */
export const ROUNDS = 20;

export function hex(word: number): string {
  return word === 0 ? '0' : `0x${(word >>> 0).toString(16).padStart(8, '0')}`;
}

export function indent(line: string): string {
  return line === '' ? line : `  ${line}`;
}

/** A line of a filter's body, with the groups that it belongs to. */
export interface Line {
  readonly text: string;
  readonly groups?: readonly number[];
}

/** A vector constant with one value for each lane's test, and zero in the empty lanes. */
export function laneConstant(group: Group, value: (test: Test) => string): string {
  return `LANES${group.length}(${group.map((test) => (test ? value(test) : '0')).join(', ')})`;
}

export function bitConstant(bit: number): string {
  return `1 << ${bit}`;
}

/** The value that all tests of a group have in common, if they do. */
export function shared<Value>(group: Group, value: (test: Test) => Value): Value | undefined {
  const values = new Set(group.flatMap((test) => (test ? [value(test)] : [])));
  return values.size === 1 ? [...values][0] : undefined;
}

/** How one ISA writes a filter. It gathers the DVs that are ruled out in a variable `dead`. */
export interface Dialect {
  /** The declarations of `dead`, and of what the groups use. */
  readonly accumulator: string;
  readonly temporaries?: string;
  /** The asm constraint for `dead`. */
  readonly register: 'SCALAR_REGISTER' | 'VECTOR_REGISTER';
  /** A group's statements, in pieces between which a round of SHA-1 may run. */
  pieces(group: Group): string[][];
  /** The mask of the DVs that are ruled out. */
  readonly deadMask: string;
}
