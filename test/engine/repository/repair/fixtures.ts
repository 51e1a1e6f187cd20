/** A small history, and ways to harm and to repair it. */
import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { repair } from '../../../../engine/repository/repair/repair.ts';
import { scratch, write } from '../../../tools.ts';
import {
  copyOf,
  flipped,
  git,
  gitAccepts,
  gitIsAtLeast,
  gitRun,
  lazily,
  loosePath,
  makeRepository,
} from '../git.ts';
import { filesIn } from './world.ts';

/** Eight commits on main, whose reflog has the last three, and the tag v1. */
export const original = lazily(() => {
  const folder = makeRepository({ commits: 6 });
  git(folder, 'reset', '-q', '--hard');
  for (const name of ['seven', 'eight']) commit(folder, name);
  return folder;
});

export const working = () => copyOf(original());

/** Moves the refs into a reftable where this git can, and says whether it did. */
export function migrateIfPossible(folder) {
  const isPossible = gitIsAtLeast(2, 48);
  if (isPossible) git(folder, 'refs', 'migrate', '--ref-format=reftable');
  return isPossible;
}

/** Packs the refs with so many new tags that git does not merge the next small reftable into theirs. */
export function packManyRefs(folder) {
  for (let at = 0; at < 30; at++) git(folder, 'tag', `tag-${at}`);
  git(folder, 'pack-refs', '--all');
}

export function cloneOf(folder, ...flags) {
  const clone = join(scratch(), flags.length > 0 ? 'app.git' : 'app');
  git(scratch(), 'clone', '-q', '--template=', ...flags, folder, clone);
  return clone;
}

/** A bare repository with one pack, packed refs and no reflogs. */
export const server = () => cloneOf(original(), '--bare', '--no-local');

export const unrelated = lazily(() => makeRepository({ commits: 1, salt: 'other' }));

export const idOf = (folder, name) => git(folder, 'rev-parse', name);
export const refsOf = (folder) => git(folder, 'ls-remote', '.');

export function commit(folder, name) {
  write(join(folder, name), `${name}\n`);
  git(folder, 'add', name);
  git(folder, 'commit', '-qm', name);
  return idOf(folder, 'HEAD');
}

export function stash(folder, text) {
  write(join(folder, 'seven'), text);
  git(folder, 'stash', '-q');
  return idOf(folder, 'stash');
}

export const stashesOf = (folder) => git(folder, 'stash', 'list', '--format=%H').split('\n');
export const lose = (folder, name) => rmSync(loosePath(folder, idOf(folder, name)));

/** Gives a file new bytes, and leaves alone those that share it by a hard link. */
export function change(file, edit) {
  const bytes = edit(readFileSync(file));
  rmSync(file);
  write(file, bytes);
}

export const packOf = (folder) =>
  filesIn(folder).find(
    (file) => /objects\/pack\/.*\.pack$/.test(file) && !file.includes('damaged-'),
  );

/** Rows of `git verify-pack`: id, type, size, packed size, offset, and for a delta depth and base. */
export const entriesOf = (pack) =>
  git('/', 'verify-pack', '-v', pack)
    .split('\n')
    .filter((line) => /^[\da-f]{40} /.test(line))
    .map((line) => line.split(/ +/));

export function flipIn(pack, id) {
  const [, , , size, offset] = entriesOf(pack).find(([each]) => each === id);
  change(pack, (bytes) => flipped(bytes, Number(offset) + Number(size) - 2));
}

export const contentsOf = (folder) =>
  filesIn(folder).map(
    (file) => `${file} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`,
  );

/** Expects a repair that leaves nothing, and after which git is content. */
export async function mend(folder, options = {}) {
  const result = await repair([folder], options);
  expect(result.left).toEqual([]);
  expect(result.report.problems).toEqual([]);
  expect(result.report.verdict).toBe('verified');
  const { status, stderr } = gitRun(folder, ['fsck', '--no-dangling']);
  expect([status, /^error.*/m.exec(stderr)?.[0]]).toEqual([0, undefined]);
  return result;
}

/** Whether an object outlasts the hardest cleaning. */
export function outlastsGc(folder, id) {
  gitRun(folder, ['reflog', 'expire', '--all', '--expire-unreachable=now']);
  gitRun(folder, ['gc', '-q', '--prune=now']);
  return gitAccepts(folder, 'rev-list', '--objects', '--quiet', id);
}
