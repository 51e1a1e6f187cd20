/** Objects that refs need and a repository lacks. `git fsck` says which those are. */
import { execSync } from 'node:child_process';
import { readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect } from 'vitest';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  fsck,
  git,
  gitAccepts,
  gitBytes,
  loosePath,
  makeRepository,
  objectIds,
  repack,
  rewrite,
  testWithGit,
  testWithGitOnUnix,
} from './git.ts';
import { saved } from './pack-writer.ts';
import { expectVerified, original } from './sound-repository.ts';

const fresh = () => realpathSync(copyOf(original()));
const idOf = (folder, name) => git(folder, 'rev-parse', name);
const store = (folder, type, bytes) =>
  gitBytes(folder, ['hash-object', '-w', '--literally', '-t', type, '--stdin'], bytes)
    .toString()
    .trim();
const entry = (mode, name, id) =>
  Buffer.concat([Buffer.from(`${mode} ${name}\0`), Buffer.from(id, 'hex')]);
const commitOf = (folder, tree, ...parents) =>
  store(
    folder,
    'commit',
    [
      `tree ${tree}`,
      ...parents.map((id) => `parent ${id}`),
      'author A <a@b> 1 +0000',
      'committer A <a@b> 1 +0000\n\nx\n',
    ].join('\n'),
  );
const setRef = (folder, name, id) => write(join(folder, '.git', name), `${id}\n`);
const ABSENT = 'ab'.repeat(20);

const missingIn = ({ problems }) =>
  problems.flatMap(({ message, oid }) => (message.endsWith('is missing') ? oid : [])).sort();

/** Runs the command that a remedy quotes. */
const apply = (remedy, cwd, oid) =>
  execSync(/"(.*?)"/.exec(remedy)[1].replace(' ID ', ` ${oid} `), { cwd, stdio: 'pipe' });

describe('a missing object is named with a ref, commit and path that need it', () => {
  for (const name of ['main~2:docs/story', 'main~3:many', 'main~1^{tree}', 'main~4', 'v1']) {
    testWithGit(name, async () => {
      const folder = fresh();
      const oid = idOf(folder, name);
      rmSync(loosePath(folder, oid));
      expect(gitAccepts(folder, 'fsck')).toBe(false);
      expect((await verify(folder, { storedOnly: true })).verdict).toBe('verified');
      const { verdict, problems } = await verify(folder);
      const ref = name === 'v1' ? 'refs/tags/v1' : 'refs/heads/main';
      expect([verdict, problems]).toMatchObject(['corrupt', [{ kind: 'corrupt', oid, ref }]]);
      const [{ commit, path, remedy }] = problems;
      if (name.includes(':')) expect(idOf(original(), `${commit}:${path}`)).toBe(oid);
      apply(remedy, original(), oid);
      expect(gitAccepts(folder, 'fsck')).toBe(true);
      expect((await verify(folder)).verdict).toBe('verified');
    });
  }

  for (const format of ['sha1', 'sha256']) {
    testWithGit(
      `among the deltas of a ${format} pack, however little memory there is`,
      async () => {
        const source = makeRepository({ format, commits: 12 });
        const lost = ['main~5:many/199', 'main~11:many/3', 'main~7:docs'].map((name) =>
          idOf(source, name),
        );
        const kept = objectIds(source).filter((id) => !lost.includes(id));
        for (const flags of [['--delta-base-offset'], []]) {
          const folder = scratch();
          git(folder, 'init', '--template=', `--object-format=${format}`);
          gitBytes(
            source,
            ['pack-objects', ...flags, join(folder, '.git/objects/pack/p')],
            `${kept.join('\n')}\n`,
          );
          setRef(folder, 'refs/heads/main', idOf(source, 'main'));
          expect(fsck(folder).missing).toEqual(lost.toSorted());
          for (const options of [{}, { memory: 2 ** 20, threads: 64 }]) {
            expect(missingIn(await verify(folder, options))).toEqual(lost.toSorted());
          }
        }
      },
    );
  }

  testWithGit('in a tree that is too large for memory', async () => {
    const folder = fresh();
    const blob = idOf(folder, 'main:docs/story');
    const entries = Array.from({ length: 70_000 }, (_, i) =>
      entry(100644, 1e5 + i, i === 69_000 ? ABSENT : blob),
    );
    setRef(folder, 'refs/tags/wide', store(folder, 'tree', Buffer.concat(entries)));
    const { problems, statistics } = await verify(folder, { memory: 2 ** 20 });
    expect(problems).toMatchObject([{ oid: ABSENT, ref: 'refs/tags/wide', path: '169000' }]);
    expect(statistics.bytesSpilled).toBeGreaterThan(0);
  });

  testWithGit('that an unreachable tree was the first to name', async () => {
    const folder = fresh();
    const trees = ['lost', 'kept'].map((name) =>
      store(folder, 'tree', entry(100644, name, ABSENT)),
    );
    gitBytes(folder, ['pack-objects', '.git/objects/pack/p'], `${trees.join('\n')}\n`);
    git(folder, 'prune-packed');
    expect((await verify(folder)).verdict).toBe('verified');
    setRef(folder, 'refs/heads/odd', commitOf(folder, trees[1]));
    expect((await verify(folder, { threads: 1 })).problems).toMatchObject([
      { oid: ABSENT, path: 'kept' },
    ]);
  });

  testWithGit('past a thousand, the rest are counted', async () => {
    const folder = fresh();
    const entries = Array.from({ length: 1200 }, (_, i) =>
      entry(100644, 1e4 + i, `${1e4 + i}`.repeat(8)),
    );
    setRef(folder, 'refs/tags/lost', store(folder, 'tree', Buffer.concat(entries)));
    const { problems, unlistedProblems } = await verify(folder);
    expect([problems.length, unlistedProblems]).toEqual([1000, 200]);
  });
});

describe('what git cannot see satisfies no link', () => {
  testWithGit('a deleted pack', async () => {
    const folder = fresh();
    rmSync(repack(folder).pack);
    expect(missingIn(await verify(folder))).toEqual(
      [idOf(original(), 'main'), idOf(original(), 'v1')].sort(),
    );
  });

  testWithGit('a deleted or damaged index, which can be made again', async () => {
    for (const spoil of [rmSync, (index) => rewrite(index, (bytes) => flipped(bytes, 1100))]) {
      const folder = fresh();
      spoil(repack(folder).index);
      const { verdict, problems } = await verify(folder);
      expect([verdict, problems[0].remedy]).toEqual(['corrupt', expect.stringMatching(/re-index/)]);
      apply(problems[0].remedy, folder);
      await expectVerified(folder);
    }
  });

  testWithGit('a loose object that a sync tool has renamed', async () => {
    const folder = fresh();
    const oid = idOf(folder, 'main:docs/story');
    const file = loosePath(folder, oid);
    for (const name of [`${file} (1)`, join(dirname(file), oid.slice(2).toUpperCase())]) {
      renameSync(file, name);
      const { problems } = await verify(folder);
      const missing = {
        oid,
        path: 'docs/story',
        remedy: expect.stringContaining(`rename it to ${file}`),
      };
      // A file system may ignore case.
      expect(problems).toMatchObject(gitAccepts(folder, 'cat-file', '-e', oid) ? [] : [missing]);
      renameSync(name, file);
    }
  });

  testWithGit("the objects of a submodule's superproject", async () => {
    const folder = fresh();
    const inner = copyOf(join(original(), '.git'), join(folder, '.git/modules/lib'));
    const oid = idOf(folder, 'main:docs/story');
    rmSync(join(inner, 'objects', oid.slice(0, 2), oid.slice(2)));
    expect((await verify(folder)).problems).toMatchObject([{ oid, file: inner }]);
  });

  testWithGit("a promisor pack's word, where there is no remote to keep it", async () => {
    const folder = scratch();
    const source = pathToFileURL(original()).href;
    git(
      folder,
      'clone',
      '--bare',
      '--filter=blob:none',
      '-u',
      'git -c uploadpack.allowFilter upload-pack',
      source,
      '.',
    );
    expect((await verify(folder)).verdict).toBe('verified');
    // What no promised object names must be there even in a partial clone.
    write(join(folder, 'refs/tags/local'), store(folder, 'tree', entry(100644, 'new', ABSENT)));
    expect(missingIn(await verify(folder))).toEqual([ABSENT]);
    git(folder, 'config', '--remove-section', 'remote.origin');
    expect(missingIn(await verify(folder))).toEqual(fsck(folder).missing);
    expect(fsck(folder).missing.length).toBeGreaterThan(10);
  });
});

describe('as for git fsck', () => {
  const branchAt = (folder, ...entries) =>
    setRef(
      folder,
      'refs/heads/odd',
      commitOf(folder, store(folder, 'tree', Buffer.concat(entries))),
    );
  const CASES = {
    'a gitlink needs nothing': [(folder) => branchAt(folder, entry(160000, 'lib', ABSENT))],
    'an unreachable commit may have broken links': [
      (folder) => commitOf(folder, ABSENT, 'cd'.repeat(20)),
    ],
    'a graft replaces lost parents': [
      (folder) => {
        const commit = commitOf(folder, idOf(folder, 'main^{tree}'), ABSENT);
        setRef(folder, 'refs/heads/odd', commit);
        write(join(folder, '.git/info/grafts'), `# cut\n${commit} ${idOf(folder, 'main')}\n`);
      },
    ],
    "a graft's parent must be there": [
      (folder) => write(join(folder, '.git/info/grafts'), `${idOf(folder, 'main')} ${ABSENT}\n`),
      /commit is missing/,
    ],
    'a replace ref hides nothing': [
      (folder) => {
        git(folder, 'replace', '--graft', 'main');
        rmSync(loosePath(folder, idOf(original(), 'main~2')));
      },
      /commit is missing/,
    ],
    'a symbolic link needs its blob': [
      (folder) => branchAt(folder, entry(120000, 'link', ABSENT)),
      /blob is missing/,
    ],
    'the empty tree must be stored': [
      (folder) =>
        setRef(
          folder,
          'refs/heads/odd',
          commitOf(folder, git(folder, 'hash-object', '-t', 'tree', saved(''))),
        ),
      /tree is missing/,
    ],
    'a folder must be a tree': [
      (folder) => branchAt(folder, entry(40000, 'a', idOf(folder, 'main:docs/story'))),
      /is a blob, where a tree is needed/,
    ],
    'a branch must be a commit': [
      (folder) => setRef(folder, 'refs/heads/odd', idOf(folder, 'v1')),
      /is a tag, where a commit is needed/,
    ],
    'a reachable tree must parse': [
      (folder) => branchAt(folder, Buffer.from('100644 cut\0short')),
      /cannot read the links/,
    ],
    "a linked worktree's HEAD counts": [
      (folder) => {
        git(folder, 'worktree', 'add', '--no-checkout', '--detach', join(scratch(), 'linked'));
        setRef(folder, 'worktrees/linked/HEAD', commitOf(folder, ABSENT));
      },
      /tree is missing/,
    ],
  };
  for (const [name, [arrange, message]] of Object.entries(CASES)) {
    testWithGit(name, async () => {
      const folder = fresh();
      arrange(folder);
      expect(fsck(folder, '--no-dangling').content).toBe(!message);
      const expected = message
        ? [{ kind: 'corrupt', message: expect.stringMatching(message) }]
        : [];
      expect((await verify(folder)).problems).toMatchObject(expected);
    });
  }
});

describe('a damaged object says what needs it, and what to do', () => {
  const damage = (folder, oid) => rewrite(loosePath(folder, oid), (bytes) => flipped(bytes, 20));

  testWithGit('where another copy is sound', async () => {
    const folder = fresh();
    git(folder, 'repack', '-an');
    damage(folder, idOf(folder, 'main:docs/story'));
    expect((await verify(folder)).problems).toMatchObject([
      {
        ref: 'refs/heads/main',
        path: 'docs/story',
        remedy: expect.stringMatching(/another copy is sound, in .*\.pack/),
      },
    ]);
  });

  testWithGitOnUnix('in a pack, where a clone must supply it', async () => {
    const folder = fresh();
    const { pack } = repack(folder, 'pack.window=0');
    const oid = idOf(folder, 'main~1:docs/story');
    const line = git(folder, 'verify-pack', '-v', pack)
      .split('\n')
      .find((each) => each.startsWith(oid));
    rewrite(pack, (bytes) => flipped(bytes, Number(line.split(' ').at(-1)) + 30));
    const [problem] = (await verify(folder)).problems;
    expect(problem).toMatchObject({ oid, commit: idOf(folder, 'main~1'), path: 'docs/story' });
    expect(problem.remedy).toMatch(/^run "sha1scope repair"/);
  });
});

testWithGit('a bundle must hold its tips, even an incremental one', async () => {
  for (const range of ['v1', 'main..v1']) {
    const path = join(scratch(), 'backup.bundle');
    git(original(), 'bundle', 'create', path, range);
    const bytes = readFileSync(path, 'latin1').replace(idOf(original(), 'v1'), ABSENT);
    const changed = saved(Buffer.from(bytes, 'latin1'), 'changed.bundle');
    expect((await verify(changed)).problems[0]).toMatchObject({
      kind: 'corrupt',
      oid: ABSENT,
      ref: 'refs/tags/v1',
    });
    expect((await verify(changed, { storedOnly: true })).verdict).not.toBe('corrupt');
  }
});

testWithGit('objects that may be in what cannot be read leave the run incomplete', async () => {
  const folder = fresh();
  repack(folder);
  expect((await verify(folder, { maxObjects: 3 })).verdict).toBe('incomplete');
  const borrower = scratch();
  git(borrower, 'clone', '--bare', '--shared', folder, '.');
  await expectVerified(borrower);
  rmSync(folder, { recursive: true });
  const { verdict, problems } = await verify(borrower);
  expect([verdict, problems.at(-1).message]).toEqual([
    'incomplete',
    expect.stringMatching(/^2 of the objects/),
  ]);
});
