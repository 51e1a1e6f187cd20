import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect } from 'vitest';
import { countBits, range } from '../../../solver/bits.ts';
import {
  DVS,
  KERNEL_PAIRS,
  kernelId,
  pairId,
  parseKernelId,
  shippedPlan,
  widthOf,
} from '../../../solver/index.ts';
import { maskOf } from '../../../solver/conditions.ts';
import { KNOWN_COLLISIONS, openssl, seededBytes } from '../../engine/known-answers.ts';
import { REFERENCE } from '../../reference.ts';
import { installed, testWith } from '../../tools.ts';
import { askReference, buildCore, CHOSEN_BUILDS, fixtureFile, linkHarness } from './builds.ts';
import { BLOCK_SETS, blocksOf, entersTail, mixedBlocks, plants } from './fixtures.ts';

const [SAFE_HASH, REDUCED_ROUND, NO_FILTER, PLAIN] = [1, 2, 4, 8];
const [FULL_AVX2, NEOVERSE_V] = [128, 256];
const SLOW = 600_000;
const ATTACKED = KNOWN_COLLISIONS[0].bytes.subarray(0, 1500);

/** What each emulated CPU must get: its default pairs for one message and for many, and its screens. */
const EMULATED = {
  aarch64: ['armv8+bitslice armv8x2+bitslice', ['scalar', 'neon', 'armv8']],
  nehalem: ['portable+sse2 sse2x4+bitslice', ['scalar', 'sse2']],
  haswell: ['portable+avx2 avx2x8+bitslice', ['scalar', 'sse2', 'avx2']],
  wasm: ['portable+simd128 simd128x4+bitslice', ['scalar', 'simd128']],
};

describe.each(CHOSEN_BUILDS)('the $name build', (build) => {
  const { name } = build;
  const tools = [build.cc, ...(build.emulator?.slice(0, 1) ?? [])];
  const test = (title, body, ...more) => testWith(...tools, ...more)(title, body, SLOW);
  let archive, harness;

  beforeAll(async () => {
    if (!tools.every(installed)) return;
    archive = await buildCore(build);
    harness = linkHarness(build, archive);
  }, SLOW);

  const digests = (bytes, modes, shortest = bytes.length) =>
    harness('digests', fixtureFile(bytes), modes, shortest);

  const mixed = () => [fixtureFile(mixedBlocks()), fixtureFile(ATTACKED)];

  test('with each subset of the CPU features, dispatch picks the first pairs that run, and they work', () => {
    const lines = harness('subsets', ...mixed()).map((line) => line.split(' '));
    expect(lines).toHaveLength(2 ** countBits(Number(lines[0][0])));
    const defaults = KERNEL_PAIRS.map((pair) => kernelId({ ...pair, budget: pair.defaultBudget }));
    for (const [features, one, many, ...supported] of lines) {
      const chainsWin = !(features & FULL_AVX2) && supported.some((id) => id.startsWith('shanix2'));
      const runnable = defaults.filter(
        (id) =>
          supported.includes(id) &&
          !(chainsWin && id.startsWith('avx2x8')) &&
          (features & NEOVERSE_V || !id.startsWith('armv8x2')),
      );
      expect(one).toBe(runnable.find((id) => widthOf(parseKernelId(id).compress) === 1));
      expect(many).toBe(runnable[0]);
    }
    expect(lines.at(-1).slice(3)).toEqual([defaults.at(-1)]);
    const pairs = lines[0].slice(1, 3).map((id) => pairId(parseKernelId(id)));
    if (name === 'sixteen') expect(pairs[1]).toBe('avx512x16+bitslice');
    if (name in EMULATED) expect(pairs.join(' ')).toBe(EMULATED[name][0]);
  });

  test('many messages at once end as they would alone, however they are cut up and mixed', () => {
    expect(Number(harness('many', ...mixed())[0])).toBeGreaterThan(100);
  });

  test("every kernel gives OpenSSL's digest for lengths 0 to 300, whole or split", () => {
    const bytes = seededBytes(300, 2);
    const expected = range(301).map((length) => `${openssl(bytes.subarray(0, length))} clean`);
    expect(digests(bytes, 0, 0)).toEqual(expected);
    expect(digests(bytes, PLAIN, 0)).toEqual(expected);
    expect(digests(bytes, NO_FILTER | SAFE_HASH, 300)).toEqual(expected.slice(300));
  });

  test('every kernel flags the real collisions, and defuses them in safe-hash mode', () => {
    const real = KNOWN_COLLISIONS.filter(({ reducedRound }) => !reducedRound);
    expect(real).toHaveLength(4);
    for (const { bytes, safeHash } of real) {
      expect(digests(bytes, 0)).toEqual([`${openssl(bytes)} attack`]);
      expect(digests(bytes, SAFE_HASH)).toEqual([`${safeHash} attack`]);
      expect(digests(bytes.subarray(0, 640), NO_FILTER)[0]).toMatch(/attack$/);
    }
  });

  test('the reduced-round collision is an attack only in reduced-round mode', () => {
    const { bytes, safeHash } = KNOWN_COLLISIONS.find(({ reducedRound }) => reducedRound);
    expect(digests(bytes, SAFE_HASH)).toEqual([`${openssl(bytes)} clean`]);
    expect(digests(bytes, SAFE_HASH | REDUCED_ROUND)).toEqual([`${safeHash} attack`]);
  });

  for (const [title, make] of Object.entries(BLOCK_SETS)) {
    // Without the reference library the table stands in; reference.test.ts ties the two together.
    const oracle = installed(REFERENCE) ? 'reference library' : 'table of conditions';
    test(`every kernel's mask is that of the ${oracle} on ${title}`, () => {
      const bytes = make();
      const masks = installed(REFERENCE)
        ? askReference([], bytes)
        : Uint32Array.from(blocksOf(bytes), maskOf);
      const checked = harness('masks', fixtureFile(bytes), fixtureFile(masks));
      expect(checked).toHaveLength(harness('kernels').length);
    });
  }

  test('every kernel enters the tail exactly when its plan says so', () => {
    const bytes = seededBytes(64 * 100, 3);
    const blocks = blocksOf(bytes);
    const lines = harness(
      'masks',
      fixtureFile(bytes),
      fixtureFile(Uint32Array.from(blocks, maskOf)),
    );
    const predicted = lines.map((line) => {
      const spec = parseKernelId(line.split(' ')[0]);
      const plan = shippedPlan(spec.isa, spec.budget);
      return `${kernelId(spec)} ${blocks.filter((block) => entersTail(plan, block)).length}`;
    });
    expect(lines).toEqual(predicted);
  });

  test('every recompression routine finds an attack planted for each DV, in each lane', () => {
    const screens = harness('screens', fixtureFile(plants()));
    if (name in EMULATED) expect(screens).toEqual(EMULATED[name][1]);
    else expect(screens.length).toBeGreaterThan(1);
  });

  test('every kernel finds an attack planted for each DV, at any place and in any lane', () => {
    const [found] = harness('planted', fixtureFile(plants()));
    expect(Number(found)).toBeGreaterThan(DVS.length * harness('kernels').length);
  });

  if (build.emulator || build.flags || process.platform !== 'linux') return;

  test(
    'the core calls no allocator',
    () => {
      expect(execFileSync('nm', ['-u', archive], { encoding: 'utf8' })).not.toMatch(
        /alloc|memalign|mmap/,
      );
    },
    'nm',
  );

  if (process.arch !== 'x64') return;

  test(
    'no SHA instruction can meet a dirty upper half of a vector register',
    () => {
      const listing = execFileSync('objdump', ['-d', '--no-show-raw-insn', archive], {
        encoding: 'utf8',
        maxBuffer: 1 << 28,
      });
      const wide = listing.split('\n\n').filter((code) => /%[yz]mm/.test(code));
      expect(wide.length).toBeGreaterThan(0);
      const nameOf = (code) => code.slice(0, code.indexOf('\n'));
      expect(wide.filter((code) => /\tsha1/.test(code)).map(nameOf)).toEqual([]);
      const leavesDirty = (code) =>
        code
          .split(/\t(?:ret|call)/)
          .slice(0, -1)
          .some((run) => /%[yz]mm/.test(run.split('vzeroupper').at(-1)));
      expect(wide.filter(leavesDirty).map(nameOf)).toEqual([]);
    },
    'objdump',
  );
});
