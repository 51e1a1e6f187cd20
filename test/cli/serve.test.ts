import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLI, scratch, sha1scope, testOnUnix, testWith } from '../tools.ts';

async function serve(...prefix) {
  const [program, ...args] = [
    ...prefix,
    process.execPath,
    CLI,
    'serve',
    '--port',
    '0',
    '--no-open',
  ];
  // On Windows `kill` gives the server no chance to remove its uploads, so they go to a scratch folder.
  const temporary = scratch();
  const env = { ...process.env, TMPDIR: temporary, TEMP: temporary };
  const child = spawn(program, args, { env });
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = new URL(line);
  const exited = once(child, 'exit');

  /** Unlike `fetch`, this sends the path and the Host header exactly as given. */
  async function ask(path, { method = 'GET', headers = {}, body } = {}) {
    const outgoing = request({ host: url.hostname, port: url.port, path, method, headers });
    if (body instanceof Readable) body.pipe(outgoing);
    else outgoing.end(body);
    const [response] = await once(outgoing, 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }
  const stop = () => (child.kill(), exited);
  return { url, base: url.pathname, ask, stop };
}

let server;
beforeAll(async () => void (server = await serve()));
afterAll(() => server.stop());

async function openSession({ url, base, ask } = server) {
  const [response] = await once(request(`${url}api/replies`).end(), 'response');
  const lines = createInterface(response)[Symbol.asyncIterator]();
  const headers = { 'sha1scope-session': response.headers['sha1scope-session'] };
  return {
    post: (body) => ask(`${base}api/request`, { method: 'POST', headers, body }),
    next: async () => JSON.parse((await lines.next()).value),
  };
}

test('the first line is a loopback URL that serves the app under a strict policy', async () => {
  expect(server.url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{48}\/$/);
  const page = await server.ask(server.base);
  expect(page.text).toContain('<title>sha1scope</title>');
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  expect(page.headers['content-security-policy']).not.toContain('unsafe');
  expect((await server.ask(server.base.slice(0, -1))).headers.location).toBe(server.base);
});

test('nothing is served without the token', async () => {
  const wrong = server.base.replace(/.\/$/, 'x/');
  for (const path of ['/', '/index.html', '/api/replies', wrong, `/?${server.base}`]) {
    expect(await server.ask(path)).toMatchObject({
      status: 403,
      text: expect.stringContaining('token'),
    });
  }
});

test('a foreign Host or Origin is refused, even with the token', async () => {
  const status = async (headers) => (await server.ask(server.base, { headers })).status;
  for (const host of [
    'example.test',
    'localhost.example.test',
    `example.test:${server.url.port}`,
  ]) {
    expect(await status({ host })).toBe(403);
  }
  for (const origin of ['http://example.test', 'null', 'http://127.0.0.1:1']) {
    expect(await status({ origin })).toBe(403);
  }
  // The near end of an SSH tunnel may have any port.
  expect(await status({ host: 'localhost:9', origin: 'http://localhost:9' })).toBe(200);
});

test('no path leads out of the app’s own files', async () => {
  for (const path of [
    '../cli/main.js',
    '..%2fcli%2fmain.js',
    '%2e%2e/cli/main.js',
    '..\\cli\\main.js',
    '.stamp',
    '%00',
    '%',
  ]) {
    expect((await server.ask(server.base + path)).status, path).toBe(404);
  }
});

test('a job is run, and a bad one is answered in words', async () => {
  const { post, next } = await openSession();
  const run = async (name, input) => (
    await post(JSON.stringify({ type: 'run', id: 7, name, input })),
    next()
  );
  expect(await run('shell.locate', { path: CLI })).toEqual({
    type: 'result',
    id: 7,
    value: { path: CLI, kind: 'file' },
  });
  expect((await run('shell.locate', { path: 1 })).message).toMatch(
    /^bad input for shell.locate \(path/,
  );
  expect((await run('constructor', {})).message).toMatch(/no job "constructor"/);
});

test('a malformed or oversized body is refused, and the server goes on', async () => {
  const { post } = await openSession();
  const large = Buffer.alloc(2 << 20, ' ');
  expect((await post('{')).status).toBe(400);
  expect((await post('{"type":"stop"}')).status).toBe(400);
  expect((await post(large)).status).toBe(413);
  expect((await post(Readable.from([large, large]))).status).toBe(413);
  expect((await post('{"type":"cancel","id":1}')).status).toBe(204);
});

test('input that is nested very deeply is refused, and the next job runs', async () => {
  const { post, next } = await openSession();
  const job = (input) =>
    post(`{"type":"run","id":1,"name":"shell.locate","exclusive":true,"input":${input}}`);
  for (const [open, close] of [
    ['[', ']'],
    ['{"a":', '}'],
  ]) {
    expect(await job(`${open.repeat(100_000)}0${close.repeat(100_000)}`)).toMatchObject({
      status: 400,
      text: expect.stringContaining('nested'),
    });
  }
  await job('{"path":"."}');
  expect(await next()).toMatchObject({ type: 'result' });
});

test('the files of one drop share a folder, unless they share a name', async () => {
  const upload = async (query) =>
    dirname((await server.ask(`${server.base}api/upload?${query}`, { method: 'POST' })).text);
  const first = await upload('drop=1&name=a.pack');
  expect(await upload('drop=1&name=a.idx')).toBe(first);
  expect(await upload('drop=1&name=a.pack')).not.toBe(first);
  expect(await upload('drop=2&name=b')).not.toBe(first);
});

testOnUnix('an upload stays in a folder of its own, which goes when the server stops', async () => {
  const own = await serve();
  const upload = (name) =>
    own.ask(`${own.base}api/upload?name=${encodeURIComponent(name)}`, {
      method: 'POST',
      body: 'abc',
    });
  for (const name of ['../up', '..', '', 'a\0b']) expect((await upload(name)).status).toBe(400);
  const { text: path } = await upload('a? b.txt');
  expect(path).toMatch(/sha1scope-drop-\w+.a\? b\.txt$/);
  expect(readFileSync(path, 'utf8')).toBe('abc');
  expect(own.base).not.toBe(server.base);
  expect(await own.stop()).toEqual([0, null]);
  expect(existsSync(path)).toBe(false);
});

testWith('/proc/self/environ', 'bash')('the engine gets variables that are not UTF-8', async () => {
  const own = await serve('bash', '-c', `HOME=$'/caf\\xe9' exec "$@"`, 'bash');
  const { post, next } = await openSession(own);
  await post('{"type":"run","id":1,"name":"shell.locate","input":{"path":"~"}}');
  const reply = await next();
  await own.stop();
  expect(reply.value.path).toBe('/caf\udce9');
});

test('a port that is taken gets one line with the remedy', () => {
  const { status, stderr } = sha1scope(['serve', '--no-open', '--port', server.url.port]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^sha1scope: cannot listen on port \d+: .*--port 0.*\n$/);
});
