/** The same code is run with node:crypto and with the library, and must not be able to tell. */
import crypto from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import dropIn from '../../../engine/crypto.ts';
import library from '../../../engine/index.ts';
import { KNOWN_COLLISIONS, openssl } from '../known-answers.ts';

const [SHATTERED] = KNOWN_COLLISIONS;
const SHA1_NAMES = [...crypto.getHashes(), 'SHA-1', 'Sha1', '1.3.14.3.2.26', 'sha1\0'].filter(
  (name) =>
    crypto
      .createHash(name, { outputLength: name.includes('shake') ? 1 : undefined })
      .digest('hex') === openssl(''),
);
const ENCODINGS = 'hex HEX base64 base64url latin1 binary ascii utf8 UTF-8 utf16le ucs2'.split(' ');

/** Values of every type, none of which is data to Node. */
const OTHERS = [
  [null, true, 0, 42, Number.NaN, 1n, Symbol('s'), () => {}, Uint8Array],
  [[], [1], ['sha1'], new Map(), new Set('a'), new Date(0), /a/, new Error('a'), Object('sha1')],
  [Promise.resolve('a'), new Blob(['a']), new URL('file:///a'), new Readable(), 'a'.matchAll(/a/g)],
  [{ a: 1 }, { length: 1 }, { kernel: undefined, data: 'a' }, Buffer.from('a').toJSON()],
  [new (class {})(), Object.create({ a: 1 }), { [Symbol.iterator]: Array.prototype.values }],
  [runInNewContext('({ a: 1 })'), runInNewContext('Promise.resolve()'), Math],
].flat();
/** What the main entry has a meaning of its own for, in some place. */
const OURS = [
  [undefined, {}, Object.create(null), runInNewContext('({})'), { safeHash: true }, { kernel: 1 }],
  [new ArrayBuffer(1), new SharedArrayBuffer(1), { outputEncoding: 'base64' }],
].flat();

const algorithm = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...SHA1_NAMES) },
  { weight: 1, arbitrary: fc.constantFrom('sha256', 'md5', 'sha', 'sha11', '') },
);
const encoding = fc.constantFrom(...ENCODINGS, 'buffer', 'BUFFER', 'hexx', '', undefined, null, 5);
const data = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'09afAF+/-_= z\n\xe9\u0161\ud800'.split('')) }),
  fc.uint8Array({ maxLength: 150 }),
  fc.float64Array().map((array) => array.subarray(1)),
  fc.uint8Array({ minLength: 3 }).map((bytes) => new DataView(bytes.buffer, 1, 2)),
  fc.constantFrom(runInNewContext('new Uint8Array([1, 2])'), ...OTHERS),
);
const options = fc.oneof(
  fc.constantFrom(undefined, null, 'hex', 1, {}, { highWaterMark: 1 }),
  fc.record({
    outputLength: fc.constantFrom(20, 20, undefined, 0, 10, -1, 1.5, 2 ** 32, '20', null),
  }),
);

function attempt(call) {
  try {
    return call();
  } catch ({ name, code }) {
    return { name, code };
  }
}

function expectAlike(ours, arbitraries, program) {
  const property = fc.property(...arbitraries, (...values) => {
    const run = (module) => attempt(() => program(module, ...values));
    expect(run(ours)).toEqual(run(crypto));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
}

describe.each([
  ['sha1scope', library],
  ['sha1scope/crypto', dropIn],
])('%s', (_, ours) => {
  test('hash agrees on every result and error', () => {
    expectAlike(ours, [algorithm, data, encoding], (module, ...args) => module.hash(...args));
  });

  test('createHash agrees on every result and error, over any sequence of calls', () => {
    const step = fc.oneof(
      { weight: 3, arbitrary: fc.tuple(fc.constant('update'), data, encoding) },
      fc.tuple(fc.constant('copy'), options),
      fc.tuple(fc.constant('digest'), encoding),
    );
    const steps = fc.array(step, { maxLength: 6 });
    expectAlike(ours, [algorithm, options, steps], (module, name, chosen, calls) => {
      let running = module.createHash(name, chosen);
      return [...calls, ['digest']].map(([method, ...args]) =>
        attempt(() => {
          const result = running[method](...args);
          return method === 'digest' ? result : running === (running = result);
        }),
      );
    });
  });
});

test.each([
  ({ hash }, value) => hash(value),
  ({ hash }, value) => hash(value, 'a'),
  ({ hash }, value) => hash('sha1', value),
  ({ hash }, value) => hash('sha256', value),
  ({ hash }, value) => hash('sha1', value, 'hex'),
  ({ hash }, value) => hash('sha1', 'a', value),
  ({ createHash }, value) => createHash(value).digest(),
  ({ createHash }, value) => createHash('sha1', value).digest(),
  ({ createHash }, value) => createHash('sha1').update(value).digest(),
  ({ createHash }, value) => createHash('sha1').update('6162', value).digest(),
  ({ createHash }, value) => createHash('sha1').copy(value).digest(),
  ({ createHash }, value) => createHash('sha1').digest(value),
  ({ createHash }, value) => createHash('sha1').write(value, 'utf8'),
])('sha1scope/crypto agrees on a value of every type in %s', (call) => {
  for (const value of [
    ...OTHERS,
    ...OURS,
    '',
    'sha1',
    'hex',
    Buffer.from('hex'),
    new Int16Array(1),
  ]) {
    const run = (module) => attempt(() => call(module, value));
    expect(run(dropIn), inspect(value)).toEqual(run(crypto));
  }
});

test("after any algorithm's name, the main entry takes no other value for options", () => {
  const refused = { name: 'TypeError', code: 'ERR_INVALID_ARG_TYPE' };
  for (const name of [...SHA1_NAMES, ...crypto.getHashes(), 'SHA-256']) {
    const outcomes = OTHERS.map((value) => attempt(() => library.hash(name, value)));
    expect(outcomes, name).toEqual(OTHERS.map(() => refused));
  }
});

test.each([
  ['read after end', ({ createHash }) => createHash('sha1').end('6162', 'hex').read()],
  ['its own encoding', ({ createHash }) => createHash('sha1', { encoding: 'hex' }).end('a').read()],
  ['piped on', ({ createHash }) => buffer(Readable.from(['a', 'é']).pipe(createHash('sha1')))],
  [
    'digest before end',
    async ({ createHash }) => {
      const running = createHash('sha1').update('a');
      return [running.digest('hex'), await buffer(running.end())];
    },
  ],
  [
    'digest when the source ends',
    async ({ createHash }) => {
      const source = Readable.from(['a', 'b']);
      const running = source.pipe(createHash('sha1'));
      await once(source, 'end');
      return [running.digest('hex'), attempt(() => running.digest())];
    },
  ],
])('as a stream it agrees: %s', async (_, program) => {
  const expected = await program(crypto);
  expect([await program(library), await program(dropIn)]).toEqual([expected, expected]);
});

test.each(SHA1_NAMES)('an attack is detected under the name %j', (name) => {
  for (const { createHash, hash } of [library, dropIn]) {
    expect(() => hash(name, SHATTERED.bytes)).toThrow(library.CollisionError);
    expect(() => createHash(name).update(SHATTERED.bytes).digest()).toThrow(library.CollisionError);
  }
});

test("the library's own options, and ArrayBuffers, work in Node's calls too", () => {
  const { createHash, hash } = library;
  const safe = SHATTERED.safeHash;
  expect(() => hash('sha1', SHATTERED.bytes, { safeHash: true })).toThrow(safe);
  expect(() => createHash('sha1', { safeHash: true }).update(SHATTERED.bytes).digest()).toThrow(
    safe,
  );
  const abc = Buffer.from(openssl('abc'), 'hex');
  const memory = Uint8Array.from([97, 98, 99]).buffer;
  expect(hash('sha1', memory, { outputEncoding: 'buffer' })).toEqual(abc);
  expect(createHash('sha1').update(memory).digest()).toEqual(abc);
  expect(hash(memory)).toEqual(abc);
});

test('with no data, or with options, "sha1" is the data', () => {
  const digest = Buffer.from(openssl('sha1'), 'hex');
  expect(library.hash('sha1')).toEqual(digest);
  const known = [
    {},
    { safeHash: true },
    Object.create(null),
    runInNewContext('({ kernel: undefined })'),
  ];
  for (const second of [undefined, ...known]) expect(library.hash('sha1', second)).toEqual(digest);
  expect(() => library.hash('sha1', undefined, 'hex')).toThrow(TypeError);
});

test('after other text, options may be part of a larger object', () => {
  expect(library.hash('abc', { safeHash: true, other: 1 }).toString('hex')).toBe(openssl('abc'));
});
