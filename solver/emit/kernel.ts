/** Writes one kernel: a plan's prefix as code, its tail as a table, and the record that lists it. */
import { range } from '../bits.ts';
import type { Group } from '../groups.ts';
import { type Isa, kernelId, type KernelSpec, pairId } from '../kernel-id.ts';
import { formatCondition, tailOf } from '../plan.ts';
import { KERNEL_PAIRS, shippedGroups, shippedPlan } from '../shipped.ts';
import { dvNames, DVS } from '../vectors.ts';
import { type Dialect, GENERATED_NOTE, indent } from './c-text.ts';
import { neon } from './neon.ts';
import { scalar } from './scalar.ts';
import { avx2, avx2InHalves, sse2 } from './x64.ts';

export interface EmittedKernel {
  readonly source: string;
  /** For each group, the numbers of its lines in the source, from 0. */
  readonly groupLines: number[][];
}

interface Line {
  readonly text: string;
  readonly group?: number;
}

const DIALECTS: Record<Isa, Dialect> = { scalar, sse2, avx2, neon };
const FEATURES: Record<string, string> = {
  shani: 'SHA1SCOPE_CPU_SHANI',
  armv8: 'SHA1SCOPE_CPU_ARMV8_SHA1',
  sse2: 'SHA1SCOPE_CPU_SSE2',
  avx2: 'SHA1SCOPE_CPU_AVX2',
  neon: 'SHA1SCOPE_CPU_NEON',
};
const ROUNDS = 20;

/** The C name of a kernel's record. */
export function kernelSymbol({ compress, isa, budget }: KernelSpec): string {
  return `sha1scope_${compress}_${isa}_${budget}`;
}

/** The function attribute, from native/hash/compiler.h. */
function targetOf({ compress, isa }: KernelSpec): string {
  const parts = [compress === 'portable' ? '' : compress, isa === 'avx2' ? isa : ''];
  return `TARGET_${parts.filter(Boolean).join('_').toUpperCase() || 'BASELINE'}`;
}

function groupComment(group: Group, number: number): string[] {
  const lanes = group.flatMap((test) =>
    test
      ? [`${formatCondition(test).padEnd(21)}  or it rules out ${dvNames(test.mask).join(' ')}`]
      : [],
  );
  if (group.length === 1) return [`/* Group ${number}: ${lanes.join('')} */`];
  return [`/* Group ${number}`, ...lanes.map((lane) => ` *   ${lane}`), ' */'];
}

/** The groups in order, with the next block's rounds spread evenly among them if `overlapped`. */
function filterBody(groups: readonly Group[], dialect: Dialect, overlapped: boolean): Line[] {
  const pieces = groups.flatMap((group, index) =>
    dialect.pieces(group).map((statements, at) => ({
      group: index,
      lines: at === 0 ? [...groupComment(group, index), ...statements] : statements,
    })),
  );
  const body: Line[] = [];
  let round = 0;
  const runRoundsUpTo = (end: number): void => {
    for (; overlapped && round < end; round++) {
      body.push({ text: `  ROUND(${round}, ${dialect.register});` });
    }
  };
  for (const [at, { group, lines }] of pieces.entries()) {
    runRoundsUpTo(Math.floor((at * ROUNDS) / pieces.length) + 1);
    body.push({ text: '' }, ...indent(lines).map((text) => ({ text, group })));
  }
  runRoundsUpTo(ROUNDS);
  return body;
}

function tailTable(name: string, groups: readonly Group[]): { lines: string[]; starts: number[] } {
  const tail = tailOf(groups);
  const byDv = DVS.map(({ index }) => tail.filter(({ mask }) => (mask >>> index) & 1));
  const starts = range(DVS.length + 1).map((dv) => byDv.slice(0, dv).flat().length);
  if (tail.length === 0) return { lines: [], starts };
  const rows = byDv.flatMap((tests, dv) => {
    const entries = tests.map(({ a, b, xor }) => `TEST(${[...a, ...b, xor].join(', ')}),`);
    return entries.length === 0 ? [] : [`/* ${DVS[dv]!.name} */ ${entries.join(' ')}`];
  });
  const comment = '/* The tail: what each DV must still meet, as word, bit, word, bit and XOR. */';
  const opening = `static const sha1scope_test ${name}_tail[] = {`;
  return { lines: [comment, opening, ...indent(rows), '};', ''], starts };
}

function records(spec: KernelSpec, name: string, groups: readonly Group[]): string[] {
  const { compress, isa, budget } = spec;
  const tail = tailTable(name, groups);
  const needs = [compress, isa].flatMap((part) => FEATURES[part] ?? []);
  const isDefault = KERNEL_PAIRS.some(
    (pair) => pairId(pair) === pairId(spec) && pair.defaultBudget === budget,
  );
  return [
    ...tail.lines,
    `static const sha1scope_code ${name}_code = {`,
    `  .needs = ${needs.join(' | ') || 0},`,
    `  .compressor = &sha1scope_${compress === 'portable' ? `portable_${isa}` : compress},`,
    `  .prefix = ${name}_prefix,`,
    `  .overlapped = ${compress === 'portable' ? 'NULL' : `${name}_overlapped`},`,
    `  .tail = ${tail.lines.length > 0 ? `${name}_tail` : 'NULL'},`,
    `  .tail_starts = {${tail.starts.join(', ')}},`,
    '};',
    '',
    `const sha1scope_kernel ${kernelSymbol(spec)} = {`,
    `  "${kernelId(spec)}", "${compress}", "${isa}", ${budget}, ${isDefault}, &${name}_code,`,
    '};',
  ];
}

export function emitKernel(spec: KernelSpec): EmittedKernel {
  const { compress, isa, budget } = spec;
  const overlapped = compress !== 'portable';
  const dialect = overlapped && isa === 'avx2' ? avx2InHalves : DIALECTS[isa];
  const groups = shippedGroups(isa, budget);
  const name = `${compress}_${isa}_${budget}`;
  const target = targetOf(spec);
  const tailEntry = (100 * shippedPlan(isa, budget).tailEntry).toFixed(2);
  const includes = [overlapped ? `rounds-${compress}.h` : 'kernel.h', dialect.include];

  const head = [
    `/* Kernel ${kernelId(spec)}: ${tailEntry}% of random blocks enter its tail.`,
    ` * ${GENERATED_NOTE} */`,
    ...includes.flatMap((file) => (file ? [`#include "${file}"`] : [])),
    '',
    '/* The prefix. Returns the DVs that the block in `slot` leaves alive. */',
    overlapped
      ? `${target} INLINE uint32_t ${name}_filter(const sha1scope_slot *slot, rounds_state *next) {`
      : `${target} static uint32_t ${name}_prefix(const sha1scope_slot *slot) {`,
    `  ${dialect.accumulator}`,
    ...(groups.length === 0 ? ['  (void)slot;'] : []),
    ...(groups.length > 0 && dialect.temporaries ? [`  ${dialect.temporaries}`] : []),
  ];
  const foot = [
    `  return ~${dialect.deadMask};`,
    '}',
    '',
    ...(overlapped ? [`DEFINE_OVERLAPPED(${name}, ${target})`, ''] : []),
    ...records(spec, name, groups),
  ];
  const body = filterBody(groups, dialect, overlapped);
  return {
    source: `${[...head, ...body.map(({ text }) => text), ...foot].join('\n')}\n`,
    groupLines: groups.map((_, group) =>
      body.flatMap((line, at) => (line.group === group ? [head.length + at] : [])),
    ),
  };
}
