import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, write } from '../tools.ts';

test.for([
  ['packs/a.cc', 'git/objects/source.h', 0],
  ['objects/a.h', 'git/packs/pack.h', 1],
  ['inflate/a.cc', 'git/session.h', 1],
  ['objects/a.h', '../packs/pack.h', 1],
  ['new/a.h', 'git/bytes.h', 1],
])('with %s including %s, the check of layers exits %i', ([file, header, status]) => {
  const folder = scratch();
  write(join(folder, file), `#include "${header}"\n`);
  const run = spawnSync(process.execPath, ['scripts/check-includes.mjs', folder], { cwd: ROOT });
  expect(run.status).toBe(status);
});
