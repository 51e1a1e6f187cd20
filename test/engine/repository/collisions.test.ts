import { readFileSync, truncateSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compiledKernels } from '../../../engine/kernels.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { collisionFile, scratch } from '../../tools.ts';
import { flipped, git, gitAccepts, testWithGit } from './git.ts';
import { bomb, ENDLESS, MIB, NO_LIMIT, SLOW_TO_READ, zeros } from './bombs.ts';
import { blobId, copy, delta, packBytes, saved, sealed, writePack } from './pack-writer.ts';

const FILES = ['shattered-1.pdf', 'shattered-2.pdf', 'sha-mbles-1.bin', 'sha-mbles-2.bin'];
const attacked = ({ problems }) => problems.map(({ kind, oid }) => `${kind} ${oid}`).sort();

testWithGit(
  'the famous files verify as blobs, as git says, and --contents names them',
  async () => {
    const folder = scratch();
    git(folder, 'init');
    const ids = git(folder, 'hash-object', '-w', ...FILES.map(collisionFile)).split('\n');
    for (const [position, id] of ids.entries()) git(folder, 'tag', `file${position}`, id);
    git(folder, 'hash-object', '-w', saved('innocent'));

    for (const step of ['count-objects', 'gc']) {
      git(folder, step);
      expect(gitAccepts(folder, 'fsck')).toBe(true);
      expect((await verify(folder)).verdict).toBe('verified');
      const report = await verify(folder, { contents: true });
      expect(report.verdict).toBe('collision');
      expect(attacked(report)).toEqual(ids.map((id) => `collision ${id}`).sort());
      expect(report.statistics.attacks).toBe(4);
    }
  },
);

test('--contents finds a file that only a delta makes, with every kind of kernel', async () => {
  const pdf = readFileSync(collisionFile(FILES[0]));
  const shifted = Buffer.concat([Buffer.from('-'), pdf]);
  const unshift = delta(shifted.length, pdf.length, copy(1, pdf.length));
  const { path } = writePack([{ data: shifted }, { base: 0, data: unshift }]);
  for (const { id } of compiledKernels().filter(
    (kernel) => kernel.supported && kernel.pairDefault,
  )) {
    // The small budget streams the file.
    for (const memory of [2 ** 20, undefined]) {
      const report = await verify(path, { contents: true, kernel: id, memory });
      expect([report.kernel, ...attacked(report)]).toEqual([id, `collision ${blobId(pdf)}`]);
    }
  }
});

test("an attack in a pack's own checksum is reported", async () => {
  const path = saved(sealed(readFileSync(collisionFile(FILES[2]))));
  const { problems } = await verify(path);
  expect(problems[0]).toEqual({ kind: 'collision', file: path, message: expect.any(String) });
});

test('a pack that is stored inside a blob is not taken for objects', async () => {
  const inner = packBytes(Array(900).fill({ data: readFileSync(collisionFile(FILES[2])) })).bytes;
  const { path } = writePack([{ data: inner, stream: deflateSync(inner, { level: 0 }) }]);
  const report = await verify(path, { contents: true, threads: 4 });
  expect(report).toMatchObject({ verdict: 'verified', objects: 1 });
});

describe('an attack is still reported when the same pack then meets', () => {
  const attack = { data: readFileSync(collisionFile(FILES[2])) };
  const expectBoth = ({ verdict, problems, summary }, kind) => {
    expect(summary).toMatch(
      kind === 'corrupt' ? /attack and .* damage/ : /attack.*(not be checked|cancelled)/,
    );
    expect([verdict, problems[0].oid]).toEqual(['collision', blobId(attack.data)]);
    expect(problems.slice(1).map((problem) => problem.kind)).toContain(kind);
  };

  test('damage', async () => {
    const { bytes } = packBytes([attack]);
    expectBoth(
      await verify(saved(flipped(bytes, bytes.length - 1)), { contents: true }),
      'corrupt',
    );
  });

  test.each([{ maxExpandedSize: MIB }, { maxObjectSize: 2 * MIB }])(
    'a limit: %o',
    async (limit) => {
      const { path } = writePack([zeros, attack, bomb(3)]);
      expectBoth(await verify(path, { contents: true, ...limit }), 'unchecked');
    },
  );

  test('a cancellation', async () => {
    const controller = new AbortController();
    const onProgress = ({ phase }) => phase === 'resolving' && controller.abort();
    const options = { ...NO_LIMIT, contents: true, signal: controller.signal, onProgress };
    expectBoth(await verify(writePack([...ENDLESS, attack]).path, options), 'unchecked');
  });

  test('a read error', async () => {
    const { path } = writePack([...SLOW_TO_READ, attack]);
    const onProgress = ({ phase }) => phase === 'resolving' && truncateSync(path, 100);
    const options = { ...NO_LIMIT, contents: true, memory: MIB, onProgress };
    expectBoth(await verify(path, options), 'corrupt');
  });
});
