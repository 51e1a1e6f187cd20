import { cpSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Inventory } from '../../../engine/repository/inventory.ts';
import { readPackedRefs, readReftables } from '../../../engine/repository/ref-storage.ts';
import { parseReftable, ReftableError } from '../../../engine/repository/reftable.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { ROOT, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  fsck,
  git,
  loosePath,
  rewrite,
  testWithGit,
  testWithGitOnUnix,
} from './git.ts';
import { count, expectVerified, original } from './sound-repository.ts';

const fresh = () => realpathSync(copyOf(original()));

testWithGit('a ref is corrupt just where git fsck objects to it', async () => {
  const folder = fresh();
  const id = git(folder, 'rev-parse', 'main');
  for (const [name, text, sound] of [
    ['refs/heads/crlf', `${id.toUpperCase()}\r\n`, true],
    ['refs/heads/main.lock', 'junk', true],
    ['refs/remotes/origin/HEAD', 'ref: refs/heads/main\n', true],
    ['refs/remotes/origin/HEAD', 'ref: refs/remotes/origin/gone\n', false],
    ['refs/heads/loop', 'ref: refs/heads/loop\n', false],
    ['refs/heads/empty', '', false],
    ['refs/heads/zeroed', '\0'.repeat(41), false],
    ['refs/heads/long', `${id}0\n`, false],
    ['refs/heads/main (1)', `${id}\n`, false],
    ['packed-refs', `${'ab'.repeat(20)} refs/heads/main\n`, true],
    ['packed-refs', `${id} refs/heads/cut`, false],
    ['packed-refs', `^${id}\n`, false],
    ['shallow', 'junk\n', false],
  ]) {
    const file = join(folder, '.git', name);
    write(file, text);
    expect(fsck(folder).content, name).toBe(sound);
    expect((await verify(folder)).problems, name).toMatchObject(
      sound ? [] : [{ kind: 'corrupt', file }],
    );
    rmSync(file);
  }
});

// Every git passes over such a file when it reads refs. Only the fsck of newer ones objects to its name.
testWithGit("the Finder's refs/.DS_Store is no ref", async () => {
  const folder = fresh();
  const refs = git(folder, 'for-each-ref');
  write(join(folder, '.git/refs/.DS_Store'), 'junk');
  expect(git(folder, 'for-each-ref')).toBe(refs);
  await expectVerified(folder);
});

testWithGitOnUnix('HEAD may be unborn or a symbolic link, but not lost', async () => {
  const folder = fresh();
  const head = join(folder, '.git/HEAD');
  rmSync(head);
  expect((await verify(folder)).problems).toMatchObject([{ kind: 'corrupt', file: head }]);
  symlinkSync('refs/heads/unborn', head);
  expect((await expectVerified(folder)).refs).toBe(2);
});

testWithGit('packed refs read as they do for git, after any change of a byte', async () => {
  const folder = fresh();
  git(folder, 'pack-refs', '--all');
  const file = join(folder, '.git/packed-refs');
  const sound = readFileSync(file);
  const change = fc.tuple(
    fc.noBias(fc.nat(sound.length - 1)),
    fc.constantFrom('\n', ' ', '^', '#', '0', 'g'),
  );
  const property = async ([at, character]) => {
    write(file, Buffer.from(sound).fill(character, at, at + 1));
    const inventory = new Inventory();
    await readPackedRefs(join(folder, '.git'), inventory);
    const refused = /fatal: (unexpected|unterminated) line/.test(
      fsck(folder, '--connectivity-only').output,
    );
    expect(inventory.problems.length > 0).toBe(refused);
  };
  await fc.assert(fc.asyncProperty(change, property), { seed: 1, numRuns: 30 });
});

/**
 * git 2.56 wrote each fixture, for the objects of makeRepository(). The first table has small blocks,
 * an index and logs, and later ones move and delete refs. `expected` is from `git for-each-ref`.
 */
describe('reftable', () => {
  const fixture = (format) => join(ROOT, 'test/engine/repository/fixtures/reftables', format);
  const tablesIn = (folder) =>
    readdirSync(join(folder, 'reftable'))
      .filter((name) => name.endsWith('.ref'))
      .map((name) => join(folder, 'reftable', name));

  test.each(['sha1', 'sha256'])(
    'a stack of tables has the refs that git lists, with %s',
    async (format) => {
      const inventory = new Inventory();
      const refs = await readReftables(fixture(format), inventory);
      const lines = [...refs].map(([name, { value }]) => `${name} ${value.id ?? value.target}\n`);
      expect(lines.sort().join('')).toBe(readFileSync(join(fixture(format), 'expected'), 'utf8'));
      expect(inventory.problems).toEqual([]);
    },
  );

  testWithGit('its refs are followed, and a lost or cut table is damage', async () => {
    const folder = fresh();
    const gitDir = join(folder, '.git');
    write(
      join(gitDir, 'config'),
      '[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n',
    );
    write(join(gitDir, 'HEAD'), 'ref: refs/heads/.invalid\n');
    cpSync(join(fixture('sha1'), 'reftable'), join(gitDir, 'reftable'), { recursive: true });
    await expectVerified(folder, count());

    const oid = git(original(), 'rev-parse', 'v1');
    rmSync(loosePath(folder, oid));
    expect((await verify(folder)).problems).toMatchObject([{ oid, ref: 'refs/tags/v1' }]);
    const file = tablesIn(gitDir).at(-1);
    for (const spoil of [
      () => rewrite(file, (bytes) => bytes.subarray(0, -1)),
      () => rmSync(file),
    ]) {
      spoil();
      expect((await verify(folder)).problems).toContainEqual(
        expect.objectContaining({ kind: 'corrupt', file }),
      );
    }
  });

  test('any damage to a table is either read or refused in words', () => {
    const tables = ['sha1', 'sha256']
      .flatMap((format) => tablesIn(fixture(format)))
      .map((file) => readFileSync(file));
    const flips = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.integer({ min: 1, max: 255 })), {
      maxLength: 4,
    });
    const outcomes = new Set();
    const property = (table, changes, cut) => {
      const bytes = changes.reduce(
        (each, [at, bits]) => flipped(each, at % each.length, bits),
        table,
      );
      try {
        outcomes.add(Array.from(parseReftable(bytes.subarray(0, cut))).length > 0);
      } catch (error) {
        expect(error).toBeInstanceOf(ReftableError);
        outcomes.add(error.message);
      }
    };
    const cuts = fc.option(fc.nat(200), { nil: undefined, freq: 2 });
    fc.assert(fc.property(fc.constantFrom(...tables), flips, cuts, property), {
      seed: 1,
      numRuns: 4000,
    });
    expect(outcomes.size).toBeGreaterThan(8);
  });
});
