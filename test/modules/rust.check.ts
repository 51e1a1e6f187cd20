import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CC } from '../native/core/builds.ts';
import { REFERENCE } from '../reference.ts';
import { ROOT, testWith } from '../tools.ts';
import { expectCaught, exported, exportedExtremes, passes } from './modules.ts';

const test = testWith('cargo', 'aarch64-linux-gnu-gcc', 'qemu-aarch64', 'objdump', CC, REFERENCE);
const ARM = '--target aarch64-unknown-linux-gnu';
const TEST = 'cargo test --release --lib';
const ON_ARM = `CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' ${TEST} ${ARM}`;
const kernelsIn = (folder, line) =>
  passes(folder, `${line} -- --show-output`).match(/(?<=^kernel )[\w+]+/gm);

test('the crate needs nothing else, and is clean under rustfmt and clippy, also without std', () => {
  const folder = exported('rust');
  expect(readFileSync(join(folder, 'Cargo.toml'), 'utf8')).not.toMatch(/dependencies|build/);
  passes(folder, `cargo fmt --check; rustfmt --check ${ROOT}native/export/timing/rust/src/*.rs`);
  for (const flags of ['', ARM, '--no-default-features', `--no-default-features ${ARM}`])
    passes(folder, `cargo clippy --all-targets ${flags} -- -D warnings`);
  passes(folder, 'CARGO_PROFILE_TEST_OPT_LEVEL=1 cargo test');
});

test('it passes its tests on ARM, and on an x86 without SHA-NI', () => {
  const folder = exported('rust');
  const portable = (isa) => [`portable+${isa}`, 'portable+scalar'];
  expect(kernelsIn(folder, ON_ARM)).toEqual(['armv8+neon', ...portable('neon')]);
  const runner = "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER='qemu-x86_64 -cpu Nehalem'";
  expect(kernelsIn(folder, `${runner} ${TEST}`)).toEqual(portable('sse2'));
});

test("every pair passes with no prefix, with a full one, and with a user's plan", () => {
  const folder = exportedExtremes('rust');
  passes(folder, `cargo clippy -- -D warnings; ${TEST}; ${ON_ARM}`);
});

test('SHA-NI never meets a wide register, even in a build for a CPU that has them', () => {
  const folder = exported('rust');
  passes(
    folder,
    'rustc --edition 2021 -O -C target-cpu=znver4 --crate-type lib --emit obj src/lib.rs',
  );
  const functions = passes(folder, 'objdump -d --no-show-raw-insn lib.o').split('\n\n');
  const withSha = functions.filter((text) => text.includes('sha1rnds4'));
  expect(withSha).toHaveLength(3);
  expect(withSha.join('\n').match(/.*[yz]mm.*/g)).toBeNull();
});

test('its tests catch a dropped condition, a dropped DV and a skipped last block', () => {
  expectCaught(exported('rust'), 'CARGO_PROFILE_TEST_OPT_LEVEL=1 cargo test --lib', [
    ['src/kernel/emitted.rs', /let dead: u32 = dead \| .*/, ''],
    ['src/check.rs', '<< dv;', '<< dv & !4;'],
    ['src/check.rs', 'slot.offset < done', 'slot.offset + BLOCK < done'],
  ]);
});
