/** Whatever becomes of Node, and under whatever limits, index-pack ends as git's own would. */
import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { seededBytes } from '../../engine/known-answers.ts';
import {
  copyOf,
  fsck,
  gitBytes,
  lazily,
  testWithGitOnUnix as test,
} from '../../engine/repository/git.ts';
import {
  appending,
  blobId,
  packBytes,
  packHeader,
  saved,
} from '../../engine/repository/pack-writer.ts';
import { CLI, scratch, testWith } from '../../tools.ts';
import {
  bare,
  clone,
  finished,
  folderWith,
  packFiles,
  PLAIN,
  program,
  realGit,
  run,
  throughUs,
} from './harness.ts';

const base = seededBytes(3000, 1);
const blobs = Array.from({ length: 40 }, (_, seed) => ({ data: seededBytes(40_000, seed + 2) }));
const onFirst = { base: 0, data: appending(blobs[0].data, 'tail') };
const WHOLE = packBytes([...blobs, onFirst]).bytes;
const THIN = packBytes([
  ...blobs,
  onFirst,
  { baseId: blobId(base), data: appending(base, '.') },
]).bytes;
const ARGS = ['index-pack', '--stdin', '--fix-thin', '--keep=why', '--report-end-of-input'];

const withBase = lazily(() => {
  const folder = bare();
  gitBytes(folder, ['hash-object', '-w', '--stdin'], base);
  return folder;
});

/** Pushes the thin pack, and gives all that came of it. */
async function receive(git, env) {
  const cwd = copyOf(withBase());
  const result = await run(git, ARGS, { env, cwd, input: THIN, open: true });
  return { ...result, files: packFiles(cwd) };
}
const plainly = lazily(() => receive('git', PLAIN));

test('git has the pack if Node is gone, broken, stalled or without its core', async () => {
  const PATH = [PLAIN.PATH, dirname(process.execPath)].join(delimiter);
  const cases = [
    [{ '.node': '/no/such/node' }, { PATH }, /^sha1scope$/],
    [{ '.program': '/no/such/main.js' }, {}, /did not start/],
    [{ '.program': saved('throw new Error("broken")', 'main.cjs') }, {}, /did not start/],
    [{ '.node': program(scratch(), 'node', 'sleep 60') }, {}, /stalled/],
    [{}, { SHA1SCOPE_CORE: 'wasm' }, /needs the native core/],
  ] as const;
  await Promise.all(
    cases.map(async ([links, variables, taker]) => {
      const us = throughUs(folderWith(links));
      expect(await receive(us.git, { ...us.env, ...variables })).toEqual(await plainly());
      expect(us.takers()).toEqual([expect.stringMatching(taker)]);
    }),
  );
});

test('Node may be killed before or after each thing that it tells the launcher', async () => {
  const script = `const fs = require('node:fs');
    let left = Number(process.env.STEPS);
    for (const name of ['readSync', 'writeSync']) {
      const real = fs[name];
      fs[name] = (fd, ...rest) => {
        if (fd === 3 && left-- === 0) process.kill(process.pid, 'SIGKILL');
        return real(fd, ...rest);
      };
    }
    require(${JSON.stringify(CLI)});`;
  const us = throughUs(folderWith({ '.program': saved(script, 'main.cjs') }));
  for (let steps = 0; us.takers().at(-1) !== 'sha1scope'; steps++) {
    const result = await receive(us.git, { ...us.env, STEPS: steps });
    expect(result, `after ${steps} steps`).toEqual(await plainly());
  }
  expect(us.takers().length).toBeGreaterThan(8);
});

test('Node may be killed at any moment', async () => {
  const node = `(sleep "$DELAY"; kill -KILL $$) 3>&- 4>&- 5>&- &\nexec "${process.execPath}" "$@"`;
  const us = throughUs(folderWith({ '.node': program(scratch(), 'node', node) }));
  await receive(us.git, { ...us.env, DELAY: 60 });
  const kills = Number(process.env.SHA1SCOPE_TEST_KILLS ?? 8);
  for (const byte of seededBytes(kills, 7)) {
    const DELAY = ((byte / 255) * us.log()[0].seconds).toFixed(4);
    expect(await receive(us.git, { ...us.env, DELAY }), `${DELAY} s`).toEqual(await plainly());
  }
  expect(us.takers()).toContainEqual(expect.stringMatching(/^git: sha1scope di/));
});

test('an attack ends with exit code 3, and git never sees it', async () => {
  const node = program(
    scratch(),
    'node',
    String.raw`printf 'refuse it is an attack\0' >&3; cat <&3`,
  );
  const us = throughUs(folderWith({ '.node': node }));
  const stderr = 'fatal: sha1scope refuses the pack: it is an attack\n';
  expect(await receive(us.git, us.env)).toEqual({
    status: 3,
    signal: null,
    stdout: '',
    stderr,
    files: {},
  });
  expect(us.log()).toMatchObject([{ by: 'sha1scope', status: 3 }]);
});

/** Starts index-pack, and waits until Node has the start of the pack. */
async function begin(command, env) {
  const cwd = bare();
  const child = spawn('sh', ['-c', `${command} index-pack --stdin --keep`], { env, cwd });
  const result = finished(child);
  child.stdin.write(WHOLE.subarray(0, 100_000));
  const left = () => fs.readdirSync(join(cwd, 'objects/pack'));
  await vi.waitUntil(() => left().length === 2, { timeout: 30_000, interval: 10 });
  return { cwd, child, result, left };
}

for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGKILL']) {
  test(`${signal} to index-pack alone ends all the work, and installs nothing`, async () => {
    const us = throughUs();
    const { cwd, child, result, left } = await begin(`exec "${us.git}"`, us.env);
    child.kill(signal);
    child.stdin.write(WHOLE.subarray(100_000));
    // This waits for Node too, which holds the standard error.
    expect(await result).toEqual({ status: null, signal, stdout: '', stderr: '' });
    if (signal === 'SIGKILL') gitBytes(cwd, ['prune', '--expire=now']);
    expect(left()).toEqual([]);
    expect(fsck(cwd).content).toBe(true);
  });
}

test('a signal that the caller ignores is ignored', async () => {
  const us = throughUs();
  const { child, result } = await begin(`trap '' HUP; exec "${us.git}"`, us.env);
  child.kill('SIGHUP');
  await setTimeout(20);
  child.stdin.write(WHOLE.subarray(100_000));
  expect([(await result).status, us.takers()]).toEqual([0, ['sha1scope']]);
});

test('no Node starts for a small pack, or for any other command', async () => {
  const starts = saved('', 'starts');
  const us = throughUs(
    folderWith({ '.node': program(scratch(), 'node', `echo started >> "${starts}"`) }),
  );
  await clone({ ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: undefined });
  await run(us.git, ['log', '--grep', 'index-pack'], { env: us.env });
  expect(us.takers()).toEqual(['git: the pack is small']);
  expect(fs.readFileSync(starts, 'utf8')).toBe('');
  await clone({ ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: String(us.log()[0].objects) });
  expect(fs.readFileSync(starts, 'utf8')).toBe('started\n');
});

test('of many large packs at once, only a few get a Node', async () => {
  const starts = saved('', 'starts');
  const node = program(
    scratch(),
    'node',
    `echo >> "${starts}"; until [ -e "${starts}.go" ]; do sleep 0.02; done`,
  );
  const us = throughUs(folderWith({ '.node': node }));
  const env = { ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: undefined };
  // Its header makes it large. git then finds that it is cut short.
  const input = packHeader(1_000_000);
  const folders = Array.from({ length: 6 }, () => bare());
  const results = folders.map((cwd) => run(us.git, ['index-pack', '--stdin'], { env, cwd, input }));
  const started = () => fs.readFileSync(starts).length;
  await vi.waitUntil(() => started() + us.log().length >= 6, { timeout: 30_000, interval: 20 });
  fs.writeFileSync(`${starts}.go`, '');
  expect(await Promise.all(results)).toMatchObject(Array(6).fill({ stderr: 'fatal: early EOF\n' }));
  expect(started()).toBeLessThanOrEqual(4);
  expect(us.takers()).toContain('git: other packs keep every core busy');
});

testWith('git', 'prlimit')('under any limit that plain git passes, so do we', () => {
  // A limit on processes does not bind root, and counts all those of a user.
  const user = process.getuid() === 0 ? { uid: 61_234, gid: 61_234 } : {};
  const home = fs.mkdtempSync(join(tmpdir(), 'sha1scope-limits-'));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  fs.chmodSync(home, 0o1777);
  const env = {
    ...throughUs(folderWith({}, { SHA1SCOPE_HOME: home })).env,
    GIT_DIR: join(home, 'repository'),
  };
  const options = { cwd: home, input: WHOLE, encoding: 'utf8', timeout: 20_000, ...user };
  spawnSync('git', ['init', '--bare', '--template='], { ...options, env });
  const attempt = (limit, git) =>
    spawnSync('prlimit', [limit, git, 'index-pack', '--stdin'], { ...options, env });
  const limits = [
    ...[1, 2, 3, 4, 6, 8, 11, 14, 150, 4096].map((count) => `--nproc=${count}`),
    ...[5, 8, 12, 24, 128].map((count) => `--nofile=${count}`),
    ...[40, 100, 300, 850, 1500, 4096].flatMap((size) => [
      `--as=${size * 2 ** 20}`,
      `--data=${size * 2 ** 20}`,
    ]),
  ];
  const passed = limits.filter((limit) => {
    const { status, stdout, stderr } = attempt(limit, realGit());
    if (status !== 0) return false;
    const ours = attempt(limit, join(env.GIT_EXEC_PATH, 'git'));
    // Plain git may have passed by chance, if one of its threads ended before the next was started.
    const failsAlike = () => attempt(limit, realGit()).stderr === ours.stderr;
    if (ours.status !== 0 && ours.stderr && Array.from({ length: 20 }).some(failsAlike))
      return false;
    expect(ours, limit).toMatchObject({ status, stdout, stderr });
    return true;
  });
  expect(passed.length).toBeGreaterThan(limits.length / 2);
});
