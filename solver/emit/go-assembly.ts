/** Compiles a prefix into Go's assembly, on the macros of native/export/go/amd64.h or arm64.h. */
import { range } from '../bits.ts';
import type { Operation, Term } from '../terms.ts';
import { commentLines, type Prefix } from './module.ts';
import { hex } from './text.ts';

type Instructions = Partial<Record<Operation | 'move', (to: string, ...from: string[]) => string>>;

/** One kind of register of one architecture. */
export interface Machine {
  /** The registers that the macros leave free for a prefix. */
  readonly registers: readonly string[];
  readonly instructions: Instructions;
}

const named = (prefix: string, count: number, from: number): string[] =>
  range(count, from).map((number) => prefix + number);

/** A two-operand x86 instruction. It overwrites its first operand, so that operand is first moved to the destination. */
function inPlace(move: string, text: (to: string, second: string) => string) {
  return (to: string, first: string, second = ''): string =>
    `${first === to ? '' : `${move} ${first}, ${to}\n`}${text(to, second)}`;
}
const integer = (name: string) => inPlace('MOVL', (to, from) => `${name} ${from}, ${to}`);
const sse = (name: string) => inPlace('MOVO', (to, from) => `${name} ${from}, ${to}`);

const three =
  (name: string, lanes = '') =>
  (to: string, first: string, second: string): string =>
    `${name} ${[second, first, to].map((operand) => operand + lanes).join(', ')}`;
/** NEON's bit select. Its mask is always a result that nothing else reads, and so is in `to` already. */
const select = (to: string, _: string, ones: string, zeros: string): string =>
  three('VBSL', '.B16')(to, ones, zeros);
const differ = (to: string, ...bits: string[]): string => `DIFFER(${bits.join(', ')}, ${to})`;

const AMD64_INTEGERS: Machine = {
  // Only a bit-sliced prefix needs enough registers to reach BX and DX, which the other kernels' loop uses.
  registers: [...named('R', 7, 8), 'BX', 'DX'],
  instructions: {
    move: (to, from) => `MOVL ${from}, ${to}`,
    and: integer('ANDL'),
    or: integer('ORL'),
    xor: integer('XORL'),
    not: inPlace('MOVL', (to) => `NOTL ${to}`),
    andNot: (to, first, second) =>
      first.endsWith('(SP)')
        ? `MOVL ${first}, ${to}\nANDNL ${second}, ${to}, ${to}`
        : `ANDNL ${second}, ${first}, ${to}`,
    rotate: (to, from, by) => `RORXL $${by}, ${from}, ${to}`,
    halfPlane: (to, bit, half) =>
      `HALF_PLANE(${Number(bit) < 8 ? 'BOTTOM' : 'TOP'}${half}, ${bit}, ${to})` +
      (half === '1' ? `\nSHLL $16, ${to}` : ''),
    differ,
  },
};

const AMD64_VECTORS: Machine = {
  registers: named('X', 4, 10),
  instructions: {
    move: (to, from) => `MOVO ${from}, ${to}`,
    and: sse('PAND'),
    andNot: sse('PANDN'),
    or: sse('POR'),
    xor: sse('PXOR'),
    equal: sse('PCMPEQL'),
    shift: inPlace('MOVO', (to, by) => `${+by > 0 ? 'PSRLL' : 'PSLLL'} $${Math.abs(+by)}, ${to}`),
    words: (to, first) => `WORDS(${first}, ${to})`,
  },
};

const ARM64_INTEGERS: Machine = {
  registers: named('R', 7, 11),
  instructions: {
    move: (to, from) => `MOVD ${from}, ${to}`,
    and: three('ANDW'),
    or: three('ORRW'),
    not: (to, from) => `MVNW ${from}, ${to}`,
    differ,
  },
};

const ARM64_VECTORS: Machine = {
  registers: named('V', 8, 22),
  instructions: {
    move: (to, from) => `VMOV ${from}.B16, ${to}.B16`,
    and: three('VAND', '.B16'),
    andNot: (to, first, second) => select(to, first, 'ZERO', second),
    or: three('VORR', '.B16'),
    xor: three('VEOR', '.B16'),
    overlap: three('VCMTST', '.S4'),
    select,
    words: (to, first) => `WORDS(${first}, ${to.replace('V', 'F')})`,
    lanes: (to, offset) => `FMOVQ ${offset}(CONSTANTS), ${to.replace('V', 'F')}`,
  },
};

/** The bytes of a frame that the macros use, and the registers that one assignment may need. */
const RESERVED = { bytes: 16, registers: 2 };

const isCall = (term: Term | undefined, name: Operation): term is readonly [Operation, Term] =>
  typeof term === 'object' && term[0] === name;

/** Folds a negation into a constant, or into an AND. */
function simplified(term: Term): Term {
  if (typeof term !== 'object') return term;
  const [operation, ...operands] = term;
  const [first, second, ...rest] = operands.map(simplified);
  if (operation === 'not' && isCall(first, 'mask')) return ['mask', ~Number(first[1])];
  if (operation === 'and' && isCall(first, 'not')) return ['andNot', first[1], second!];
  if (operation === 'and' && isCall(second, 'not')) return ['andNot', second[1], first!];
  return [operation, ...[first, second, ...rest].filter((each) => each !== undefined)];
}

const readsIn = (term: Term): string[] =>
  typeof term === 'object'
    ? term.slice(1).flatMap(readsIn)
    : typeof term === 'string'
      ? [term]
      : [];

/** Writes the prefixes of one file, which share its table of vector constants. */
export class Assembler {
  readonly #amd64: boolean;
  readonly #constants: string[] = [];

  constructor(architecture: 'amd64' | 'arm64') {
    this.#amd64 = architecture === 'amd64';
  }

  /** The assembly that defines the table of vector constants. With no constants, the table holds one zero. */
  data(): string[] {
    const words = (this.#constants.join() || '0').split(',');
    return [
      ...words.map((word, at) => `DATA lanes<>+${4 * at}(SB)/4, $${word}`),
      `GLOBL lanes<>(SB), RODATA|NOPTR, $${4 * words.length}`,
    ];
  }

  #offsetOf(lanes: readonly Term[]): number {
    const values = lanes.map((lane) => {
      const [kind, value] = lane as readonly [Operation, number];
      return hex(kind === 'bit' ? 2 ** value : value);
    });
    const key = (this.#amd64 ? values.reverse() : values).join();
    if (!this.#constants.includes(key)) this.#constants.push(key);
    return 16 * this.#constants.indexOf(key);
  }

  /**
   * Compiles one prefix. A variable holds a register from its assignment to its last read. If that would leave too few
   * registers free, it is spilled to the stack frame, where x86 can read it as cheaply.
   */
  compile({ steps, results }: Prefix): { lines: string[]; frame: number } {
    const machines = this.#amd64
      ? [AMD64_VECTORS, AMD64_INTEGERS]
      : [ARM64_VECTORS, ARM64_INTEGERS];
    const { registers, instructions } = machines[results.length - 1]!;
    const free = [...registers];
    const variables = new Map<string, { place: string; reads: number }>();
    const lines: string[] = [];
    let frame = RESERVED.bytes;

    const write = (name: keyof Instructions, to: string, ...from: string[]): string => {
      lines.push(...instructions[name]!(to, ...from).split('\n'));
      return to;
    };
    const release = (term: Term, place: string): void => {
      const done = typeof term !== 'string' || --variables.get(term)!.reads === 0;
      if (done && registers.includes(place)) free.unshift(place);
    };
    /** Gives the operand that has the term's value. */
    const evaluate = (term: Term): string => {
      if (typeof term === 'string') return variables.get(term)!.place;
      if (typeof term === 'number') return String(term);
      const [operation, ...operands] = term;
      if (operation === 'mask') return `$${hex(Number(operands[0]))}`;
      if (operation === 'zero') return 'ZERO';
      if (operation === 'lanes') {
        const offset = this.#offsetOf(operands);
        return this.#amd64 ? `lanes<>+${offset}(SB)` : write('lanes', free.shift()!, `${offset}`);
      }
      const places = operands.map(evaluate);
      // The result may take the first operand's register, but no other's.
      release(operands[0]!, places[0]!);
      const to = write(operation, free.shift()!, ...places);
      for (const at of range(places.length - 1, 1)) release(operands[at]!, places[at]!);
      return to;
    };
    const readsAfter = (at: number, variable: string): number => {
      const later = steps
        .slice(at + 1)
        .flatMap((step) => ('assignment' in step ? step.assignment : []));
      const end = later.findIndex((each) => each.variable === variable) + 1;
      const terms =
        end > 0
          ? later.slice(0, end).map(({ term }) => term)
          : [...later.map(({ term }) => term), ...results];
      return terms.flatMap(readsIn).filter((name) => name === variable).length;
    };

    for (const [at, step] of steps.entries()) {
      if ('comment' in step) lines.push(...commentLines(step.comment));
      if ('round' in step) lines.push(`ROUND_${step.round}`);
      if (!('assignment' in step)) continue;
      const { variable, term } = step.assignment;
      let place = evaluate(simplified(term));
      if (!registers.includes(place)) place = write('move', free.shift()!, place);
      if (free.length < RESERVED.registers) {
        free.unshift(place);
        place = write('move', `${variable}-${(frame += 4)}(SP)`, place);
      }
      variables.set(variable, { place, reads: readsAfter(at, variable) });
    }
    const ending = results.length === 1 ? 'ALIVE_OF_DEAD_LANES' : 'ALIVE_OF_HALVES';
    lines.push(`${ending}(${results.map(evaluate).join(', ')})`);
    return { lines, frame: this.#amd64 ? 8 * Math.ceil(frame / 8) : 0 };
  }
}
