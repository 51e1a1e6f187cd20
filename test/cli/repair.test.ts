import { spawnSync } from 'node:child_process';
import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import {
  git,
  GIT_ENVIRONMENT,
  testWithGitAndByteNames,
  testWithGitOnUnix as test,
} from '../engine/repository/git.ts';
import {
  cloneOf,
  commit,
  contentsOf,
  flipIn,
  idOf,
  original,
  packOf,
  refsOf,
  server,
} from '../engine/repository/repair/fixtures.ts';
import { SANITIZER, scratch, sha1scope, write } from '../tools.ts';

function damaged() {
  const folder = server();
  const pack = packOf(folder);
  flipIn(pack, idOf(folder, 'main~'));
  return { folder, pack };
}

test('a dry run prints the steps and writes nothing, and the repair then does them', () => {
  const { folder, pack } = damaged();
  const before = contentsOf(folder);
  const dry = sha1scope(['repair', folder, '--from', original(), '--dry-run']);
  expect(dry.status).toBe(1);
  expect(dry.stdout.split('\n').filter((line) => /^(would|left)/.test(line))).toEqual([
    `would: replace the damaged pack ${pack}`,
  ]);
  expect(contentsOf(folder)).toEqual(before);
  const { status, stdout } = sha1scope(['repair', folder, '--from', original()]);
  expect(stdout).toMatch(/^step: replace the damaged pack .*\nverified: /);
  expect(status).toBe(0);
});

test('the JSON has the steps, what is left and the report, and the exit code is that of verify', () => {
  const { folder } = damaged();
  const { status, stdout } = sha1scope(['repair', '--all', dirname(folder), '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    steps: [],
    left: [{ repository: folder, command: `sha1scope repair ${folder} --from CLONE` }, {}],
    report: { verdict: 'corrupt', repositories: [{ path: folder }] },
  });
});

test('a wrong path or clone, or no git, is one line', () => {
  const { folder } = damaged();
  for (const [args, env, message] of [
    [[scratch()], process.env, /is not a git repository/],
    [[packOf(folder)], process.env, /is a pack/],
    [[folder, '--from', scratch()], process.env, /is not a git repository/],
    [[folder, '--from', original()], { ...process.env, PATH: scratch() }, /needs git/],
  ]) {
    const { status, stdout, stderr } = sha1scope(['repair', ...args], { env });
    expect([status, stdout, stderr.split('\n')]).toEqual([
      1,
      '',
      [expect.stringMatching(message), ''],
    ]);
  }
});

testWithGitAndByteNames(
  'a script finds us off the PATH, keeps a path as text, and does no harm later',
  () => {
    const [top, folder] = [scratch(), server()];
    const name = Buffer.from(`${top}/it's $(touch ran) \`x\` "\\ \n*: \xe9`, 'latin1');
    const [link, script, clone] = [join(top, 'link'), join(top, 'repair.sh'), cloneOf(folder)];
    flipIn(packOf(folder), idOf(folder, 'main~'));
    write(join(folder, 'refs/heads/main'), '');
    renameSync(folder, name);
    symlinkSync(name, link);
    const { stdout } = sha1scope(['verify', link, '--repair-script', script]);
    expect(stdout).toMatch(/^cause: .*\nremedy: run "sh .*repair.sh CLONE"/);
    const run = () =>
      spawnSync('sh', [script, clone], {
        cwd: top,
        env: { ...GIT_ENVIRONMENT, ...SANITIZER, SHA1SCOPE_HOME: top },
        encoding: 'utf8',
      });
    expect(run()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^verified: /m) });
    commit(clone, 'later');
    git(clone, 'push', '-q', link, 'main', 'main:newer');
    const refs = refsOf(link);
    expect(run().status).toBe(0);
    expect(refsOf(link)).toBe(refs);
    expect(existsSync(join(top, 'ran'))).toBe(false);
  },
);
