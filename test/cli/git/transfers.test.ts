/** Real clones, fetches and pushes, set up as docs/git.md says. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import {
  copyOf,
  fsck,
  git,
  gitBytes,
  gitIndex,
  lazily,
  makeRepository,
  repack,
  testWithGitOnUnix as test,
} from '../../engine/repository/git.ts';
import { CLI, ROOT, scratch } from '../../tools.ts';
import { bare, must, packFiles, PLAIN, run, throughUs } from './harness.ts';

function packed(format) {
  const folder = makeRepository({ format });
  repack(folder);
  git(folder, 'config', 'uploadpack.allowFilter', 'true');
  return folder;
}
const sources = { sha1: lazily(() => packed('sha1')), sha256: lazily(() => packed('sha256')) };
const SERVER = { 'receive.fsckObjects': 'true', 'receive.unpackLimit': '1' };

/** Adds a commit whose blob and trees are deltas on those before it. */
function advance(folder) {
  const story = `${git(folder, 'show', 'main:docs/story')}\nmore\n`;
  const commit = `commit refs/heads/main\ncommitter T <t@example.com> 9 +0000\ndata 0\nfrom main^0\n`;
  gitBytes(
    folder,
    ['fast-import'],
    `${commit}M 644 inline docs/story\ndata ${story.length}\n${story}`,
  );
}

/** git is content, and each index is the one that git makes of its pack. */
function expectSound(gitDir, format = 'sha1') {
  expect(fsck(gitDir, '--full', '--strict')).toMatchObject({ content: true });
  const folder = join(gitDir, 'objects/pack');
  expect(readdirSync(folder).filter((name) => !name.startsWith('pack-'))).toEqual([]);
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.pack'))) {
    const index = readFileSync(join(folder, name.replace(/pack$/, 'idx')));
    expect(index).toEqual(gitIndex(join(folder, name), `--object-format=${format}`));
  }
}

/** `git http-backend` as a CGI program, on loopback. */
async function serve(env, gitDir) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    const backend = spawn('git', ['http-backend'], {
      env: {
        ...env,
        GIT_PROJECT_ROOT: dirname(gitDir),
        GIT_HTTP_EXPORT_ALL: '1',
        REMOTE_USER: 'test',
        REQUEST_METHOD: request.method,
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
        GIT_PROTOCOL: request.headers['git-protocol'],
      },
    });
    request.pipe(backend.stdin.on('error', () => {}));
    void buffer(backend.stdout).then((reply) => {
      const end = reply.indexOf('\r\n\r\n');
      const lines = reply.toString('latin1', 0, end).split('\r\n');
      response
        .writeHead(
          200,
          lines.flatMap((line) => line.split(': ')),
        )
        .end(reply.subarray(end + 4));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/${basename(gitDir)}`;
}

/** The line of docs/git.md that starts so. */
const recipe = (start) =>
  readFileSync(join(ROOT, 'docs/git.md'), 'utf8')
    .split('\n')
    .find((line) => line.startsWith(`    ${start}`))
    .trim();

for (const [transport, urlOf, format] of [
  ['a pipe', async (_, gitDir) => `file://${gitDir}`, 'sha256'],
  ['HTTP', serve, 'sha1'],
] as const) {
  test(`${format} over ${transport}: a clone, a partial clone and a thin fetch`, async () => {
    const source = copyOf(sources[format]());
    const url = await urlOf(PLAIN, source);
    const us = throughUs();
    let whole;
    for (const flags of [['--filter=blob:none'], []]) {
      const theirs = scratch();
      const args = ['-c', 'transfer.fsckObjects', 'clone', '--bare', ...flags, url, '.'];
      await Promise.all([must(us.env, (whole = scratch()), ...args), must(PLAIN, theirs, ...args)]);
      expect(packFiles(whole)).toEqual(packFiles(theirs));
    }
    advance(source);
    const args = ['-c', 'fetch.unpackLimit=1', 'fetch', '--progress', 'origin', 'main:main'];
    const { stderr } = await run('git', args, { env: us.env, cwd: whole });
    expect(stderr).toMatch(/Receiving objects: 100% \(4\/4\), \d+ bytes \| .*\/s, done\.\n/);
    expect(stderr).toMatch(
      /Resolving deltas: 100% \((\d)\/\1\), completed with \1 local objects?\.\n/,
    );
    expect(git(whole, 'rev-parse', 'main')).toBe(git(source, 'rev-parse', 'main'));
    expectSound(whole, format);
    expect(us.takers()).toEqual(Array(3).fill('sha1scope'));
  });

  test(`${format} over ${transport}: a whole push and a thin one`, async () => {
    const [source, server, us] = [copyOf(sources[format]()), bare(SERVER, format), throughUs()];
    const url = await urlOf(us.env, server);
    const client = transport === 'HTTP' ? PLAIN : us.env;
    await must(client, source, 'push', url, 'main', 'v1');
    advance(source);
    await must(client, source, 'push', url, 'main');
    expect(git(server, 'rev-parse', 'main')).toBe(git(source, 'rev-parse', 'main'));
    expectSound(server, format);
    expect(us.takers()).toEqual(['sha1scope', 'sha1scope']);
  });
}

test('a bundle is cloned, and a thin one is fetched on bases in an alternate', async () => {
  const [source, folder, us] = [copyOf(sources.sha1()), scratch(), throughUs()];
  git(source, 'bundle', 'create', join(folder, 'all'), '--all');
  await must(us.env, folder, 'clone', '--bare', 'all', 'a "b":c');
  await must(PLAIN, folder, 'clone', '--bare', 'all', 'theirs');
  expect(packFiles(join(folder, 'a "b":c'))).toEqual(packFiles(join(folder, 'theirs')));
  git(folder, 'clone', '--bare', '--shared', join(folder, 'a "b":c'), 'fork:é');
  advance(source);
  git(source, 'bundle', 'create', join(folder, 'more'), 'main~..main');
  await must(us.env, join(folder, 'fork:é'), 'fetch', '../more', 'main:main');
  expectSound(join(folder, 'fork:é'));
  expect(us.takers()).toEqual(['sha1scope', 'sha1scope']);
});

test('a shallow clone is taken, unless its links are to be checked', async () => {
  const us = throughUs();
  for (const checks of [false, true]) {
    const [clone, flags] = [scratch(), ['--bare', '--depth=2', `file://${sources.sha1()}`, '.']];
    await must(us.env, clone, '-c', `transfer.fsckObjects=${checks}`, 'clone', ...flags);
    expectSound(clone);
  }
  expect(us.takers()).toEqual(['sha1scope', expect.stringMatching(/^git: .*shallow/)]);
});

test('two pushes of the same pack at once both succeed', async () => {
  const [server, us] = [bare(SERVER), throughUs()];
  await Promise.all(
    ['one', 'two'].map((name) => must(us.env, sources.sha1(), 'push', server, `main:${name}`)),
  );
  expect(git(server, 'branch').split(/\s+/)).toEqual(['one', 'two']);
  expectSound(server);
  expect(us.takers()).toContain('sha1scope');
});

test("the recipes for a shell's profile, a CI job, and a key on an ssh server", async () => {
  const [programs, us, server] = [scratch(), throughUs(), bare(SERVER)];
  const executable = (name, text) =>
    writeFileSync(join(programs, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  executable('sha1scope', `exec "${process.execPath}" "${CLI}" "$@"`);
  const env = { ...PLAIN, ...us.variables, PATH: `${programs}:${PLAIN.PATH}` };
  const script = `${recipe('export GIT_EXEC_PATH=')}\ngit clone -q --no-local "$0" .`;
  await run('sh', ['-c', script, sources.sha1()], { env, cwd: scratch() });
  expect(us.takers()).toEqual(['sha1scope']);

  const GITHUB_ENV = join(scratch(), 'env');
  await run('sh', ['-c', recipe('echo "GIT_EXEC_PATH=')], { env: { ...env, GITHUB_ENV } });
  expect(readFileSync(GITHUB_ENV, 'utf8')).toBe(`GIT_EXEC_PATH=${us.env.GIT_EXEC_PATH}\n`);

  // As sshd does: the key's command runs in a shell, in place of the one that the client asked for.
  const key = recipe('command="').replace('FOLDER', `'${us.env.GIT_EXEC_PATH}'`);
  const forced = /^command="((?:\\"|[^"])*)"/.exec(key)[1].replaceAll('\\"', '"');
  executable('ssh', `for SSH_ORIGINAL_COMMAND do :; done; export SSH_ORIGINAL_COMMAND\n${forced}`);
  const client = { ...env, GIT_SSH: join(programs, 'ssh'), GIT_SSH_VARIANT: 'simple' };
  await must(client, sources.sha1(), 'push', `server.invalid:${server}`, 'main');
  expectSound(server);
  expect(us.takers()).toEqual(['sha1scope', 'sha1scope']);
});
