/** Short pieces of all hashes in progress share one buffer, and the core reads strings itself. */
import { createHash as nodeCreateHash, hash as nodeHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Transform } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CollisionError, createHash, hash } from '../../../engine/crypto.ts';
import { collisionFile } from '../../tools.ts';

const unit = fc.constantFrom('a', 'é', '€', '😀', '\ud83d', '\ude00', '\0');
const count = fc.oneof(fc.nat(40), fc.nat(3000), fc.integer({ min: 8000, max: 8400 }));
const piece = fc.oneof(
  fc.tuple(unit, count, unit).map(([first, times, last]) => first.repeat(times) + last),
  fc.tuple(count, fc.nat(255)).map(([length, byte]) => Buffer.alloc(length, byte)),
);

test("hashes that take turns, fork and end in any order get Node's digests", () => {
  const step = fc.tuple(fc.nat(2), fc.oneof({ weight: 6, arbitrary: piece }, fc.nat(3)));
  const fresh = () => [createHash('sha1'), nodeCreateHash('sha1')];
  const property = fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
    const pairs = [fresh(), fresh(), fresh()];
    const end = ([ours, theirs]) => expect(ours.digest('hex')).toBe(theirs.digest('hex'));
    for (const [which, what] of steps) {
      if (typeof what !== 'number') {
        for (const each of pairs[which]) each.update(what);
        // The caller may reuse its memory at once.
        if (typeof what !== 'string') what.fill(1);
      } else if (what === 3) end(pairs.splice(which, 1, fresh())[0]);
      else pairs[what] = pairs[which].map((each) => each.copy());
    }
    pairs.forEach(end);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a string gets Node's digest wherever its last character falls", () => {
  for (let length = 4085; length < 4100; length++) {
    for (const last of ['a', 'é', '€', '😀', '\ud83d']) {
      const text = 'a'.repeat(length) + last;
      expect(hash('sha1', text)).toBe(nodeHash('sha1', text));
    }
  }
});

test('an attack that comes a byte at a time, beside another message, is blamed on its own', () => {
  const [attacked, other] = [createHash('sha1'), createHash('sha1')];
  const bytes = readFileSync(collisionFile('sha-mbles-1.bin'));
  for (const byte of bytes) {
    attacked.update(Uint8Array.of(byte));
    other.update('x');
  }
  expect(() => attacked.digest('hex')).toThrow(CollisionError);
  expect(other.digest('hex')).toBe(nodeHash('sha1', 'x'.repeat(bytes.length)));
  expect(() => hash('sha1', bytes)).toThrow(CollisionError);
});

test('a hash becomes a stream after updates, and keeps its earlier listeners', async () => {
  const ours = createHash('sha1').update('ab');
  const finished = new Promise((resolve) => ours.once('finish', resolve));
  expect(ours).toBeInstanceOf(Transform);
  expect(await ours.end('c').toArray()).toEqual([nodeHash('sha1', 'abc', 'buffer')]);
  await finished;
});
