import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Notes } from '../../../engine/repository/faults.ts';
import { readStaged } from '../../../engine/repository/snapshot/worktrees.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { TYPE_NUMBERS } from '../../../native/git.ts';
import { scratch, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  git,
  gitAccepts,
  gitBytes,
  lazily,
  loosePath,
  makeRepository,
  rewrite,
  testWithGit,
} from './git.ts';
import { expectVerified, original } from './sound-repository.ts';

function checkedOut(folder = copyOf(original())) {
  git(folder, 'reset', '--hard');
  return folder;
}

const blobOf = (folder, text) =>
  gitBytes(folder, ['hash-object', '-w', '--stdin'], text).toString().trim();
const stage = (folder, ...lines) =>
  gitBytes(folder, ['update-index', '--index-info'], lines.join('\n') + '\n');

/** Changes, removes and adds entries, with a long path, a conflict and a submodule among them. */
function edit(folder) {
  const id = blobOf(folder, 'staged');
  stage(
    folder,
    ...[3, 70, 71, 199].map((file) => `100644 ${id}\tmany/${file}`),
    ...Array.from({ length: 100 }, (_, i) => `0 ${id}\tmany/${99 + i}`),
    `120000 ${id}\tdocs/${'long é/'.repeat(600)}link`,
    ...[1, 3].map((side) => `100644 ${id} ${side}\tdocs/conflict`),
    `160000 ${'ab'.repeat(id.length / 2)}\tlibrary`,
  );
}

const KINDS = {
  'version 2': edit,
  'version 3': (folder) => git(folder, 'update-index', '--skip-worktree', 'many/5'),
  'version 4': (folder) => {
    git(folder, 'update-index', '--index-version=4');
    edit(folder);
  },
  'version 4 in blocks for threads': (folder) =>
    git(folder, '-c', 'index.threads=3', 'update-index', '--index-version=4'),
  split: (folder) => {
    git(folder, 'config', 'splitIndex.maxPercentChange', '100');
    git(folder, 'update-index', '--split-index');
    edit(folder);
  },
  sparse: (folder) => git(folder, 'sparse-checkout', 'set', '--sparse-index', 'docs'),
};

const samples = lazily(() =>
  Object.entries(KINDS).map(([kind, arrange]) => {
    const format = kind === 'version 4' ? 'sha256' : 'sha1';
    const folder = checkedOut(
      format === 'sha1' ? undefined : makeRepository({ format, commits: 1 }),
    );
    arrange(folder);
    return { kind, folder, format, bytes: readFileSync(join(folder, '.git/index')) };
  }),
);

testWithGit('each kind of staging index names what git lists', () => {
  for (const { kind, folder, format } of samples()) {
    const listed = git(folder, 'ls-files', '-z', '--stage', '--sparse')
      .split('\0')
      .filter((line) => /^(?!160000)\d/.test(line))
      .map((line) => line.replace(/^\d+ (\w+) \d\t(.*?)\/?$/, '$1 $2'));
    const notes = new Notes();
    const staged = readStaged(join(folder, '.git'), format, notes);
    const ids = staged.ids.toString('hex').match(format === 'sha1' ? /.{40}/g : /.{64}/g);
    const roots = ids.map((id, at) => ({ id, type: staged.types[at], path: staged.pathAt(at) }));
    expect(notes.faults, kind).toEqual([]);
    const isCached = ({ type, path }) =>
      type === TYPE_NUMBERS.tree && !(kind === 'sparse' && path === 'many');
    const read = roots.filter((root) => !isCached(root)).map(({ id, path }) => `${id} ${path}`);
    expect(new Set(read), kind).toEqual(new Set(listed));
  }
});

testWithGit('any damage under a skipped checksum is either read or refused in words', () => {
  const folder = scratch();
  const split = join(samples().find(({ kind }) => kind === 'split').folder, '.git');
  for (const name of readdirSync(split).filter((each) => each.startsWith('sharedindex'))) {
    write(join(folder, name), readFileSync(join(split, name)));
  }
  // The header and the extensions are at the two ends.
  const place = fc.oneof(fc.noBias(fc.integer({ min: -250, max: 100 })), fc.noBias(fc.nat()));
  const outcomes = new Set();
  const property = ({ bytes, format }, at, bits) => {
    const damaged = flipped(bytes, (at + bytes.length) % bytes.length, bits);
    write(join(folder, 'index'), damaged.fill(0, bytes.length - (format === 'sha1' ? 20 : 32)));
    const notes = new Notes();
    readStaged(folder, format, notes);
    expect(notes.faults.filter(({ type }) => type !== 'staging-index')).toEqual([]);
    outcomes.add(notes.faults[0]?.flaw[0]);
  };
  const bits = fc.integer({ min: 1, max: 255 });
  fc.assert(fc.property(fc.constantFrom(...samples()), place, bits, property), {
    seed: 1,
    numRuns: 300,
  });
  expect(outcomes).toContain(undefined);
  expect(outcomes.size).toBeGreaterThan(8);
});

for (const [what, arrange] of Object.entries({
  'a staged file': (folder, oid) => (stage(folder, `100644 ${oid}\tnew`), oid),
  'a cached tree': (folder, id) => (
    stage(folder, `100644 ${id}\tnew/file`),
    git(folder, 'write-tree', '--prefix=new/')
  ),
  'a side of a resolved conflict': (folder, oid) => {
    stage(folder, `100644 ${oid} 2\tnew`);
    write(join(folder, 'new'), 'resolved');
    git(folder, 'add', 'new');
    return oid;
  },
})) {
  testWithGit(`${what} is needed`, async () => {
    const folder = copyOf(original());
    const oid = arrange(folder, blobOf(folder, what));
    await expectVerified(folder);
    rmSync(loosePath(folder, oid));
    expect(gitAccepts(folder, 'fsck')).toBe(false);
    expect((await verify(folder)).problems).toMatchObject([
      { kind: 'corrupt', oid, ref: 'index', path: 'new' },
    ]);
  });
}

testWithGit('a zeroed index, or a lost shared one, is damage that the remedy ends', async () => {
  const folder = checkedOut();
  const file = join(folder, '.git/index');
  const loseShared = () => {
    git(folder, 'update-index', '--split-index');
    rmSync(join(folder, git(folder, 'rev-parse', '--shared-index-path')));
  };
  for (const spoil of [() => rewrite(file, (bytes) => bytes.fill(0)), loseShared]) {
    spoil();
    expect(gitAccepts(folder, 'status')).toBe(false);
    const { problems } = await verify(folder);
    expect(problems).toMatchObject([{ kind: 'corrupt', file, cause: 'staging-index' }]);
    rmSync(file);
    git(folder, .../"git (.*?)"/.exec(problems[0].remedy)[1].split(' '));
    expect(git(folder, 'status', '--porcelain')).toBe('');
    await expectVerified(folder);
  }
});
