/** Real clones, fetches and pushes, set up as docs/git.md says. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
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
import { packBytes, saved } from '../../engine/repository/pack-writer.ts';
import { CLI, ROOT, scratch } from '../../tools.ts';
import { bare, must, packFiles, PLAIN, program, run, throughUs } from './harness.ts';
import { idOf } from './misspellings.ts';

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

test('a checked shallow clone is taken, and deepened, and pushed', async () => {
  const [us, clone, theirs] = [throughUs(), scratch(), scratch()];
  const settings = ['transfer.fsckObjects', 'transfer.unpackLimit=1', 'maintenance.auto=false'];
  const checked = settings.flatMap((each) => ['-c', each]);
  const args = [...checked, 'clone', '--bare', '--depth=2', `file://${sources.sha1()}`, '.'];
  await Promise.all([must(us.env, clone, ...args), must(PLAIN, theirs, ...args)]);
  expect(packFiles(clone)).toEqual(packFiles(theirs));
  await must(us.env, clone, ...checked, 'fetch', '--deepen=1', 'origin', 'main');
  const server = bare({ ...SERVER, 'receive.shallowUpdate': 'true', 'receive.autoGc': 'false' });
  await must(us.env, clone, 'push', server, 'main');
  [clone, server].forEach((each) => expectSound(each));
  expect(us.takers()).toEqual(Array(3).fill('sha1scope'));
});

test('only a shallow commit may lack its parents', async () => {
  const tree = git(bare(), 'hash-object', '-t', 'tree', '/dev/null');
  const person = 'A <a@example.com> 1 +0000';
  const commits = ['shallow', 'other'].map(
    (words) =>
      `tree ${tree}\nparent ${'ab'.repeat(20)}\nauthor ${person}\ncommitter ${person}\n\n${words}`,
  );
  const shallow = saved(`${idOf('commit', commits[0])}\n`, 'shallow');
  const args = ['--shallow-file', shallow, 'index-pack', '--stdin', '--strict'];
  const us = throughUs();
  for (const count of [1, 2]) {
    const entries = commits.slice(0, count).map((data) => ({ type: 1, data }));
    const input = packBytes([...entries, { type: 2, data: '' }]).bytes;
    const theirs = await run('git', args, { cwd: bare(), input });
    expect(await run(us.git, args, { env: us.env, cwd: bare(), input })).toEqual(theirs);
  }
  expect(us.takers()).toEqual(['sha1scope', expect.stringMatching(/^git: .*missing/)]);
});

test('two pushes of the same pack at once both succeed', async () => {
  const [server, us] = [bare(SERVER), throughUs()];
  // Today's git itself refuses a pack while another push has a `.keep` on it, so the second waits once it is indexed.
  const firstIsIn = 'test -f refs/heads/one && ! ls objects/pack | grep -q keep';
  const waits = `grep -q one || for _ in $(seq 600); do ${firstIsIn} && break; sleep 0.1; done`;
  mkdirSync(join(server, 'hooks'));
  program(join(server, 'hooks'), 'pre-receive', waits);
  await Promise.all(
    ['one', 'two'].map((name) => must(us.env, sources.sha1(), 'push', server, `main:${name}`)),
  );
  expect(git(server, 'branch').split(/\s+/)).toEqual(['one', 'two']);
  expectSound(server);
  expect(us.takers()).toContain('sha1scope');
});

test("the recipes for a shell's profile and a CI job", async () => {
  const [programs, us] = [scratch(), throughUs()];
  program(programs, 'sha1scope', `exec "${process.execPath}" "${CLI}" "$@"`);
  const env = { ...PLAIN, ...us.variables, PATH: `${programs}:${PLAIN.PATH}` };
  const cloning = 'git clone -q --no-local "$0" .';
  const profile = `${recipe('export PATH=')}\n${cloning}`;
  await run('sh', ['-c', profile, sources.sha1()], { env, cwd: scratch() });
  // GitHub Actions puts each line of that file on the PATH of the later steps.
  const job = `${recipe('sha1scope shim >>')}\nPATH=$(cat "$GITHUB_PATH"):$PATH\n${cloning}`;
  const GITHUB_PATH = join(scratch(), 'path');
  await run('sh', ['-c', job, sources.sha1()], { env: { ...env, GITHUB_PATH }, cwd: scratch() });
  expect(us.takers()).toEqual(['sha1scope', 'sha1scope']);
});

test("the recipe for sshd, whose user's login shell is git-shell", async () => {
  const [us, server] = [throughUs(), bare(SERVER)];
  const variable = recipe('    SetEnv ')
    .replace('SetEnv', '')
    .replace('FOLDER', `'${us.env.GIT_EXEC_PATH}'`);
  // As sshd does: the login shell gets the client's command, and the variable.
  const GIT_SSH = program(
    scratch(),
    'ssh',
    `for last do :; done; ${variable} exec git-shell -c "$last"`,
  );
  const client = { ...PLAIN, ...us.variables, GIT_SSH, GIT_SSH_VARIANT: 'simple' };
  await must(client, sources.sha1(), 'push', `server.invalid:${server}`, 'main');
  expectSound(server);
  expect(us.takers()).toEqual(['sha1scope']);
});
