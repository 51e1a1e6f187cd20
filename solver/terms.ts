/** The operations that a prefix is made of. Each language spells them in its own way. */
import { hex } from './emit/text.ts';

/** A variable's name, a number, or an operation with its operands. */
export type Term = string | number | readonly [Operation, ...Term[]];

export type Operation =
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  /** The second operand without the bits of the first. */
  | 'andNot'
  /** The second operand's bits where the first has ones, and the third's elsewhere. */
  | 'select'
  /** All ones in each lane in which the operands are equal, or have a bit in common. */
  | 'equal'
  | 'overlap'
  /** Shifts, and a rotation to the right. */
  | 'right'
  | 'left'
  | 'rotate'
  /** Constants: a number, one bit by its position, a vector of those, and a vector of zeros. */
  | 'mask'
  | 'bit'
  | 'lanes'
  | 'zero'
  /** A vector of schedule words, from the given one on. */
  | 'words'
  /** All ones if two bits of the schedule differ. It takes word, bit, word and bit. */
  | 'differ'
  /** One bit position of the schedule's words: of all, or of the half numbered 0 or 1. */
  | 'plane'
  | 'halfPlane'
  /** A prefix's result, the living DVs: as one word, as a low and a high word, or as those that no lane of a vector holds. */
  | 'whole'
  | 'halves'
  | 'inNoLane'
  /** A round of SHA instructions by its number, or in vector lanes a step. It runs once the given variable is computed. */
  | 'round'
  /** The lines of a comment. With none, it is an empty line. */
  | 'comment';

/** A shift to the right, or to the left by a negative number. */
export function shifted(term: Term, by: number): Term {
  return [by > 0 ? 'right' : 'left', term, Math.abs(by)];
}

export interface Assignment {
  readonly variable: string;
  readonly term: Term;
  /** Whether this is the variable's declaration too. */
  readonly declares?: boolean;
}

/** For each operation that a prefix uses, its operator, or a function that writes it out. */
export type Spelling = Partial<Record<Operation, string | ((...operands: string[]) => string)>>;

/** How an operation is spelled unless a language has another way. */
const USUAL: Spelling = {
  and: '&',
  or: '|',
  xor: '^',
  not: '~',
  mask: hex,
  bit: (at) => `1 << ${at}`,
  comment: (...lines) => lines.map((line) => `// ${line}`).join('\n'),
};

/** Spells an operation as a call of this function. */
export function call(name: string, ...first: string[]): (...operands: string[]) => string {
  return (...operands) => `${name}(${[...first, ...operands].join(', ')})`;
}

const operatorOf = (term: Term, spelling: Spelling): string | undefined => {
  const form =
    typeof term === 'object' && term.length === 3 && (spelling[term[0]] ?? USUAL[term[0]]);
  return typeof form === 'string' ? form : undefined;
};

export function spell(term: Term, spelling: Spelling): string {
  if (typeof term !== 'object') return String(term);
  const [operation, ...operands] = term;
  const form = spelling[operation] ?? USUAL[operation]!;
  if (typeof form !== 'string') return form(...operands.map((each) => spell(each, spelling)));
  const texts = operands.map((each) =>
    operatorOf(each, spelling) ? `(${spell(each, spelling)})` : spell(each, spelling),
  );
  return texts.length === 1 ? form + texts[0]! : texts.join(` ${form} `);
}

/** As `x = term`, or as `x &= rest` where the term begins with that variable. */
export function spellAssignment(variable: string, term: Term, spelling: Spelling): string {
  const operator = operatorOf(term, spelling);
  return operator && typeof term === 'object' && term[1] === variable
    ? `${variable} ${operator}= ${spell(term[2]!, spelling)}`
    : `${variable} = ${spell(term, spelling)}`;
}
