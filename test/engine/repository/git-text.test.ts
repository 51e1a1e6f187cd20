import { expect } from 'vitest';
import { parseConfig } from '../../../engine/repository/git-text.ts';
import { scratch } from '../../tools.ts';
import { git, testWithGit } from './git.ts';
import { saved } from './pack-writer.ts';

testWithGit('a config file reads as it does for git', () => {
  const text = [
    '[Extensions] ObjectFormat = "sha256" ; why not',
    '# objectformat = sha1',
    '[submodule "a]\\"b"]\r',
    '\tpath = "dé; #1"\\',
    'x\\ty  # two lines',
  ].join('\n');
  const listed = git(scratch(), 'config', '-f', saved(text, 'config'), '--list').split('\n');
  expect(parseConfig(text).map(({ name, value }) => `${name}=${value}`)).toEqual(
    listed.map((line) => line.replace('.a]"b', '')),
  );
});
