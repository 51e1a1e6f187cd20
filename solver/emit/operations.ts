/**
 * What one group does on each ISA, in any language. A group reads the schedule, and adds the DVs
 * that it rules out to the variable `dead`. Bit-sliced groups are in bitslice/program.ts.
 */
import type { Test } from '../conditions.ts';
import { type Group, loadsOf } from '../packing.ts';
import { type Assignment, shifted, type Term } from '../terms.ts';

type Operations = (group: Group) => Assignment[];

const NOTHING: Term = ['mask', 0];

const ruleOut = (dvs: Term): Assignment => ({ variable: 'dead', term: ['or', 'dead', dvs] });

/** A constant with one value for each lane's test, and zero in the empty lanes. */
function lanes(group: Group, value: (test: Test) => Term): Term {
  return ['lanes', ...group.map((test) => (test ? value(test) : NOTHING))];
}

/** The value that all tests of a group have in common, if they do. */
function shared(group: Group, value: (test: Test) => number): number | undefined {
  const values = new Set(group.flatMap((test) => (test ? [value(test)] : [])));
  return values.size === 1 ? [...values][0] : undefined;
}

/** The operands that every vector ISA builds a group from. `distance` is how far each lane's bit a is above its bit b, if that is the same in all. */
function partsOf(group: Group) {
  const [first, second] = loadsOf(group);
  return {
    first: ['words', first],
    second: ['words', second],
    aBits: lanes(group, ({ a }) => ['bit', a[1]]),
    bBits: lanes(group, ({ b }) => ['bit', b[1]]),
    dvs: lanes(group, ({ mask }) => ['mask', mask]),
    distance: shared(group, ({ a, b }) => a[1] - b[1]),
  } as const;
}

/** Scalar code makes one test a group. It tracks `alive` DVs beside `dead` ones, so that no test needs a negation. */
const scalar: Operations = ([test]) => {
  const { a, b, xor, mask } = test!;
  const differ: Term = ['differ', ...a, ...b];
  const kept: Term = ['and', 'alive', ['or', differ, ['not', ['mask', mask]]]];
  return [xor ? { variable: 'alive', term: kept } : ruleOut(['and', differ, ['mask', mask]])];
};

/**
 * SSE2 and AVX2. Each lane brings bit a of its first word to where bit b of its second is, XORs
 * the two, and turns that bit into a mask. One shift does the first part if all lanes move their
 * bit equally far. If not, a compare spreads the bit over the lane: per-lane shifts are slow on AMD.
 */
const x86: Operations = (group) => {
  const { first, second, aBits, bBits, dvs, distance } = partsOf(group);
  let moved: Term = ['equal', ['and', first, aBits], ['zero']];
  if (distance !== undefined) moved = distance === 0 ? first : shifted(first, distance);

  // The compare gives the complement of the bit.
  const passing = ({ xor }: Test): number => xor ^ (distance === undefined ? 1 : 0);
  const allPassing = shared(group, passing);
  const failing = lanes(group, (test) => (passing(test) ? NOTHING : ['bit', test.b[1]]));
  return [
    { variable: 'x', term: moved },
    { variable: 'x', term: ['and', ['xor', 'x', second], bBits] },
    { variable: 'x', term: ['equal', 'x', allPassing === undefined ? failing : ['zero']] },
    ruleOut([allPassing === 0 ? 'andNot' : 'and', 'x', dvs]),
  ];
};

/** NEON's cmtst turns any bit of each lane into a mask in one instruction. */
const neon: Operations = (group) => {
  const { first, second, aBits, bBits, dvs } = partsOf(group);
  const xor = shared(group, (test) => test.xor);
  const differ: Term = ['xor', 'x', 'y'];
  const wanting = (value: number): Term =>
    lanes(group, (test) => ['mask', test.xor === value ? test.mask : 0]);
  return [
    { variable: 'x', term: ['overlap', first, aBits] },
    { variable: 'y', term: ['overlap', second, bBits] },
    ruleOut(
      xor === undefined
        ? ['select', differ, wanting(0), wanting(1)]
        : ['and', xor ? ['not', differ] : differ, dvs],
    ),
  ];
};

/** WebAssembly's SIMD128, by the method of x86: engines turn each call into one instruction. */
const simd128: Operations = (group) => {
  const { first, second, aBits, bBits, dvs, distance } = partsOf(group);
  const moved: Term =
    distance === undefined ? ['equal', ['and', first, aBits], aBits] : shifted(first, distance);
  const failing = lanes(group, ({ b, xor }) => (xor ? NOTHING : ['bit', b[1]]));
  return [
    { variable: 'x', term: ['and', ['xor', moved, second], bBits] },
    ruleOut(['and', ['equal', 'x', failing], dvs]),
  ];
};

export const OPERATIONS = { scalar, sse2: x86, avx2: x86, neon, simd128 };
