import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discover } from '../../../engine/repository/discover.ts';
import { locate } from '../../../engine/repository/locate.ts';
import { readerSettings } from '../../../engine/repository/options.ts';
import { runVerification } from '../../../engine/repository/verification.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { KERNELS } from '../../../native/kernels.ts';
import { collisionFile, scratch } from '../../tools.ts';
import { flipped, git, gitAccepts, testWithGit } from './git.ts';
import { appending, blobId, copy, delta, packBytes, saved, writePack } from './pack-writer.ts';

const FILES = ['shattered-1.pdf', 'shattered-2.pdf', 'sha-mbles-1.bin', 'sha-mbles-2.bin'];
const attacked = ({ problems }) => problems.map(({ kind, oid }) => `${kind} ${oid}`).sort();

/** Verifies with a hasher that reports an attack in the message with this digest. */
async function verifyWithAttackIn(plantedAttack, path, newIndex?) {
  const location = await locate(path);
  const settings = { ...readerSettings({}), plantedAttack };
  return runVerification({ location, settings, list: () => discover(location), newIndex }, {});
}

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
  for (const { id } of KERNELS.filter((kernel) => kernel.supported && kernel.pairDefault)) {
    // The small budget streams the file.
    for (const memory of [2 ** 20, undefined]) {
      const report = await verify(path, { contents: true, kernel: id, memory });
      expect([report.kernel, ...attacked(report)]).toEqual([id, `collision ${blobId(pdf)}`]);
    }
  }
});

test('an attack in a packed object or a delta is named, and no index is written', async () => {
  const { path, offsets } = writePack([
    { data: 'base' },
    { base: 0, data: appending('base', '!') },
  ]);
  const index = join(scratch(), 'new.idx');
  for (const [position, oid] of [blobId('base'), blobId('base!')].entries()) {
    expect(await verifyWithAttackIn(oid, path, index)).toMatchObject({
      verdict: 'collision',
      problems: [{ kind: 'collision', file: path, offset: offsets[position], oid }],
    });
    expect(existsSync(index)).toBe(false);
  }
});

testWithGit('an attack in a loose object is named', async () => {
  const folder = scratch();
  git(folder, 'init');
  const oid = git(folder, 'hash-object', '-w', saved('attacked'));
  expect(attacked(await verifyWithAttackIn(oid, folder))).toEqual([`collision ${oid}`]);
});

test("an attack in a pack's own checksum is reported", async () => {
  const { path, bytes } = writePack([{ data: 'x' }]);
  const report = await verifyWithAttackIn(bytes.subarray(-20).toString('hex'), path);
  expect(report.problems).toMatchObject([{ kind: 'collision', file: path }]);
});

test('a collision outranks damage', async () => {
  const { bytes } = packBytes([{ data: 'attacked' }]);
  const report = await verifyWithAttackIn(
    blobId('attacked'),
    saved(flipped(bytes, bytes.length - 1)),
  );
  expect([report.verdict, ...report.problems.map(({ kind }) => kind)]).toEqual([
    'collision',
    'collision',
    'corrupt',
  ]);
});
