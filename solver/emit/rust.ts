/** Writes the Rust that native/export/rust needs beside it, for a chosen set of kernels. */
import type { KernelRecipe } from '../own-plan.ts';
import { call, OPERATORS, spell, type Spelling } from '../terms.ts';
import { intelNames } from './c-prefix.ts';
import { architectureOf, featuresOf, idOf, loopOf, nameOf } from './code.ts';
import { commentLines, describeKernel, dvRows, prefixOf, tailRows } from './module.ts';
import { GENERATED_NOTE, hex } from './text.ts';

/** Where each architecture's code is compiled, and the macro that asks its CPU. */
const TARGETS = {
  x64: {
    cfg: 'all(target_arch = "x86_64", target_feature = "sse2")',
    detected: 'is_x86_feature_detected',
  },
  arm64: {
    cfg: 'all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")',
    detected: 'is_aarch64_feature_detected',
  },
};

/** Rust's names for what a kernel needs beyond the baseline. */
const FEATURES: Record<string, string[]> = {
  shani: ['sha', 'sse4.1'],
  avx2: ['bmi1', 'bmi2'],
  armv8_sha1: ['sha2'],
};

const COMMON: Spelling = {
  ...OPERATORS,
  not: '!',
  mask: hex,
  bit: (at) => `1 << ${at}`,
  lanes: call('lanes'),
  words: call('sha::words', 'slot'),
  differ: call('differ', 'slot'),
  halfPlane: call('half_plane', '&bytes'),
  rotate: call('u32::rotate_right'),
};
const VECTOR_NAMES: Record<string, Spelling> = {
  sse2: intelNames(128),
  neon: {
    and: call('vandq_u32'),
    or: call('vorrq_u32'),
    xor: call('veorq_u32'),
    not: call('vmvnq_u32'),
    overlap: call('vtstq_u32'),
    select: call('vbslq_u32'),
    zero: call('vdupq_n_u32', '0'),
  },
};

const indented = (lines: readonly string[]): string[] => lines.map((line) => line && `    ${line}`);

function prefixBody(spec: KernelRecipe): string[] {
  const { steps, results } = prefixOf(spec, true);
  const spelling = { ...COMMON, ...VECTOR_NAMES[spec.isa] };
  const type = results.length === 2 ? ': u32' : '';
  return [
    ...(spec.isa === 'bitslice' ? ['let bytes = [end_bytes(slot, 0), end_bytes(slot, 1)];'] : []),
    ...steps.flatMap((step) => {
      if ('comment' in step) return commentLines(step.comment);
      if ('round' in step) {
        const pin = spec.isa === 'bitslice' ? [`let ${step.after} = pinned(${step.after});`] : [];
        return [...pin, `rounds.run(${step.round});`];
      }
      return `let ${step.assignment.variable}${type} = ${spell(step.assignment.term, spelling)};`;
    }),
    type ? '(u64::from(high) << 32) | u64::from(low)' : 'u64::from(!or_lanes(dead))',
  ];
}

function targetOf(spec: KernelRecipe): (typeof TARGETS)['x64'] | undefined {
  const architecture = architectureOf(spec);
  return architecture === 'x64' || architecture === 'arm64' ? TARGETS[architecture] : undefined;
}

/** An item that only the kernel's architecture compiles. */
function guarded(spec: KernelRecipe, lines: readonly string[]): string[] {
  const target = targetOf(spec);
  return [...(target ? [`#[cfg(${target.cfg})]`] : []), ...lines];
}

function kernelModule(spec: KernelRecipe): string[] {
  const [loop, target] = [loopOf(spec), targetOf(spec)];
  const features = featuresOf(spec).flatMap((need) => FEATURES[need] ?? []);
  const quoted = features.map((name) => `"${name}"`).join(', ');
  const tails = tailRows(
    spec,
    (dv, tests) => `(${dv}, &[${tests.map((t) => `[${t}]`).join(', ')}]),`,
  );
  const body = [
    `use crate::kernel::{${target ? 'arch::*, ' : ''}*};`,
    '',
    'struct Groups;',
    '',
    'impl Prefix for Groups {',
    '    #[inline(always)]',
    '    unsafe fn alive(slot: *const Slot, rounds: &mut impl Rounds) -> u64 {',
    ...indented(indented(prefixBody(spec))),
    '    }',
    '}',
    '',
    ...(loop ? [`#[target_feature(enable = "${features.join()}")]`] : []),
    'unsafe fn scan(chaining: &mut Chaining, blocks: &[u8], pool: &mut [Slot]) -> usize {',
    `    ${loop ? `sha::${loop}` : 'in_turn'}::<Groups>(chaining, blocks, pool)`,
    '}',
    '',
    'pub(super) const CODE: Code = Code {',
    ...indented([
      `id: "${idOf(spec)}",`,
      `can_run: || ${loop ? `cpu_has!(${target!.detected}: ${quoted})` : 'true'},`,
      'scan,',
      `screen: ${loop ? 'Some(sha::screen)' : 'None'},`,
      'tails: &[',
      ...indented(tails),
      '],',
    ]),
    '};',
  ];
  const module = guarded(spec, [`mod ${nameOf(spec)} {`, ...indented(body), '}']);
  return ['', `/// ${describeKernel(spec)}`, ...module];
}

function rustFile(purpose: string, lines: readonly string[]): string {
  return `${[`//! ${purpose}`, `//! ${GENERATED_NOTE}`, '', ...lines].join('\n')}\n`;
}

/** File contents by relative path. The kernels come best first. */
export function emitRust(kernels: readonly KernelRecipe[]): Map<string, string> {
  const tables = rustFile("Each disturbance vector's pivot, and its difference in words 0 to 15.", [
    'use crate::check::Dv;',
    '',
    'pub static DVS: [Dv; 32] = [',
    ...indented(dvRows((pivot, words) => `Dv::new(${pivot}, [${words}]),`)),
    '];',
  ]);
  const emitted = rustFile('The kernels. W44[29] is bit 29 of schedule word 44.', [
    '#![allow(non_snake_case, unused_variables)]',
    '',
    'pub(super) static KERNELS: &[super::Code] = &[',
    ...indented(kernels.flatMap((spec) => guarded(spec, [`${nameOf(spec)}::CODE,`]))),
    '];',
    ...kernels.flatMap(kernelModule),
  ]);
  return new Map([
    ['src/tables.rs', tables],
    ['src/kernel/emitted.rs', emitted],
  ]);
}
