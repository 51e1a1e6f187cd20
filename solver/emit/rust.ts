/** Writes the Rust that native/export/rust needs beside it, for a chosen set of kernels. */
import { call, spell, type Spelling } from '../terms.ts';
import { intelNames } from './c-prefix.ts';
import type { Code } from './code.ts';
import { declaredBodyOf } from './prefix.ts';
import { describeKernel, dvRows, tailRows } from './tables.ts';
import { asFile, GENERATED_NOTE, source } from './text.ts';

/** Where each architecture's code is compiled. */
const GUARDS: Record<string, string> = {
  x64: '#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]',
  arm64: '#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]',
};

/** Rust's names for what a kernel needs beyond the baseline. */
const FEATURES: Record<string, string[]> = {
  shani: ['sha', 'sse4.1'],
  avx2: ['bmi1', 'bmi2'],
  armv8_sha1: ['sha2'],
};

const COMMON: Spelling = {
  not: '!',
  lanes: call('lanes'),
  words: call('sha::words', 'slot'),
  differ: call('differ', 'slot'),
  halfPlane: call('half_plane', '&bytes'),
  rotate: call('u32::rotate_right'),
  round: (number) => `rounds.run(${number});`,
  whole: call('u64::from'),
  halves: (low, high) => `(u64::from(${high}) << 32) | u64::from(${low})`,
  inNoLane: (dead) => `u64::from(!or_lanes(${dead}))`,
};
const BY_ISA: Record<string, Spelling> = {
  bitslice: {
    round: (number, after) => `let ${after} = pinned(${after});\nrounds.run(${number});`,
  },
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

function kernelModule(code: Code): string {
  const { isa, loop, architecture } = code;
  const { statements, result } = declaredBodyOf(code);
  const spelling = { ...COMMON, ...BY_ISA[isa] };
  const type = spelling.zero ? '' : ': u32';
  const features = code.features.flatMap((need) => FEATURES[need] ?? []);
  const detected = `is_${architecture === 'x64' ? 'x86' : 'aarch64'}_feature_detected`;
  const lines = statements.map(({ variable, term }) =>
    variable ? `let ${variable}${type} = ${spell(term, spelling)};` : spell(term, spelling),
  );
  return source`
    /// ${describeKernel(code)}
    ${GUARDS[architecture]}
    mod ${code.name} {
        use crate::kernel::{${architecture === 'any' ? '*' : 'arch::*, *'}};

        struct Groups;

        impl Prefix for Groups {
            #[inline(always)]
            unsafe fn alive(slot: *const Slot, rounds: &mut impl Rounds) -> u64 {
                ${isa === 'bitslice' && 'let bytes = [end_bytes(slot, 0), end_bytes(slot, 1)];'}
                ${lines}
                ${spell(result, spelling)}
            }
        }

        ${loop && `#[target_feature(enable = "${features.join()}")]`}
        unsafe fn scan(chaining: &mut Chaining, blocks: &[u8], pool: &mut [Slot]) -> usize {
            ${loop ? `sha::${loop}` : 'in_turn'}::<Groups>(chaining, blocks, pool)
        }

        pub(super) const KERNEL: Kernel = Kernel {
            id: "${code.id}",
            can_run: || ${loop ? `cpu_has!(${detected}: "${features.join('", "')}")` : true},
            scan,
            screen: ${loop ? 'Some(sha::screen)' : 'None'},
            tails: &[
                ${tailRows(code, (dv, tests) => `(${dv}, &[${tests.map((it) => `[${it}]`).join(', ')}])`)}
            ],
        };
    }`;
}

/** File contents by relative path. The kernels come best first. */
export function emitRust(kernels: readonly Code[]): Record<string, string> {
  return {
    'src/tables.rs': asFile(source`
      //! Each disturbance vector's pivot, and its difference in words 0 to 15.
      //! ${GENERATED_NOTE}

      use crate::{check::Dv, kernel::portable::expand};

      pub static DVS: [Dv; 32] = [
          ${dvRows((pivot, words) => `Dv { pivot: ${pivot}, difference: expand([${words}]) }`)}
      ];`),
    'src/kernel/emitted.rs': asFile(source`
      //! The kernels. W44[29] is bit 29 of schedule word 44.
      //! ${GENERATED_NOTE}

      #![allow(non_snake_case, unused_variables)]

      pub(super) static KERNELS: &[super::Kernel] = &[
          ${kernels.map(({ architecture, name }) => [GUARDS[architecture], `${name}::KERNEL,`])}
      ];

      ${kernels.map(kernelModule).join('\n\n')}`),
  };
}
