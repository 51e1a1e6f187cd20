/** The library on its WebAssembly core, beside hash-wasm, which has no detection. A round is 1 MiB. */
import { randomBytes } from 'node:crypto';
import { createSHA1 } from 'hash-wasm';
import { hash, hashMany } from '../engine/index.ts';
import { cutRagged, MIB, run, timed } from './race.ts';

type Contestant = (messages: Buffer[]) => Uint8Array[];

const WARM_UP = 30;
const ROUNDS = 300;
const DISTINCT_ROUNDS = 16;

process.env.SHA1SCOPE_CORE = 'wasm';
const rival = await createSHA1();
const hashEach: Contestant = (messages) => messages.map((each) => hash(each));
const theirs: Contestant = (messages) =>
  messages.map((each) => rival.init().update(each).digest('binary'));

function row(name: string, ours: Contestant, cut: (data: Buffer) => Buffer[]): Promise<string[]> {
  const inputs = Array.from({ length: DISTINCT_ROUNDS }, () => cut(randomBytes(MIB)));
  const inputOf = (round: number) => inputs[round % DISTINCT_ROUNDS]!;
  for (let round = 0; round < WARM_UP; round++) {
    if (!Buffer.concat(ours(inputOf(round))).equals(Buffer.concat(theirs(inputOf(round)))))
      throw new Error('the digests differ');
  }
  const turn = (contestant: Contestant) => timed((round) => contestant(inputOf(round)));
  return run({ name, rounds: ROUNDS, ours: turn(ours), other: 'hash-wasm', theirs: turn(theirs) });
}

export const measure = async (): Promise<string[][]> => [
  await row('hash, 1 MiB', hashEach, (data) => [data]),
  await row('hashMany, about 16 KiB', hashMany, (data) => cutRagged(data, 16 * 1024)),
  await row('hashMany, about 1 KiB', hashMany, (data) => cutRagged(data, 1024)),
];
