import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { CollisionError, createHash, hash, hashMany } from '../../../engine/index.ts';
import { ROOT } from '../../tools.ts';
import { KNOWN_COLLISIONS, openssl, seededBytes } from '../known-answers.ts';

const [SHATTERED] = KNOWN_COLLISIONS;
const withCode = (code) => expect.objectContaining({ code });

test('strings and every kind of view hash as they do in node:crypto', () => {
  const { buffer } = new Uint8Array(seededBytes(256));
  const shared = new Uint8Array(new SharedArrayBuffer(9)).fill(7);
  const views = [new DataView(buffer, 3, 70), new Float64Array(buffer, 8, 9), shared];
  for (const data of ['', 'naïve 𝄞', new Uint8Array(0), ...views]) {
    expect(hash(data).toString('hex')).toBe(openssl(data));
  }
  expect(createHash().update('616263', 'hex').digest('hex')).toBe(openssl('abc'));
});

test('a copy goes its own way, and remembers an attack', () => {
  const original = createHash().update('ab');
  const copy = original.copy().update('d');
  expect(original.update('c').digest('hex')).toBe(openssl('abc'));
  expect(copy.digest('hex')).toBe(openssl('abd'));
  expect(() => createHash().update(SHATTERED.bytes).copy().digest()).toThrow(CollisionError);
});

test('an attack throws an error that holds the digest, and the next call is unaffected', () => {
  const holding = (hex) =>
    expect.objectContaining({ name: 'CollisionError', digest: Buffer.from(hex, 'hex') });
  expect(() => hash(SHATTERED.bytes)).toThrow(holding(SHATTERED.sha1));
  expect(() => hash(SHATTERED.bytes, { safeHash: true })).toThrow(holding(SHATTERED.safeHash));
  expect(hash('abc').toString('hex')).toBe(openssl('abc'));
});

test('hashMany takes any iterable of what hash takes, of any length', () => {
  const hex = (digests) => digests.map((digest) => digest.toString('hex'));
  const kinds = ['', 'naïve', new Uint16Array([1, 2]), new DataView(new ArrayBuffer(70), 3)];
  const messages = [...kinds, ...Array.from({ length: 5000 }, (_, i) => `${i}`)];
  expect(hex(hashMany(messages))).toEqual(messages.map((message) => openssl(message)));
  expect(hex(hashMany(new Set(['a'])))).toEqual([openssl('a')]);
  expect(hashMany([])).toEqual([]);
});

test.each([
  ['many short messages', 600, 100],
  ['a few long ones', 5, 20 << 20],
])('hashMany of one buffer that is refilled gives each its own digest: %s', (_, count, size) => {
  const expected = [];
  function* refilled() {
    const buffer = Buffer.alloc(size);
    for (let i = 0; i < count; i++) {
      buffer.writeUInt32LE(i);
      expected.push(openssl(buffer));
      yield [buffer, new DataView(buffer.buffer), buffer.buffer][i % 3];
    }
    buffer.fill(0xff);
  }
  expect(hashMany(refilled()).map((digest) => digest.toString('hex'))).toEqual(expected);
});

test("hashMany's error holds every digest, in the modes that were asked for", () => {
  const messages = Array.from({ length: 5000 }, () => 'a');
  messages[1] = messages[4500] = SHATTERED.bytes;
  const [plain, safe] = [openssl('a'), SHATTERED.safeHash].map((hex) => Buffer.from(hex, 'hex'));
  const digests = messages.map((message) => (message === 'a' ? plain : safe));
  for (const given of [messages, messages.values()]) {
    expect(() => hashMany(given, { safeHash: true })).toThrow(
      expect.objectContaining({
        name: 'CollisionError',
        digest: safe,
        digests,
        indexes: [1, 4500],
      }),
    );
  }
});

test('a hash cannot be used after digest', () => {
  const running = createHash();
  running.digest();
  for (const use of [() => running.update('a'), () => running.copy(), () => running.digest()]) {
    expect(use).toThrow(withCode('ERR_CRYPTO_HASH_FINALIZED'));
  }
});

test.each([
  () => hash(),
  () => hash(null),
  () => hash(42),
  () => hash([1, 2]),
  () => hash(Buffer.from('a'), 'hex'),
  () => hash(Buffer.from('a'), new ArrayBuffer(4)),
  () => hash('a', null),
  () => hash('a', Promise.resolve()),
  () => createHash(Promise.resolve('sha256')),
  () => hash('a', { kernel: 3 }),
  () => createHash({ safeHash: 'false' }),
  () => createHash().update({}),
  () => hashMany('abc'),
  () => hashMany(Buffer.alloc(0)),
  () => hashMany(['a', null]),
  () => hashMany([], 'hex'),
])('a wrong argument is a TypeError: %s', (call) => {
  expect(call).toThrow(TypeError);
  expect(call).toThrow(withCode('ERR_INVALID_ARG_TYPE'));
});

test.each([Uint8Array, Uint32Array, DataView])('a detached %o is not taken for empty', (View) => {
  const buffer = new ArrayBuffer(8);
  const view = new View(buffer);
  structuredClone(buffer, { transfer: [buffer] });
  expect(() => hash(buffer)).toThrow(/detached/);
  expect(() => hash(view)).toThrow(/detached/);
  expect(() => createHash().update(view)).toThrow(/detached/);
});

test('a kernel that cannot run here is an error that names it', () => {
  const foreign = process.arch === 'arm64' ? 'shani+sse2' : 'armv8+neon';
  expect(() => hash('a', { kernel: foreign })).toThrow(foreign);
  expect(() => createHash({ kernel: 'fast' })).toThrow(/"fast" is not a kernel id/);
});

test('in a pipeline it gives the digest downstream, or from digest afterwards', async () => {
  const pieces = () => Readable.from(['a', Buffer.from('b'), new Uint8Array([99])]);
  expect(await pipeline(pieces(), createHash().setEncoding('hex'), text)).toBe(openssl('abc'));
  const last = createHash();
  await pipeline(pieces(), last);
  expect(last.digest('hex')).toBe(openssl('abc'));
});

test('an attack rejects the pipeline', async () => {
  const piped = pipeline(createReadStream(SHATTERED.path), createHash());
  await expect(piped).rejects.toThrow(CollisionError);
});

test('worker threads hash at the same time as each other', async () => {
  const code = `
    const { parentPort, workerData } = require('node:worker_threads');
    const { hash } = require(workerData.library);
    parentPort.postMessage(hash(workerData.data).toString('hex'));`;
  const inputs = [1, 2, 3].map((seed) => seededBytes(1 << 20, seed));
  const library = `${ROOT}/dist/engine/index.js`;
  const answers = inputs.map((data) =>
    once(new Worker(code, { eval: true, workerData: { library, data } }), 'message'),
  );
  expect((await Promise.all(answers)).flat()).toEqual(inputs.map((data) => openssl(data)));
});

test.each([
  ['index', () => import('../../../engine/index.ts')],
  ['crypto', () => import('../../../engine/crypto.ts')],
])('the built %s has the same exports by import and by require', async (name, source) => {
  const load = createRequire(join(ROOT, 'dist/engine/'));
  const [imported, required] = [load(`./${name}.js`), load(`./${name}.cjs`)];
  const names = Object.keys(await source()).sort();
  expect(Object.keys(required).sort()).toEqual(names);
  for (const each of names) expect(imported[each], each).toBe(required[each]);
});
