/** Compiles prefixes into Go's assembly, on the macros of native/export/go/amd64.h or arm64.h. */
import { range, sum } from '../bits.ts';
import { type Operation, spell, type Term } from '../terms.ts';
import type { Code } from './code.ts';
import { declaredBodyOf } from './prefix.ts';
import { describeKernel } from './tables.ts';
import { hex, source } from './text.ts';

type Arch = 'amd64' | 'arm64';
type Instruction = (to: string, ...operands: string[]) => string;

/** One kind of register: those that the macros leave free for a prefix, and the instructions for each operation. */
type Machine = { registers: string[] } & Partial<Record<Operation | 'move', Instruction>>;

const named = (letter: string, count: number, from: number): string[] =>
  range(count, from).map((number) => letter + number);

const AMD64_INTEGERS: Machine = {
  // Only a bit-sliced prefix needs enough registers to reach BX and DX, which the other kernels' loop uses.
  registers: [...named('R', 7, 8), 'BX', 'DX'],
  move: (to, a) => `MOVL ${a}, ${to}`,
  and: (to, a, b) => `MOVL ${a}, ${to}; ANDL ${b}, ${to}`,
  or: (to, a, b) => `MOVL ${a}, ${to}; ORL ${b}, ${to}`,
  xor: (to, a, b) => `MOVL ${a}, ${to}; XORL ${b}, ${to}`,
  not: (to, a) => `MOVL ${a}, ${to}; NOTL ${to}`,
  andNot: (to, a, b) =>
    a.endsWith('(SP)') ? `MOVL ${a}, ${to}; ANDNL ${b}, ${to}, ${to}` : `ANDNL ${b}, ${a}, ${to}`,
  rotate: (to, a, by) => `RORXL $${by}, ${a}, ${to}`,
  halfPlane: (to, bit, half) =>
    `HALF_PLANE(${Number(bit) < 8 ? 'BOTTOM' : 'TOP'}${half}, ${bit}, ${to})` +
    (half === '1' ? `; SHLL $16, ${to}` : ''),
  differ: (to, ...bits) => `DIFFER(${bits.join(', ')}, ${to})`,
  whole: (_, a) => `MOVL ${a}, ALIVE`,
  halves: (_, low, high) => `ALIVE_OF_HALVES(${low}, ${high})`,
};

const AMD64_VECTORS: Machine = {
  registers: named('X', 4, 10),
  move: (to, a) => `MOVO ${a}, ${to}`,
  and: (to, a, b) => `MOVO ${a}, ${to}; PAND ${b}, ${to}`,
  andNot: (to, a, b) => `MOVO ${a}, ${to}; PANDN ${b}, ${to}`,
  or: (to, a, b) => `MOVO ${a}, ${to}; POR ${b}, ${to}`,
  xor: (to, a, b) => `MOVO ${a}, ${to}; PXOR ${b}, ${to}`,
  equal: (to, a, b) => `MOVO ${a}, ${to}; PCMPEQL ${b}, ${to}`,
  right: (to, a, by) => `MOVO ${a}, ${to}; PSRLL $${by}, ${to}`,
  left: (to, a, by) => `MOVO ${a}, ${to}; PSLLL $${by}, ${to}`,
  words: (to, first) => `WORDS(${first}, ${to})`,
  inNoLane: (_, dead) => `ALIVE_OF_DEAD_LANES(${dead})`,
};

const ARM64_INTEGERS: Machine = {
  registers: named('R', 7, 11),
  move: (to, a) => `MOVD ${a}, ${to}`,
  and: (to, a, b) => `ANDW ${b}, ${a}, ${to}`,
  or: (to, a, b) => `ORRW ${b}, ${a}, ${to}`,
  not: (to, a) => `MVNW ${a}, ${to}`,
  differ: AMD64_INTEGERS.differ,
  whole: (_, a) => `MOVD ${a}, ALIVE`,
};

const ARM64_VECTORS: Machine = {
  registers: named('V', 8, 22),
  move: (to, a) => `VMOV ${a}.B16, ${to}.B16`,
  and: (to, a, b) => `VAND ${b}.B16, ${a}.B16, ${to}.B16`,
  or: (to, a, b) => `VORR ${b}.B16, ${a}.B16, ${to}.B16`,
  xor: (to, a, b) => `VEOR ${b}.B16, ${a}.B16, ${to}.B16`,
  overlap: (to, a, b) => `VCMTST ${b}.S4, ${a}.S4, ${to}.S4`,
  // The mask of a bit select is always a result that nothing else reads, and so is in `to` already.
  select: (to, _, ones, zeros) => `VBSL ${zeros}.B16, ${ones}.B16, ${to}.B16`,
  andNot: (to, _, b) => `VBSL ${b}.B16, ZERO.B16, ${to}.B16`,
  words: (to, first) => `WORDS(${first}, ${to.replace('V', 'F')})`,
  lanes: (to, offset) => `FMOVQ ${offset}(CONSTANTS), ${to.replace('V', 'F')}`,
  inNoLane: AMD64_VECTORS.inNoLane,
};

const MACHINES = {
  amd64: { integers: AMD64_INTEGERS, vectors: AMD64_VECTORS },
  arm64: { integers: ARM64_INTEGERS, vectors: ARM64_VECTORS },
};

/** The bytes of the stack frame that the macros use, and how many free registers one assignment may need. */
const RESERVED = { bytes: 16, registers: 2 };

const isCall = (term: Term | undefined, name: Operation): term is readonly [Operation, Term] =>
  typeof term === 'object' && term[0] === name;

/** Folds a negation into a constant, or into an AND. */
function simplified(term: Term): Term {
  if (typeof term !== 'object') return term;
  const [operation, ...rest] = term;
  const operands = rest.map(simplified);
  const [first, second] = operands;
  if (operation === 'not' && isCall(first, 'mask')) return ['mask', ~Number(first[1])];
  if (operation === 'and' && isCall(first, 'not')) return ['andNot', first[1], second!];
  if (operation === 'and' && isCall(second, 'not')) return ['andNot', second[1], first!];
  return [operation, ...operands];
}

const readsIn = (term: Term, name: string): number =>
  typeof term === 'object' ? sum(term.slice(1), (it) => readsIn(it, name)) : Number(term === name);

/**
 * Compiles one prefix, and adds its vector constants to `constants`. A variable holds a register from its assignment to its
 * last read. If that would leave too few registers free, it is spilled to the stack frame, where x86 can read it as cheaply.
 */
function compile(code: Code, arch: Arch, constants: string[]) {
  const { statements, result } = declaredBodyOf(code);
  const machine = MACHINES[arch][isCall(result, 'inNoLane') ? 'vectors' : 'integers'];
  const free = [...machine.registers];
  const variables = new Map<string, { place: string; reads: number }>();
  const lines: string[] = [];
  let frame = RESERVED.bytes;

  /** Writes an operation's instructions, leaving out any move of a register to itself. */
  const write = (name: Operation | 'move', operands: string[], to = free.shift()!): string => {
    const instructions = machine[name]!(to, ...operands).split('; ');
    lines.push(...instructions.filter((line) => !/^MOV\w (\w+), \1$/.test(line)));
    return to;
  };
  const release = (term: Term, place: string): void => {
    const done = typeof term !== 'string' || --variables.get(term)!.reads === 0;
    if (done && machine.registers.includes(place)) free.unshift(place);
  };
  const constant = (lanes: Term[]): string => {
    const words = lanes.map((lane) => spell(lane, { bit: (at) => hex(2 ** Number(at)) }));
    const key = (arch === 'amd64' ? words.reverse() : words).join();
    if (!constants.includes(key)) constants.push(key);
    const offset = 16 * constants.indexOf(key);
    return machine.lanes ? write('lanes', [`${offset}`]) : `lanes<>+${offset}(SB)`;
  };
  /** Gives the operand that has the term's value. */
  const evaluate = (term: Term): string => {
    if (typeof term === 'string') return variables.get(term)!.place;
    if (typeof term === 'number') return String(term);
    const [operation, ...operands] = term;
    if (operation === 'mask') return `$${hex(Number(operands[0]))}`;
    if (operation === 'zero') return 'ZERO';
    if (operation === 'lanes') return constant(operands);
    const places = operands.map(evaluate);
    // The result may take the first operand's register, but no other's.
    release(operands[0]!, places[0]!);
    const to = write(operation, places);
    for (const at of range(places.length - 1, 1)) release(operands[at]!, places[at]!);
    return to;
  };
  /** How often a variable is read from this statement on, until it is assigned again. */
  const readsFrom = (at: number, name: string): number => {
    const { variable, term } = statements[at] ?? { variable: name, term: result };
    return (variable ? readsIn(term, name) : 0) + (variable === name ? 0 : readsFrom(at + 1, name));
  };

  for (const [at, { variable, term }] of statements.entries()) {
    if (!variable) {
      lines.push(spell(term, { round: (number) => `ROUND_${number}` }));
      continue;
    }
    let place = evaluate(simplified(term));
    if (!machine.registers.includes(place)) place = write('move', [place]);
    if (free.length < RESERVED.registers) {
      free.unshift(place);
      place = write('move', [place], `${variable}-${(frame += 4)}(SP)`);
    }
    variables.set(variable, { place, reads: readsFrom(at + 1, variable) });
  }
  evaluate(result);
  return { lines, frame: arch === 'amd64' ? 8 * Math.ceil(frame / 8) : 0 };
}

/** A kernel's function name, such as "shaniSse2At26". */
export const functionOf = ({ name }: Code): string =>
  name.replaceAll(/_(?=\d)/g, 'At').replaceAll(/_./g, (pair) => pair[1]!.toUpperCase());

/** A kernel's function: the whole block loop if it uses SHA instructions, and otherwise only its prefix. */
function kernelFunction(code: Code, arch: Arch, constants: string[]): string {
  const { lines, frame } = compile(code, arch, constants);
  if (!code.loop)
    return source`
    TEXT ·${functionOf(code)}(SB), $0-16
      ENTER_PREFIX
      ${lines}
      LEAVE_PREFIX`;
  const fused = code.loop === 'fused';
  const last = [
    "// The last block's prefix, with no rounds among its groups.",
    lines.filter((line) => !line.startsWith('ROUND_')),
    'KEEP_RESULT',
  ];
  return source`
    TEXT ·${functionOf(code)}(SB), $${frame}-64
      ENTER
      ${!fused && ['BEGIN_BLOCK', 'FIRST_ROUNDS', 'LAST_ROUNDS', 'END_BLOCK', 'BEGIN_TURNS']}

    next:
      GO_ON_OR(done)
      BEGIN_BLOCK
      ${fused && ['FIRST_ROUNDS', 'GATHER_BYTES']}
      ${lines}
      END_BLOCK
      ${fused ? 'KEEP_OWN_RESULT' : ['KEEP_RESULT', 'TAKE_TURNS']}
      JMP next

    done:
      ${!fused && last}
      LEAVE`;
}

/** The kernels of one architecture, and their table of vector constants. With no constants, the table holds one zero. */
export function assemble(arch: Arch, kernels: Code[]): string {
  const constants: string[] = [];
  const functions = kernels.map(
    (code) => `// ${describeKernel(code)}\n${kernelFunction(code, arch, constants)}\n`,
  );
  const words = (constants.join() || '0').split(',');
  return source`
    #include "${arch}.h"

    ${functions}
    ${words.map((word, at) => `DATA lanes<>+${4 * at}(SB)/4, $${word}`)}
    GLOBL lanes<>(SB), RODATA|NOPTR, $${4 * words.length}`;
}
