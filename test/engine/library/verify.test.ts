import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { verify } from '../../../engine/index.ts';
import { collisionFile, scratch, testWith } from '../../tools.ts';

testWith('git')('verify resolves with the report, whatever the verdict', async () => {
  const cwd = scratch();
  execFileSync('git', ['init', '--quiet'], { cwd });
  execFileSync('git', ['hash-object', '-w', collisionFile('shattered-1.pdf')], { cwd });
  expect(await verify(cwd)).toMatchObject({ verdict: 'verified', objects: 1 });
  expect(await verify(cwd, { contents: true })).toMatchObject({ verdict: 'collision' });
  expect(await verify(cwd, { signal: AbortSignal.abort() })).toMatchObject({
    verdict: 'incomplete',
  });
});

test('verify rejects a wrong argument', async () => {
  await expect(verify(42)).rejects.toThrow(TypeError);
});
