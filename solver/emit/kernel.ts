/** Writes one kernel: a plan's prefix as code, its tail as a table, and the record of both. */
import { range } from '../bits.ts';
import { type Isa, widthOf } from '../kernel-id.ts';
import { groupsOfKernel } from '../own-plan.ts';
import type { Group } from '../packing.ts';
import { tailOf } from '../plan.ts';
import { DVS } from '../vectors.ts';
import { bitsliceBody, groupsBody, lanesBody, type Line } from './c-prefix.ts';
import {
  type CodeSpec,
  codeSymbol,
  homeOf,
  type Loop,
  loopOf,
  nameOf,
  narrowerCodes,
  needsOf,
  shaOf,
  targetOf,
  vectorsOf,
} from './code.ts';
import { describeKernel } from './module.ts';
import { GENERATED_NOTE, indent } from './text.ts';

export interface EmittedKernel {
  readonly source: string;
  /** For each group, the numbers of its lines in the source, from 0. */
  readonly groupLines: number[][];
}

const SLOT = 'const sha1scope_slot *slot';

/** For each loop, the filter that it takes, and the members of sha1scope_code that it defines. */
const LOOPS: Record<Loop, { result: string; parameters: string; members: string[] }> = {
  overlapped: {
    result: 'uint32_t',
    parameters: `${SLOT}, rounds_state *rounds`,
    members: ['prefix', 'overlapped'],
  },
  fused: {
    result: 'uint64_t',
    parameters: `${SLOT}, rounds_state *rounds`,
    members: ['prefix', 'fused'],
  },
  two: {
    result: 'uint64_t',
    parameters: `${SLOT}, rounds_state *rounds, rounds_state *behind`,
    members: ['advance'],
  },
  lanes: { result: 'unsigned', parameters: 'ISA(lanes_state) *state', members: ['advance'] },
};

const HEADERS: Record<Exclude<Isa, 'bitslice'>, string> = {
  scalar: 'kernel.h',
  sse2: 'x86/vector-x86.h',
  avx2: 'x86/vector-x86.h',
  neon: 'arm/vector-neon.h',
  simd128: 'wasm/vector-simd128.h',
};

function filterOf(spec: CodeSpec, groups: readonly Group[]): { headers: string[]; body: Line[] } {
  const [loop, vectors, folder] = [loopOf(spec), vectorsOf(spec), homeOf(spec)?.folder];
  if (loop === 'lanes') {
    return { headers: [`${folder}/lanes-${vectors}.h`], body: lanesBody(groups) };
  }
  const rounds = loop ? [`${folder}/rounds-${shaOf(spec)}.h`] : [];
  if (spec.isa === 'bitslice') {
    const round = loop && (loop === 'two' ? 'ROUND_OF_TWO' : 'ROUND');
    const planes = `${folder}/planes-${folder === 'x86' ? folder : vectors}.h`;
    return { headers: [planes, ...rounds], body: bitsliceBody(groups, round) };
  }
  const body = groupsBody(groups, spec.isa, loop !== undefined);
  return { headers: [HEADERS[spec.isa], ...rounds], body };
}

function signature(loop: Loop | undefined): string {
  if (!loop) return `static uint32_t NAMED(prefix)(${SLOT})`;
  return `INLINE ${LOOPS[loop].result} NAMED(filter)(${LOOPS[loop].parameters})`;
}

function tailTable(groups: readonly Group[]): { lines: string[]; starts: number[] } {
  const tail = tailOf(groups);
  const byDv = DVS.map(({ index }) => {
    const tests = tail.filter(({ mask }) => (mask >>> index) & 1);
    const entries = tests.map(({ a, b, xor }) => `TEST(${[...a, ...b, xor].join(', ')}),`);
    while (entries.length === 0 || entries.length % 2 === 1) entries.push('NO_TEST,');
    return entries;
  });
  const starts = range(DVS.length + 1).map((dv) => byDv.slice(0, dv).flat().length);
  const rows = byDv.map((entries, dv) => `/* ${DVS[dv]!.name} */ ${entries.join(' ')}`);
  const comment = '/* The tail: what each DV must still meet, as word, bit, word, bit and XOR. */';
  const opening = 'static const sha1scope_test NAMED(tail)[] = {';
  return { lines: [comment, opening, ...rows.map(indent), '};', ''], starts };
}

function narrowerList(spec: CodeSpec): string[] {
  const symbols = narrowerCodes(spec).map(codeSymbol);
  const pointers = symbols.map((symbol) => `&${symbol}`);
  return [
    `extern const sha1scope_code ${symbols.join(', ')};`,
    `static const sha1scope_code *const NAMED(narrower)[] = {${pointers.join(', ')}};`,
    '',
  ];
}

function record(spec: CodeSpec, groups: readonly Group[]): string[] {
  const [loop, wide, tail] = [loopOf(spec), widthOf(spec.compress) > 1, tailTable(groups)];
  const compressor = loop ? spec.compress : `portable_${vectorsOf(spec) ?? 'scalar'}`;
  const members = [
    ...(loop ? LOOPS[loop].members : ['prefix']),
    ...(wide ? ['narrower'] : []),
    'tail',
  ];
  return [
    ...tail.lines,
    ...(wide ? narrowerList(spec) : []),
    `const sha1scope_code ${codeSymbol(spec)} = {`,
    `  .needs = ${needsOf(spec)},`,
    `  .${wide ? 'wide' : 'compressor'} = &sha1scope_${compressor},`,
    ...members.map((member) => `  .${member} = NAMED(${member}),`),
    `  .tail_starts = {${tail.starts.join(', ')}},`,
    `  .choose_screen = sha1scope_choose_${homeOf(spec)?.folder ?? 'scalar'},`,
    '};',
  ];
}

export function emitKernel(spec: CodeSpec): EmittedKernel {
  const loop = loopOf(spec);
  const groups = groupsOfKernel(spec);
  const { headers, body } = filterOf(spec, groups);
  const macros = {
    TARGET: targetOf(spec),
    ...(spec.isa === 'bitslice' && { 'ISA(name)': `${vectorsOf(spec)}_##name` }),
  };

  const head = [
    `/* ${describeKernel(spec)}`,
    ` * ${GENERATED_NOTE} */`,
    `#define NAMED(part) ${nameOf(spec)}_##part`,
    ...headers.map((header) => `#include "${header}"`),
    ...Object.entries(macros).map(([name, value]) => `#define ${name} ${value}`),
    '',
    '/* The prefix. Finds the DVs that a block leaves alive. */',
    `TARGET ${signature(loop)} {`,
  ];
  const foot = [
    '}',
    '',
    ...(loop ? [`#include "templates/loop-${loop}.h"`, ''] : []),
    ...(loop === 'fused' && shaOf(spec) === 'shani' ? ['#include "x86/fused-x86.h"', ''] : []),
    ...record(spec, groups),
    '',
    '#undef NAMED',
    ...Object.keys(macros).map((name) => `#undef ${name.split('(')[0]}`),
  ];
  return {
    source: `${[...head, ...body.map(({ text }) => indent(text)), ...foot].join('\n')}\n`,
    groupLines: groups.map((_, group) =>
      body.flatMap((line, at) => (line.groups?.includes(group) ? [head.length + at] : [])),
    ),
  };
}
