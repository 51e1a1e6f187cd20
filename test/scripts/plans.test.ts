import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from '../tools.ts';

test('a misspelt ISA is refused by name, where it would search nothing', () => {
  const options = { cwd: ROOT, encoding: 'utf8' };
  expect(spawnSync(process.execPath, ['scripts/plans.mjs', 'avx'], options)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^sha1scope: no ISA is called avx; they are .*avx2.*\n$/),
  });
});
