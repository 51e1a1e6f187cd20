/** The repair script on damage that the random histories seldom have. */
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { verify } from '../../../engine/repository/verify.ts';
import { CLI, SANITIZER, scratch, sha1scope, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  fsck,
  git,
  lazily,
  loosePath,
  makeRepository,
  objectIds,
  repack,
  rewrite,
  testWithGitAndByteNames,
  testWithGitOnUnix as test,
} from './git.ts';
import { runScript } from './oracle/repair.ts';

const original = lazily(() => makeRepository({ commits: 8 }));

/** It has the first four commits of the eight. */
const oldClone = lazily(() => {
  const clone = scratch();
  git(clone, 'init', '--bare');
  git(original(), 'push', clone, 'main~4:refs/heads/main');
  return clone;
});

async function repair(folder, clone = oldClone()) {
  const { verdict, repairScript } = await verify(folder);
  expect(verdict).toBe('corrupt');
  return runScript(repairScript, [clone]);
}

async function expectSound(folder, { status, output }) {
  expect(status, output).toBe(0);
  expect(fsck(folder).content).toBe(true);
  expect((await verify(folder)).problems).toEqual([]);
}

/** Rows of `git verify-pack`: id, type, size, packed size, offset, and for a delta depth and base. */
const entriesOf = (pack) =>
  git(dirname(pack), 'verify-pack', '-v', pack)
    .split('\n')
    .filter((line) => /^[\da-f]{40} /.test(line))
    .map((line) => line.split(/ +/));

const PACK_DAMAGE = {
  'a bad signature': (bytes) => flipped(bytes, 0),
  'a wrong count': (bytes) => flipped(bytes, 11, 1),
  'a bad trailer': (bytes) => flipped(bytes, bytes.length - 1),
  'no trailer': (bytes) => bytes.subarray(0, -20),
  'a damaged entry that the clone has': (bytes, pack) => {
    const pushed = objectIds(oldClone());
    const [, , , size, offset] = entriesOf(pack).find(
      ([id, , , , , depth]) => depth && pushed.includes(id),
    );
    return flipped(bytes, Number(offset) + Number(size) - 2);
  },
};

for (const [name, harm] of Object.entries(PACK_DAMAGE)) {
  test(`a pack with ${name} gives up all that only it has`, async () => {
    const folder = copyOf(original());
    const { pack } = repack(folder);
    const damaged = harm(readFileSync(pack), pack);
    rewrite(pack, () => damaged);
    expect((await verify(folder)).diagnosis).toBe(`${pack} is damaged`);
    await expectSound(folder, await repair(folder));
    expect(objectIds(folder)).toEqual(objectIds(original()));
    const attic = readdirSync(join(folder, '.git')).find((each) => each.startsWith('damaged-'));
    expect(readFileSync(pack.replace('.git/', `.git/${attic}/`))).toEqual(damaged);
  });
}

test("deltas that only this copy has are built on the clone's copy of their damaged base", async () => {
  const folder = copyOf(original());
  const { pack } = repack(folder);
  const entries = entriesOf(pack);
  const base = entries.find(([, type, , , , depth]) => type === 'blob' && depth === '1')[6];
  const clone = copyOf(oldClone());
  git(folder, 'push', clone, `${base}:refs/tags/base`);
  rewrite(pack, (bytes) => flipped(bytes, Number(entries.find(([id]) => id === base)[4]) + 9));
  await expectSound(folder, await repair(folder, clone));
  expect(objectIds(folder)).toEqual(objectIds(original()));
});

test('what no clone has is named, and is given up only by following the advice', async () => {
  const folder = copyOf(original());
  git(folder, 'branch', 'safe', 'main~2');
  const id = git(folder, 'rev-parse', 'main:docs/story');
  rmSync(loosePath(folder, id));
  const { repairScript } = await verify(folder);
  const { status, output } = runScript(repairScript, [oldClone()]);
  expect(status).toBe(1);
  expect(output).toContain(`No clone could supply ${id}`);
  const advice = /"git (update-ref .*) REF"/.exec(output)[1].split(' ');
  for (const ref of ['refs/heads/main', 'refs/tags/v1']) git(folder, ...advice, ref);
  await expectSound(folder, runScript(repairScript, [oldClone()]));
  expect(git(folder, 'rev-parse', 'safe')).toBe(git(original(), 'rev-parse', 'main~2'));
});

test('a branch that holds the null id goes back to where its reflog ends', async () => {
  const folder = copyOf(original());
  git(folder, 'branch', 'topic', 'main~1');
  write(join(folder, '.git/refs/heads/topic'), `${'0'.repeat(40)}\n`);
  await expectSound(folder, await repair(folder));
  expect(git(folder, 'rev-parse', 'topic')).toBe(git(folder, 'rev-parse', 'main~1'));
});

for (const harm of ['flip', 'delete']) {
  test(`a fork's script repairs the pool, after a ${harm} there`, async () => {
    const [pool, fork] = [copyOf(original()), join(scratch(), 'fork')];
    const { pack, index } = repack(pool);
    git(pool, 'clone', '--bare', '--shared', '.', fork);
    if (harm === 'flip') rewrite(pack, (bytes) => flipped(bytes, bytes.length >> 1));
    else for (const file of [pack, index]) rmSync(file);
    await expectSound(fork, await repair(fork, original()));
    expect(fsck(pool).content).toBe(true);
    expect(git(fork, 'count-objects', '-v')).toMatch(/^count: 0\n.*\nin-pack: 0\n/);
  });
}

testWithGitAndByteNames('a path stays text in the script, which ends by verifying', async () => {
  const [top, bin] = [scratch(), scratch()];
  const name = Buffer.from(`${top}/it's $(touch ran) \`x\` "\\ \n*: \xe9`, 'latin1');
  const [folder, link] = [copyOf(original()), join(top, 'link')];
  rmSync(loosePath(folder, git(folder, 'rev-parse', 'main~5')));
  renameSync(folder, name);
  symlinkSync(name, link);
  symlinkSync(CLI, join(bin, 'sha1scope'));
  const script = join(top, 'repair.sh');
  const { status, stdout } = sha1scope(['verify', link, '--repair-script', script]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^cause: .* lacks 1 needed object\nremedy: run "sh .*repair.sh CLONE".*\ncorrupt: /,
  );
  const PATH = [bin, process.env.PATH, dirname(process.execPath)].join(delimiter);
  const variables = { ...SANITIZER, PATH, SHA1SCOPE_HOME: bin };
  const result = runScript(readFileSync(script), [oldClone()], variables);
  await expectSound(link, result);
  expect(result.output).toMatch(/^verified: /m);
  expect(existsSync('ran')).toBe(false);
});

test('the script touches nothing until it is given a clone', async () => {
  const folder = copyOf(original());
  rewrite(loosePath(folder, git(folder, 'rev-parse', 'main')), () => 'junk');
  const { repairScript } = await verify(folder);
  const before = readdirSync(folder, { recursive: true });
  for (const [clones, message] of [
    [[], /Give the path of a sound clone/],
    [[scratch()], /is not a git repository/],
  ]) {
    expect(runScript(repairScript, clones)).toEqual({
      status: 1,
      output: expect.stringMatching(message),
    });
  }
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test('a wrong value that git dies of only in some commands is left out of the config', async () => {
  const folder = copyOf(original());
  git(folder, 'config', 'pack.threads', '2');
  git(folder, 'config', 'pack.writeReverseIndex', 'true\x0e[extensions]');
  const { repairScript } = await verify(folder);
  await expectSound(folder, runScript(repairScript, [oldClone()]));
  git(folder, 'repack', '-ad');
  expect(git(folder, 'config', 'pack.threads').trim()).toBe('2');
});

test('the settings under a damaged heading do not pass to the section before it', async () => {
  const folder = copyOf(original());
  git(folder, 'config', 'first.own', '1');
  git(folder, 'config', 'second.other', '2');
  const file = join(git(folder, 'rev-parse', '--absolute-git-dir').trim(), 'config');
  write(file, readFileSync(file, 'utf8').replace('[second]', 'Zsecond]'));
  await expectSound(folder, runScript((await verify(folder)).repairScript, [oldClone()]));
  expect(git(folder, 'config', '--get-regexp', '^first').trim()).toBe('first.own 1');
});
