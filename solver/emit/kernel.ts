/** Writes one kernel in C: a plan's prefix as code, its tail as a table, and the record of both. */
import { range } from '../bits.ts';
import { DVS } from '../vectors.ts';
import { prefixInC } from './c-prefix.ts';
import { type Code, codeOf, type CodeSpec, narrowerCodes } from './code.ts';
import { describeKernel, tailsOf } from './tables.ts';
import { asFile, GENERATED_NOTE, source } from './text.ts';

const SLOT = 'const sha1scope_slot *slot';
const AMONG_ROUNDS = `${SLOT}, rounds_state *rounds`;

/** For each loop, the signature of the prefix that it calls, and then the members of sha1scope_code that it defines. */
const LOOPS = {
  none: [`static uint32_t NAMED(prefix)(${SLOT})`, 'prefix'],
  overlapped: [`INLINE uint32_t NAMED(filter)(${AMONG_ROUNDS})`, 'prefix', 'overlapped'],
  fused: [`INLINE uint64_t NAMED(filter)(${AMONG_ROUNDS})`, 'prefix', 'fused'],
  two: [`INLINE uint64_t NAMED(filter)(${AMONG_ROUNDS}, rounds_state *behind)`, 'advance'],
  lanes: ['INLINE unsigned NAMED(filter)(ISA(lanes_state) *state)', 'advance'],
};

/** The headers that have the prefix's operations and the compression's rounds. */
function includesOf({ isa, loop, sha, vectors, folder }: Code): string[] {
  if (loop === 'lanes') return [`${folder}/lanes-${vectors}.h`];
  const kind = isa === 'bitslice' ? 'planes' : 'vector';
  const own = vectors ? `${folder}/${kind}-${folder === 'x86' ? folder : vectors}.h` : 'kernel.h';
  return sha ? [own, `${folder}/rounds-${sha}.h`] : [own];
}

/** The tail's table, and the record by which the core finds all parts of the code. */
function record(code: Code, members: readonly string[]): string {
  const { name, compress, vectors = 'scalar', folder = 'scalar', features, loop, wide } = code;
  // The core takes a DV's tests two at a time.
  const tails = tailsOf(code).map((tests) => tests.map((test) => `TEST(${test}),`));
  for (const tail of tails) while (tail.length === 0 || tail.length % 2) tail.push('NO_TEST,');
  const narrower = narrowerCodes(code).map((each) => `sha1scope_${each.name}`);
  return source`
    /* The tail: what each DV must still meet, as word, bit, word, bit and XOR. */
    static const sha1scope_test NAMED(tail)[] = {
      ${tails.map((tests, dv) => `/* ${DVS[dv]!.name} */ ${tests.join(' ')}`)}
    };

    ${wide && `extern const sha1scope_code ${narrower.join(', ')};`}
    ${wide && `static const sha1scope_code *const NAMED(narrower)[] = {&${narrower.join(', &')}};`}

    const sha1scope_code sha1scope_${name} = {
      .needs = ${features.map((need) => `SHA1SCOPE_CPU_${need.toUpperCase()}`).join(' | ') || 0},
      .${wide ? 'wide' : 'compressor'} = &sha1scope_${loop ? compress : `portable_${vectors}`},
      ${members.map((member) => `.${member} = NAMED(${member}),`)}
      ${wide && '.narrower = NAMED(narrower),'}
      .tail = NAMED(tail),
      .tail_starts = {${range(DVS.length + 1).map((dv) => tails.slice(0, dv).flat().length)}},
      .choose_screen = sha1scope_choose_${folder},
    };`;
}

/** Gives a kernel's source, and for each group the numbers of its lines, from 0. */
export function emitKernel(spec: CodeSpec): { source: string; groupLines: number[][] } {
  const code = codeOf(spec);
  const { name, isa, loop, sha, vectors, prefix } = code;
  const [signature, ...members] = LOOPS[loop ?? 'none'];
  // The macro of native/hash/compiler.h that gives the functions their target attribute.
  const target = [sha, vectors?.startsWith('avx') && vectors].filter(Boolean).join('_');
  const body = prefixInC(code);
  const text = source`
    /* ${describeKernel(code)}
     * ${GENERATED_NOTE} */
    #define NAMED(part) ${name}_##part
    ${includesOf(code).map((header) => `#include "${header}"`)}
    #define TARGET TARGET_${target.toUpperCase() || 'BASELINE'}
    ${isa === 'bitslice' && `#define ISA(name) ${vectors}_##name`}

    /* The prefix. Finds the DVs that a block leaves alive. */
    TARGET ${signature} {
      ${body.map((line) => line.text)}
    }

    ${loop && `#include "templates/loop-${loop}.h"`}

    ${loop === 'fused' && sha === 'shani' && '#include "x86/fused-x86.h"'}

    ${record(code, members)}

    #undef NAMED
    #undef TARGET
    ${isa === 'bitslice' && '#undef ISA'}`;
  const first = text.split('\n').findIndex((line) => line.startsWith('TARGET')) + 1;
  const linesOf = (group: number): number[] =>
    body.flatMap(({ groups }, at) => (groups?.includes(group) ? first + at : []));
  return { source: asFile(text), groupLines: range(prefix.length).map(linesOf) };
}
