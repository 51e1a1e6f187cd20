/** The summary claims just what was checked. */
import { execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { verify } from '../../../engine/repository/verify.ts';
import { write } from '../../tools.ts';
import { copyOf, git, repack, testWithGit, testWithGitOnUnix } from './git.ts';
import { original } from './sound-repository.ts';

const summaryOf = async (...args) => (await verify(...args)).summary;

testWithGit('ids are said to match only where something states them', async () => {
  const folder = copyOf(original());
  const { pack, index } = repack(folder);
  expect(await summaryOf(pack)).toContain('their ids and checksums match;');
  write(join(folder, '.git/objects/pack/copy.pack'), readFileSync(pack));
  expect(await summaryOf(folder)).toContain('match, but for those of 1 pack with no index');
  rmSync(index);
  expect(await summaryOf(pack)).toMatch(
    /^(?!.*ids and).*there is no index to compare their ids with/,
  );
});

testWithGit('what was left out is named', async () => {
  expect(await summaryOf(original())).toMatch(
    /the spelling .* files' own contents, were not checked\.$/,
  );
  expect(await summaryOf(original(), { contents: true })).toMatch(
    /the spelling of commits and trees was not checked\.$/,
  );
  expect(await summaryOf(original(), { storedOnly: true })).toContain(
    'refs and connectivity were not checked',
  );
});

testWithGitOnUnix('objects with no ref get a notice, whose advice finds the tip', async () => {
  const folder = copyOf(original());
  git(folder, 'tag', '-d', 'v1');
  git(folder, 'pack-refs', '--all');
  write(join(folder, '.git/packed-refs'), '');
  const { verdict, notices } = await verify(folder);
  expect(verdict).toBe('verified');
  const [, command] = /holds objects but no ref.*?"(.*?)"/.exec(
    notices.map(({ message }) => message).join(),
  );
  const tag = git(original(), 'rev-parse', 'v1');
  expect(execSync(command, { encoding: 'utf8', stdio: 'pipe' })).toContain(tag);
  git(folder, 'branch', 'found', tag);
  expect(git(folder, 'rev-parse', 'found')).toBe(git(original(), 'rev-parse', 'main'));
  expect((await verify(folder)).notices).toEqual([]);
});
