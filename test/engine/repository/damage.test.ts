import { readFileSync, realpathSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { describe, expect } from 'vitest';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { createGitReader } from '../../../native/git.ts';
import { readerSettings } from '../../../engine/repository/options.ts';
import { scratch, write } from '../../tools.ts';
import { seededBytes } from '../known-answers.ts';
import {
  copyOf,
  flipped,
  git,
  gitAccepts,
  gitIndex,
  lazily,
  loosePath,
  objectIds,
  rewrite,
  testWithGit,
} from './git.ts';
import {
  appending,
  blobId,
  copy,
  packBytes,
  packHeader,
  saved,
  sealed,
  sha1,
  writePack,
} from './pack-writer.ts';
import { original } from './sound-repository.ts';

const text = 'text that compresses, and text that compresses again';
const SMALL = [
  { data: text, stream: deflateSync(text) },
  { base: 0, data: appending(text, '!') },
  { baseId: blobId(`${text}!`), data: appending(`${text}!`, '?') },
  { data: '' },
];

function indexedPack(entries, ...flags) {
  const pack = writePack(entries);
  const index = pack.path.replace(/pack$/, 'idx');
  const indexBytes = gitIndex(pack.path, ...flags);
  writeFileSync(index, indexBytes);
  return { ...pack, index, indexBytes };
}

describe('every flipped byte and every truncation is blamed on the right file', () => {
  async function expectAllReported(files, victim) {
    const sound = readFileSync(victim);
    const reader = createGitReader(readerSettings({ threads: 1 }));
    const blamed = async (bytes) => {
      writeFileSync(victim, bytes, { flag: 'r+' });
      truncateSync(victim, bytes.length);
      const { findings } = await reader.checkPack({ ...files, start: 0 });
      return findings.some(({ kind, file }) => kind === 'corrupt' && file === victim);
    };
    expect(await blamed(sound)).toBe(false);
    const missed = [];
    for (let at = 0; at < sound.length; at++) {
      if (!(await blamed(flipped(sound, at, at % 3 ? 1 << (at % 8) : 0xff))))
        missed.push(`flip ${at}`);
      if (!(await blamed(sound.subarray(0, at)))) missed.push(`cut ${at}`);
    }
    expect(missed).toEqual([]);
  }

  testWithGit('in a lone pack', () => {
    const { path } = writePack(SMALL);
    return expectAllReported({ path }, path);
  });

  testWithGit('in a pack with an index', () => {
    const { path, index } = indexedPack(SMALL);
    return expectAllReported({ path, index }, path);
  });

  // With a limit of 12, git puts every offset but the first in the 64-bit table.
  for (const version of ['1', '2,12']) {
    testWithGit(`in an index of version ${version[0]}`, () => {
      const { path, index } = indexedPack(SMALL, `--index-version=${version}`);
      return expectAllReported({ path, index }, index);
    });
  }
});

describe('an index with a right checksum is still checked for', () => {
  const [IDS, CRCS, OFFSETS] = [1032, 1032 + 4 * 20, 1032 + 4 * 24];
  const swap = (bytes, at, length) => {
    const first = Buffer.from(bytes.subarray(at, at + length));
    bytes.copyWithin(at, at + length, at + 2 * length).set(first, at + length);
  };
  const WRONG = {
    ids: [(bytes) => bytes[IDS + 19]++, /hashes to/],
    order: [
      (bytes) =>
        [
          [IDS, 20],
          [CRCS, 4],
          [OFFSETS, 4],
        ].map((table) => swap(bytes, ...table)),
      /out of order/,
    ],
    'fan-out': [(bytes) => bytes.writeUInt32BE(0, 8 + 4 * bytes[IDS]), /fan-out/],
    CRCs: [(bytes) => bytes[CRCS]++, /CRC/],
    'swapped offsets': [(bytes) => swap(bytes, OFFSETS, 4), /hashes to/],
    'an offset inside an object': [(bytes) => bytes[OFFSETS + 7]++, /does not have this object/],
    'an offset past the pack': [(bytes) => bytes[OFFSETS + 5]++, /does not have this object/],
    'a missing large offset': [(bytes) => (bytes[OFFSETS] = 0x80), /large offsets/],
    "the pack's checksum": [(bytes) => bytes[bytes.length - 1]++, /another pack's checksum/],
  };
  for (const [name, [spoil, message]] of Object.entries(WRONG)) {
    testWithGit(name, async () => {
      const { path, index, indexBytes } = indexedPack(SMALL);
      const body = indexBytes.subarray(0, -20);
      spoil(body);
      writeFileSync(index, sealed(body));
      expect(gitAccepts(dirname(path), 'verify-pack', index)).toBe(false);
      const { verdict, objects, problems } = await verify(path);
      expect([verdict, objects]).toEqual(['corrupt', 4]);
      expect(new Set(problems.map(({ file }) => file))).toEqual(new Set([index]));
      expect(problems.map((problem) => problem.message).join()).toMatch(message);
    });
  }
});

describe('in a damaged pack', () => {
  const blobs = Array.from({ length: 100 }, (_, seed) => seededBytes(3000, seed));
  const entries = [
    ...blobs.map((data) => ({ data })),
    { base: 40, data: appending(blobs[40], '!') },
  ];

  for (const indexed of [true, false]) {
    testWithGit(
      `each bad object is found, ${indexed ? 'and named by' : 'even without'} the index`,
      async () => {
        const { path, index, bytes, offsets } = indexedPack(entries);
        if (!indexed) rmSync(index);
        const bad = [3, 40, 99];
        writeFileSync(
          path,
          bad.reduce((damaged, i) => flipped(damaged, offsets[i] + 500), bytes),
        );
        const place = (i, data) => ({
          file: path,
          offset: offsets[i],
          ...(indexed && { oid: blobId(data) }),
        });
        for (const threads of [1, 4]) {
          expect(await verify(path, { threads })).toMatchObject({
            verdict: 'corrupt',
            objects: 97,
            problems: [
              ...bad.map((i) => ({ kind: 'corrupt', ...place(i, blobs[i]) })),
              {
                kind: 'corrupt',
                offset: offsets.at(-1),
                message: expect.stringMatching(/checksum/),
              },
              { kind: 'unchecked', ...place(100, Buffer.concat([blobs[40], Buffer.from('!')])) },
            ],
          });
        }
      },
    );
  }

  testWithGit(
    'the object that a truncation cut comes first, and then the earliest that it took',
    async () => {
      const many = Array.from({ length: 9000 }, (_, i) => ({ data: `object ${i}`.padEnd(30) }));
      const { path, bytes, offsets } = indexedPack(many);
      for (const kept of [3, 30]) {
        writeFileSync(path, bytes.subarray(0, offsets[4000] + kept));
        const { objects, problems, unlistedProblems } = await verify(path, { threads: 4 });
        expect([objects, unlistedProblems]).toEqual([4000, 4000]);
        expect(problems.map(({ oid }) => oid)).toEqual(
          many.slice(4000, 5000).map(({ data }) => blobId(data)),
        );
      }
    },
  );
});

testWithGit('a size may be padded with zeros, where git allows it', async () => {
  const padded = (byte, zeros) => Buffer.from([0x80 | byte, ...Array(zeros - 1).fill(0x80), 0]);
  const verdicts = [];
  for (const zeros of [1, 8, 9, 10, 300]) {
    const longDelta = Buffer.concat([padded(4, zeros), padded(2, zeros), copy(1, 2)]);
    const inDelta = packBytes([{ data: 'base' }, { base: 0, data: longDelta }]).bytes;
    const inEntry = sealed(
      Buffer.concat([packHeader(1), padded(0x34, zeros), deflateSync('base')]),
    );
    for (const bytes of [inDelta, inEntry]) {
      const folder = scratch();
      git(folder, 'init', '--bare', '--template=');
      const [pack, index] = ['pack', 'idx'].map((end) => join(folder, `objects/pack/p.${end}`));
      write(pack, bytes);
      await indexPack(pack, index);
      const { verdict } = await verify(folder);
      expect(verdict).toBe(gitAccepts(folder, 'fsck') ? 'verified' : 'corrupt');
      // git 2.39 indexes an entry whose header it cannot read later, and 2.56 refuses it at once.
      const theirs = gitIndex(pack);
      if (theirs) expect(readFileSync(index)).toEqual(theirs);
      else expect(verdict).toBe('corrupt');
      verdicts.push(verdict);
    }
  }
  expect(verdicts).toContain('corrupt');
});

testWithGit('the summary says when a pack holds an object twice', async () => {
  const { path, index } = indexedPack([{ data: 'twin' }, { data: 'other' }, { data: 'twin' }]);
  expect((await verify(path)).summary).toMatch(/twice.*1 duplicate/);
  rmSync(index);
  expect((await verify(path)).summary).toMatch(/twice.*1 duplicate/);
});

describe('loose objects', () => {
  const message = Buffer.from(`blob ${text.length}\0${text}`);
  const repository = lazily(() => {
    const folder = realpathSync(scratch());
    git(folder, 'init', '--template=');
    return folder;
  });

  /** Stores a file under the id of `named`, and returns our problems, if git agrees there are any. */
  async function problemsWith(bytes, named = message) {
    const oid = sha1(named).toString('hex');
    const file = loosePath(repository(), oid);
    write(file, bytes);
    const { problems } = await verify(repository());
    const acceptedByGit = gitAccepts(repository(), 'fsck');
    rmSync(file);
    expect(problems).toMatchObject(acceptedByGit ? [] : [{ kind: 'corrupt', file, oid }]);
    return problems.map((problem) => problem.message).join();
  }

  testWithGit('may have any zlib window and level', async () => {
    for (const options of [{ windowBits: 9 }, { level: 0 }, { windowBits: 13, level: 9 }]) {
      expect(await problemsWith(deflateSync(message, options))).toBe('');
    }
  });

  testWithGit('are corrupt when git says so', async () => {
    const sound = deflateSync(message);
    expect(await problemsWith('')).toMatch(/empty/);
    expect(await problemsWith(sound.subarray(0, 30))).toMatch(/cut short/);
    expect(await problemsWith(Buffer.concat([sound, Buffer.of(0)]))).toMatch(/1 stray/);
    expect(await problemsWith(flipped(sound, sound.length - 1))).toMatch(/damaged/);
    expect(await problemsWith(deflateSync('blob 1\0x'))).toContain(`hashes to ${blobId('x')}`);
    for (const [object, reason] of [
      ['bulb 1\0x', /unknown type/],
      ['blob 01\0x', /size .* is damaged/],
      ['blob -1\0x', /size .* is damaged/],
      [`blob ${'9'.repeat(21)}\0x`, /size .* is damaged/],
      ['blob 1', /size .* is damaged/],
      ['blob 3\0xx', /fewer bytes/],
      [`blob 40\0${'x'.repeat(41)}`, /more bytes/],
    ]) {
      expect(await problemsWith(deflateSync(object), object)).toMatch(reason);
    }
  });

  testWithGit('are hashed as they are, even an odd commit', async () => {
    const folder = copyOf(repository());
    const odd = saved(`tree ${git(folder, 'write-tree')}\nno author`);
    git(folder, 'tag', 'odd', git(folder, 'hash-object', '-w', '--literally', '-t', 'commit', odd));
    expect(await verify(folder)).toMatchObject({ verdict: 'verified', objects: 2 });
  });

  testWithGit('are checked even where a pack has a sound copy', async () => {
    const folder = realpathSync(copyOf(original()));
    git(folder, 'repack', '-an');
    const oid = objectIds(folder)[3];
    rewrite(loosePath(folder, oid), (bytes) => flipped(bytes, 20));
    expect((await verify(folder)).problems).toMatchObject([{ file: loosePath(folder, oid), oid }]);
  });
});
