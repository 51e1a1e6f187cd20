/** On the reader without git's object header, as in attacked-ids.test.ts, real attacks reach us. */
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { tell } from '../../../engine/stand-in/launcher.ts';
import { standIn } from '../../../engine/stand-in/stand-in.ts';
import { flipped, testWithGitOnUnix as test } from '../../engine/repository/git.ts';
import { copy, delta, packBytes, sha1 } from '../../engine/repository/pack-writer.ts';
import { collisionFile } from '../../tools.ts';
import { bare, PLAIN, realGit } from './harness.ts';

vi.mock('../../../native/core.ts', async (original) => {
  const { addonWithoutHeader } = await import('../../engine/repository/no-header.ts');
  let addon;
  return { ...(await original()), addonFor: () => (addon ??= addonWithoutHeader()) };
});

vi.mock('../../../engine/stand-in/launcher.ts', async (original) => {
  const { openSync } = await import('node:fs');
  return { ...(await original()), BELL: openSync('/dev/null'), tell: vi.fn(), say: vi.fn() };
});

test('we refuse an attack ourselves, whole, made by a delta, or before damage', async () => {
  const attack = readFileSync(collisionFile('sha-mbles-1.bin'));
  const shifted = Buffer.concat([Buffer.from('-'), attack]);
  const unshift = delta(shifted.length, attack.length, copy(1, attack.length));
  const whole = packBytes([{ data: attack }, { data: 'innocent' }]).bytes;
  const made = packBytes([{ data: shifted }, { base: 0, data: unshift }]).bytes;
  for (const pack of [whole, made, flipped(whole, whole.length - 22)]) {
    const told = {};
    tell.mockImplementation((word, value) => {
      told[word] = value;
      if (word === 'spool') writeFileSync(value, pack);
    });
    const words = ['--stdin', '--keep', '--pack_header=2,2'];
    const call = { git: realGit(), globals: [], words, env: { ...PLAIN, GIT_DIR: bare() } };
    await standIn(call);
    expect(Object.keys(told).at(-1)).toBe('refuse');
    expect(told.refuse).toMatch(new RegExp(`^${sha1(attack).toString('hex')}.*collision attack$`));
  }
});
