// The library on its WebAssembly core, beside hash-wasm, which has no detection. A round is 1 MiB.
import { randomBytes } from 'node:crypto';
import { createSHA1 } from 'hash-wasm';
import { cutRagged, MIB, race, timed } from './race.mjs';

const [WARM_UP, ROUNDS, DISTINCT_ROUNDS] = [30, 300, 16];

export async function measure() {
  process.env.SHA1SCOPE_CORE = 'wasm';
  const { hash, hashMany } = await import('../dist/engine/index.js');
  const rival = await createSHA1();
  /** @typedef {(messages: Buffer[]) => Uint8Array[]} Contestant */
  /** @type {Contestant} */
  const theirs = (messages) => messages.map((each) => rival.init().update(each).digest('binary'));

  /** @param {string} name @param {Contestant} ours @param {(data: Buffer) => Buffer[]} cut */
  function row(name, ours, cut) {
    const inputs = Array.from({ length: DISTINCT_ROUNDS }, () => cut(randomBytes(MIB)));
    const inputOf = (round = 0) => inputs[round % DISTINCT_ROUNDS] ?? [];
    for (let round = 0; round < WARM_UP; round++) {
      if (!Buffer.concat(ours(inputOf(round))).equals(Buffer.concat(theirs(inputOf(round)))))
        throw new Error('the digests differ');
    }
    /** @param {Contestant} contestant */
    const turn = (contestant) => timed((round) => contestant(inputOf(round)));
    return race(name, ROUNDS, turn(ours), 'hash-wasm', turn(theirs));
  }

  return [
    await row(
      'hash, 1 MiB',
      (messages) => messages.map((each) => hash(each)),
      (data) => [data],
    ),
    await row('hashMany, about 16 KiB', hashMany, (data) => cutRagged(data, 16 * 1024)),
    await row('hashMany, about 1 KiB', hashMany, (data) => cutRagged(data, 1024)),
  ];
}
