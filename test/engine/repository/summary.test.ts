/** The summary claims just what was checked. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { verify } from '../../../engine/repository/verify.ts';
import { write } from '../../tools.ts';
import { copyOf, repack, testWithGit } from './git.ts';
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
