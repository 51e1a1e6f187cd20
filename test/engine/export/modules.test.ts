// What needs no toolchain of Go or Rust. test/modules has the rest.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportLibrary } from '../../../engine/export/export.ts';
import { moduleFiles } from '../../../engine/export/module-files.ts';
import { Hasher } from '../../../native/hasher.ts';
import { onlyFor } from '../../../solver/conditions.ts';
import { Coverage } from '../../../solver/coverage.ts';
import { defaultKernelsIn } from '../../../solver/dispatch.ts';
import { codeOf } from '../../../solver/emit/code.ts';
import { DVS, FULL_RANKS } from '../../../solver/index.ts';
import { testsOf } from '../../../solver/packing.ts';
import { tailOf } from '../../../solver/plan.ts';
import { scheduleOf } from '../../../solver/schedule.ts';
import { askReference, CC } from '../../native/core/builds.ts';
import { REFERENCE } from '../../reference.ts';
import { scratch, sha1scope, testWith } from '../../tools.ts';

const bytes = (hex) => Buffer.from(hex, 'hex');
const printed = sha1scope(['witnesses']).stdout;
const { dvs } = JSON.parse(printed);
const kernels = defaultKernelsIn('go').map(codeOf);
const data = moduleFiles('go', kernels).get('testdata/witnesses.txt');
const rows = (kind) =>
  data.split('\n').flatMap((line) => (line.startsWith(kind) ? [line.split(' ').slice(1)] : []));

test('witnesses writes the same data each time, with a near miss for each condition', () => {
  const path = join(scratch(), 'witnesses.json');
  expect(sha1scope(['witnesses', '-o', path]).status).toBe(0);
  expect(readFileSync(path, 'utf8')).toBe(printed);
  expect(dvs.map(({ name }) => name)).toEqual(DVS.map(({ name }) => name));
  for (const { name, bit, witnesses, nearMisses } of dvs) {
    const alive = ({ mask }) => (parseInt(mask, 16) >>> bit) & 1;
    expect(witnesses.map(alive)).toEqual([1, 1, 1, 1]);
    expect(nearMisses.map(alive)).toEqual(Array(FULL_RANKS[name]).fill(0));
    for (const { block, mask } of [...witnesses, ...nearMisses])
      expect(data.includes(`block ${block} ${mask}`)).toBe(true);
  }
});

testWith(CC, REFERENCE)("every mask is the reference library's", () => {
  const masks = Uint32Array.from(rows('block'), ([, mask]) => parseInt(mask, 16));
  const blocks = Buffer.concat(rows('block').map(([block]) => bytes(block)));
  expect(askReference([], blocks).equals(Buffer.from(masks.buffer))).toBe(true);
});

test("a planted attack's partner is the one that the core finds, and has that output", () => {
  const after = (chaining, block) => Hasher.start('portable+scalar', {}, chaining).inspect(block);
  for (const { bit, planted } of dvs) {
    for (const { block, chainingIn, chainingOut, partner } of planted) {
      const report = after(chainingIn, bytes(block));
      expect(report.chainingOut).toBe(chainingOut);
      expect(report.partners.find(({ dv }) => dv === bit)).toMatchObject({
        ...partner,
        block: bytes(partner.block),
      });
      expect(after(partner.chainingIn, bytes(partner.block)).chainingOut).toBe(partner.chainingOut);
    }
  }
});

test("the digests of an export's sound messages are Node's", () => {
  const blocks = Buffer.concat(rows('block').map(([block]) => bytes(block)));
  expect([rows('sound').length, rows('attacked').length]).toEqual([10, 4]);
  for (const [length, digest] of rows('sound')) {
    const message = blocks.subarray(0, parseInt(length, 16));
    expect(createHash('sha1').update(message).digest('hex')).toBe(digest);
  }
});

test("without any one condition that it needs, a kernel gets a mask of its export's tests wrong", () => {
  const schedules = rows('block').map(([block]) => scheduleOf(bytes(block)));
  const fails = (w, { a, b, xor }) => (((w[a[0]] >>> a[1]) ^ (w[b[0]] >>> b[1])) & 1) !== xor;
  for (const { prefix } of kernels) {
    const all = [...testsOf(prefix), ...tailOf(prefix)];
    for (const { index, name } of DVS) {
      const own = all.filter(({ mask }) => (mask >>> index) & 1).map((t) => onlyFor(t, 2 ** index));
      const failed = schedules.map((w) => own.filter((each) => fails(w, each)));
      const alone = new Set(failed.filter(({ length }) => length === 1).flat());
      const needed = own.filter(
        (_, at) => new Coverage(own.toSpliced(at, 1)).ranks[name] < FULL_RANKS[name],
      );
      expect(needed.filter((each) => !alone.has(each))).toEqual([]);
    }
  }
});

test('a module leaves out the default that a named kernel takes the place of', () => {
  const directory = scratch();
  exportLibrary({ lang: 'rust', kernel: 'shani+sse2@9', directory });
  const listed = readFileSync(join(directory, 'README.md'), 'utf8').match(/shani\+\w+@\d+/g);
  expect(listed).toEqual(['shani+sse2@9']);
});

test('a Go module takes the path that it is given, and keeps the name of its package', () => {
  const folder = scratch();
  sha1scope(['export', '--lang', 'go', '--module', 'example.com/x/sha1dc', '-o', folder]);
  expect(readFileSync(join(folder, 'go.mod'), 'utf8')).toMatch(/^module example.com\/x\/sha1dc\n/);
  expect(readFileSync(join(folder, 'sha1dc.go'), 'utf8')).toContain('\npackage sha1dc\n');
});
