import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { collisionFile } from '../tools.ts';

const SHATTERED = '38762cf7f55934b34d179ae6a4c80cadccbb7f0a';
const SHAMBLES = '8ac60ba76f1999a1ab70223f225aefdc78d4ddc0';

/** The published digests, and the safe hashes that the reference library gives. */
export const KNOWN_COLLISIONS = [
  ['shattered-1.pdf', SHATTERED, '16e96b70000dd1e7c85b8368ee197754400e58ec'],
  ['shattered-2.pdf', SHATTERED, 'e1761773e6a35916d99f891b77663e6405313587'],
  ['sha-mbles-1.bin', SHAMBLES, '4f3d9be4a472c4dae83c6314aa6c36a064c1fd14'],
  ['sha-mbles-2.bin', SHAMBLES, '9ed5d77a4f48be1dbf3e9e15650733eb850897f2'],
  [
    'sha1_reducedsha_coll.bin',
    'a56374e1cf4c3746499bc7c0acb39498ad2ee185',
    'dd39885a2a5d8f59030b451e00cb45da9f9d3828',
  ],
].map(([name, sha1, safeHash]) => ({
  name,
  sha1,
  safeHash,
  path: collisionFile(name),
  bytes: readFileSync(collisionFile(name)),
  reducedRound: name.includes('reduced'),
}));

export const openssl = (data, algorithm = 'sha1') =>
  createHash(algorithm).update(data).digest('hex');

/** Bytes that look random and are the same on every run. */
export const seededBytes = (length, seed = 0) =>
  createHash('shake128', { outputLength: length }).update(String(seed)).digest();
