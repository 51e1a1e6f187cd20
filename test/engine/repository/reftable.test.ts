/**
 * git 2.56 wrote each fixture, for the objects of makeRepository(). The first table has small blocks
 * and an index, and later ones have logs, and move and delete refs. `expected` is from
 * `git for-each-ref`. A git that reads reftables is asked too.
 */
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Notes } from '../../../engine/repository/faults.ts';
import { Malformed } from '../../../engine/repository/formats/flaw.ts';
import { parseReftable } from '../../../engine/repository/formats/reftable.ts';
import { readStack, readTables } from '../../../engine/repository/snapshot/refs.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { ROOT, scratch, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  forGit,
  git,
  gitIsAtLeast,
  gitRun,
  loosePath,
  rewrite,
  testWithGit,
} from './git.ts';
import { count, expectVerified, original } from './sound-repository.ts';

const FORMATS = ['sha1', 'sha256'];
const fixture = (format) => join(ROOT, 'test/engine/repository/fixtures/reftables', format);
const expected = (format) => readFileSync(join(fixture(format), 'expected'), 'utf8');
const tablesIn = (folder) =>
  readdirSync(join(folder, 'reftable'))
    .filter((name) => name.endsWith('.ref'))
    .map((name) => join(folder, 'reftable', name));
const listing = (refs) => refs.map(({ name, id, target }) => `${name} ${id ?? target}\n`).join('');
const configWith = (storage) =>
  `[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = ${storage}\n`;

function repository() {
  const folder = copyOf(original());
  const gitDir = join(folder, '.git');
  write(join(gitDir, 'config'), configWith('reftable'));
  write(join(gitDir, 'HEAD'), 'ref: refs/heads/.invalid\n');
  for (const ref of ['heads/main', 'tags/v1']) rmSync(join(gitDir, 'refs', ref));
  cpSync(join(fixture('sha1'), 'reftable'), join(gitDir, 'reftable'), { recursive: true });
  return { folder, gitDir };
}

function recordsOf(bytes, format) {
  const records = { refs: [], logs: [] };
  parseReftable(bytes, 'table', format, records);
  return records;
}

test.each(FORMATS)('a stack of tables has the refs that git lists, with %s', (format) => {
  const notes = new Notes();
  expect(listing(readStack(fixture(format), format, notes).refs)).toBe(expected(format));
  expect(notes.faults).toEqual([]);
});

testWithGit('its refs are followed, and its logs read', async () => {
  const { folder, gitDir } = repository();
  await expectVerified(folder, count());
  const { reflogs } = readStack(gitDir, 'sha1', new Notes());
  expect(reflogs).not.toEqual([]);
  for (const reflog of gitIsAtLeast(2, 45) ? reflogs : []) {
    const listed = git(folder, 'log', '-g', '--format=%H', reflog.name).split('\n');
    const newest = [...new Set(listed)].map((id) => [`${reflog.name}@{${listed.indexOf(id)}}`, id]);
    // The id before the oldest entry comes last, and git lists no entry for it.
    const roots = reflog.roots().slice(0, newest.length);
    expect(roots.map(({ name, id }) => [name, id])).toEqual(newest);
  }
  const oid = git(original(), 'rev-parse', 'v1');
  rmSync(loosePath(folder, oid));
  expect((await verify(folder)).problems).toMatchObject([{ oid, ref: 'refs/tags/v1' }]);
});

testWithGit('the tables may be in a folder that the config names', async () => {
  const { folder, gitDir } = repository();
  const elsewhere = scratch();
  const { refs } = await verify(folder);
  renameSync(join(gitDir, 'reftable'), join(elsewhere, 'reftable'));
  write(join(gitDir, 'config'), configWith(`reftable://${forGit(elsewhere)}`));
  if (gitIsAtLeast(2, 54)) expect(git(folder, 'tag')).toContain('v1');
  expect((await expectVerified(folder, count())).refs).toBe(refs);
});

const cut = (length) => (file) => rewrite(file, (bytes) => bytes.subarray(0, length));
const table = (gitDir) => tablesIn(gitDir).at(-1);
const named = (name) => (gitDir) => join(gitDir, name);

for (const [what, fileIn, spoil, cause] of [
  ['a cut table', table, cut(-1), 'reftable'],
  ['a lost table', table, rmSync, 'reftable'],
  ['an emptied list', named('reftable/tables.list'), cut(0), 'reftable'],
  ['a list without its last newline', named('reftable/tables.list'), cut(-1), 'reftable'],
  [
    'a slash in the list',
    named('reftable/tables.list'),
    (file) => write(file, 'a/b\n'),
    'reftable',
  ],
  ['a lost HEAD file', named('HEAD'), rmSync, 'head'],
  ['a lost config', named('config'), rmSync, 'config'],
]) {
  testWithGit(`${String(what)} is damage`, async () => {
    const { folder, gitDir } = repository();
    const file = fileIn(gitDir);
    spoil(file);
    if (gitIsAtLeast(2, 45)) expect(gitRun(folder, ['for-each-ref']).stdout).toBe('');
    expect((await verify(folder)).problems).toMatchObject([{ kind: 'corrupt', file, cause }]);
  });
}

testWithGit('every ref is salvaged from a stack that has lost its list and a footer', () => {
  const { gitDir } = repository();
  rmSync(join(gitDir, 'reftable/tables.list'));
  cut(-30)(tablesIn(gitDir)[0]);
  rewrite(table(gitDir), (bytes) => flipped(bytes, 0));
  expect(listing(readTables(tablesIn(gitDir), 'sha1', new Notes()).refs)).toBe(expected('sha1'));
});

test('no bit of an index block or of the restart points can flip unnoticed', () => {
  const bytes = readFileSync(tablesIn(fixture('sha1'))[0]);
  const blockBytes = bytes.readUIntBE(5, 3);
  const index = Number(bytes.readBigUInt64BE(bytes.length - 44));
  const places = [];
  for (let start = 0; start <= index; start += blockBytes) {
    const end = start + bytes.readUIntBE((start || 24) + 1, 3);
    const restarts = end - 2 - 3 * bytes.readUInt16BE(end - 2);
    for (let at = start === index ? start : restarts; at < end; at++) places.push(at);
  }
  expect(places.length).toBeGreaterThan(60);
  for (const at of places) {
    for (let bit = 0; bit < 8; bit++) {
      expect(() => recordsOf(flipped(bytes, at, 1 << bit), 'sha1'), `${at} ${bit}`).toThrow(
        Malformed,
      );
    }
  }
});

test('any damage to a table is either read or refused in words', () => {
  const tables = FORMATS.flatMap((format) =>
    tablesIn(fixture(format)).map((file) => [readFileSync(file), format]),
  );
  const flips = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 })), {
    maxLength: 4,
  });
  const outcomes = new Set();
  const property = ([sound, format], changes, length) => {
    const bytes = changes.reduce(
      (each, [at, bits]) => flipped(each, at % each.length, bits),
      sound,
    );
    try {
      outcomes.add(recordsOf(bytes.subarray(0, length), format).refs.length > 0);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      outcomes.add(error.message);
    }
  };
  const lengths = fc.option(fc.nat(200), { nil: undefined, freq: 2 });
  fc.assert(fc.property(fc.constantFrom(...tables), flips, lengths, property), {
    seed: 1,
    numRuns: 2000,
  });
  expect(outcomes.size).toBeGreaterThan(12);
});
