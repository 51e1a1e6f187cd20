/** Long reflogs, large staging indexes and many refs take no object for each of their lines. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { preloading, SANITIZER, sha1scope, write } from '../../tools.ts';
import { copyOf, git, gitBytes, testWithGitOnUnix } from './git.ts';
import { original } from './sound-repository.ts';

// The sanitizers keep freed memory.
const measured = SANITIZER.LD_PRELOAD ? test.skip : testWithGitOnUnix;

function megabytesToVerify(folder) {
  const NODE_OPTIONS = preloading(
    "process.on('exit', () => console.error(process.resourceUsage().maxRSS))",
  );
  const { status, stderr } = sha1scope(['verify', folder], {
    env: { ...process.env, NODE_OPTIONS },
  });
  expect(status).toBe(0);
  return (Number(stderr) * 1024) / 1e6;
}

measured('a reflog of two million lines takes under 250 MB', () => {
  const folder = copyOf(original());
  const [tip, parent] = git(folder, 'rev-parse', 'main', 'main~').split('\n');
  const line = (from, to) =>
    `${from} ${to} Test <test@example.com> 1700000000 +0000\tcheckout: moving\n`;
  const file = join(folder, '.git/logs/HEAD');
  write(file, '');
  const piece = Buffer.from((line(tip, parent) + line(parent, tip)).repeat(10_000));
  for (let count = 0; count < 100; count++) appendFileSync(file, piece);
  expect(megabytesToVerify(folder)).toBeLessThan(250);
});

measured('a staging index of a million paths takes under 350 MB', () => {
  const folder = copyOf(original());
  const id = git(folder, 'rev-parse', 'main:docs/story');
  const lines = Array.from(
    { length: 1e6 },
    (_, at) => `100644 ${id}\tsource/${1000 + Math.floor(at / 1000)}/file-${1e6 + at}.c\n`,
  );
  gitBytes(folder, ['update-index', '--index-info'], lines.join(''));
  expect(megabytesToVerify(folder)).toBeLessThan(350);
});

for (const [what, names, most] of [
  ['one commit', ['main'], 250],
  ['two commits by turns', ['main', 'main~'], 320],
] as const) {
  measured(`a million packed refs that name ${what} take under ${most} MB`, () => {
    const folder = copyOf(original());
    const ids = git(folder, 'rev-parse', ...names).split('\n');
    git(folder, 'pack-refs', '--all');
    const lines = Array.from(
      { length: 1e6 },
      (_, at) => `${ids[at % ids.length]} refs/under-review/${1e6 + at}/head\n`,
    );
    appendFileSync(join(folder, '.git/packed-refs'), lines.join(''));
    expect(megabytesToVerify(folder)).toBeLessThan(most);
  });
}
