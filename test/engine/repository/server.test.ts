/** Many repositories in one run. Each one alone, and git, say what is right. */
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { sharing } from '../../../engine/repository/check/verification.ts';
import { metricsOf } from '../../../engine/repository/report/metrics.ts';
import { verify, verifyAll } from '../../../engine/repository/verify.ts';
import { collisionFile, scratch, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  fsck,
  git,
  gitAccepts,
  gitBytes,
  lazily,
  loosePath,
  makeRepository,
  objectIds,
  rewrite,
  testWithGit,
  testWithGitOnUnix,
} from './git.ts';
import { damage } from './oracle/damage.ts';

const verdictsIn = (top, { repositories }) =>
  Object.fromEntries(
    repositories.map(({ path, verdict }) => [relative(top, path).replaceAll(sep, '/'), verdict]),
  );

/** Two families as GitLab keeps them. Each fork has a commit of its own, and one has a fork too. */
const families = lazily(() => {
  const top = scratch();
  const fork = (from, name) => {
    const folder = join(top, name);
    git(top, 'clone', '--template=', '--bare', '--shared', from, name);
    write(join(folder, 'objects/info/alternates'), `../../../${from}/objects\n`);
    const commit = `commit refs/heads/own\ncommitter T <t@example.com> 1 +0000\ndata 0\nfrom refs/heads/main\nM 644 inline own\ndata <<END\n${name}\nEND\n`;
    gitBytes(folder, ['fast-import', '--force'], commit);
  };
  for (const salt of ['a', 'b']) {
    git(
      top,
      'clone',
      '--template=',
      '--bare',
      '--no-local',
      makeRepository({ salt }),
      `@pools/${salt}.git`,
    );
    for (const number of [1, 2, 3]) fork(`@pools/${salt}.git`, `@hashed/${salt}${number}.git`);
  }
  fork('@hashed/a1.git', '@hashed/a11.git');
  return top;
});

const packOf = (folder) =>
  join(
    folder,
    'objects/pack',
    readdirSync(join(folder, 'objects/pack')).find((name) => name.endsWith('.pack')),
  );

testWithGit('each repository gets the verdict and problems that it gets alone', async () => {
  const top = copyOf(families());
  const files = readdirSync(top, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => join(top, name))
    .filter((file) => statSync(file).isFile());
  const verdicts = new Set();
  for (let number = 0; number < 24; number++) {
    const harms = ['@pools', '@hashed'].map((part) =>
      damage(
        { seed: part, gitDir: top, files: files.filter((file) => file.includes(part)) },
        number,
      ),
    );
    const { repositories } = await verifyAll({ folders: [top] }, { threads: 1 + (number % 3) });
    expect(repositories).toHaveLength(9);
    for (const { path, verdict, problems, objects } of repositories) {
      expect(await verify(path), path).toMatchObject({ verdict, problems, objects });
      verdicts.add(verdict);
    }
    for (const { undo } of harms) undo();
  }
  expect(verdicts).toEqual(new Set(['verified', 'corrupt', 'incomplete']));
});

testWithGit('a pool is hashed once', async () => {
  let last;
  const { verdict, repositories } = await verifyAll(
    { folders: [families()] },
    { onProgress: (now) => (last = now) },
  );
  const distinct = new Set(
    repositories.flatMap(({ path }) =>
      objectIds(path).map((id) => id + /([ab])\d*\.git$/.exec(path)[1]),
    ),
  );
  expect(verdict).toBe('verified');
  expect(last).toMatchObject({ objects: distinct.size, repositories: 9, done: 9, fraction: 1 });
});

test('large stores that wait to be hashed do not keep the tables of earlier ones in memory', async () => {
  const schedule = sharing(32);
  let [tables, most] = [0, 0];
  const verifyOne = async () => {
    await schedule(2 ** 30, async () => {
      most = Math.max(most, ++tables);
    });
    await schedule(0, async () => {
      tables--;
    });
  };
  await Promise.all(Array.from({ length: 32 }, verifyOne));
  expect(most).toBeLessThanOrEqual(2);
});

testWithGitOnUnix("a pool's damage is told once, with one script for the family", async () => {
  const top = copyOf(families());
  const pool = join(top, '@pools/a.git');
  rewrite(packOf(pool), (bytes) => flipped(bytes, bytes.length >> 1));
  const { repositories, sharedDamage } = await verifyAll({ folders: [top] });
  const broken = repositories.map(({ path }) => path).filter((path) => !fsck(path).content);
  expect(broken).toHaveLength(5);
  expect(sharedDamage).toMatchObject([{ store: join(pool, 'objects') }]);
  expect(sharedDamage[0].repositories.toSorted()).toEqual(broken.toSorted());
  const scripted = repositories.filter(({ repairScript }) => repairScript);
  expect(scripted).toMatchObject([{ path: pool }]);
});

testWithGitOnUnix('every repository is found once, however it lies or is linked', async () => {
  const [top, outside] = [scratch(), scratch()];
  const bare = [
    'org/app.git',
    'org/app.wiki.git',
    'org/app.git/nested.git',
    'plain',
    'no-head',
    'no-objects',
  ];
  for (const name of bare) git(top, 'init', '--bare', name);
  rmSync(join(top, 'no-head/HEAD'));
  rmSync(join(top, 'no-objects/objects'), { recursive: true });
  const work = copyOf(makeRepository({ commits: 1 }), join(top, 'home/work'));
  git(work, 'init', 'vendor/inner');
  git(work, 'worktree', 'add', '../linked');
  git(work, 'submodule', 'add', makeRepository({ commits: 1 }), 'module');
  write(join(top, 'home/source/objects/main.c'), 'not git');
  mkdirSync(join(top, 'emptied.git'));
  git(outside, 'init', '--bare', 'far.git');
  const links = {
    up: '..',
    self: 'self',
    again: 'org',
    twin: 'plain',
    root: '/',
    disk: outside,
    'gone.git': 'nowhere',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(top, name));
  symlinkSync(top, join(outside, 'back'));

  const result = await verifyAll({ folders: [top, join(top, 'org')] });
  expect(verdictsIn(top, result)).toEqual({
    ...Object.fromEntries(
      bare.map((name) => [name, name.startsWith('no-') ? 'corrupt' : 'verified']),
    ),
    'home/work/.git': 'verified',
    'home/work/vendor/inner/.git': 'verified',
    [relative(top, join(outside, 'far.git'))]: 'verified',
    'emptied.git': 'incomplete',
    'gone.git': 'incomplete',
  });
  expect(result).toMatchObject({
    verdict: 'corrupt',
    summary: '11 repositories: 2 corrupt, 2 incomplete, 7 verified.',
  });
});

testWithGit('a place that holds no repository is reported, and the rest go on', async () => {
  const top = scratch();
  mkdirSync(join(top, 'empty'));
  git(top, 'init', '--bare', 'sound');
  const all = ['empty', 'missing', 'sound', 'sound'].map((name) => join(top, name));
  for (const places of [{ folders: all }, { paths: all }]) {
    expect(verdictsIn(top, await verifyAll(places))).toEqual({
      empty: 'incomplete',
      missing: 'incomplete',
      sound: 'verified',
    });
  }
});

testWithGit('an abort keeps what was found, and the rest is incomplete', async () => {
  const controller = new AbortController();
  const options = { threads: 1, signal: controller.signal, onReport: () => controller.abort() };
  expect(await verifyAll({ folders: [families()] }, options)).toMatchObject({
    verdict: 'incomplete',
    summary: '9 repositories: 8 incomplete, 1 verified; verifying was cancelled early.',
  });
});

testWithGit('--exclude leaves out what git would ignore by the same pattern', async () => {
  const top = scratch();
  const names = [
    'a.git',
    'tmp/a.git',
    'org/tmp/b.git',
    'org/b.wiki.git',
    'org/deep/a.git',
    'keep.git',
  ];
  for (const name of names) git(top, 'init', '--bare', '--template=', name);
  const judge = scratch();
  git(judge, 'init', '--template=');
  for (const name of names) mkdirSync(join(judge, name), { recursive: true });
  for (const exclude of [
    ['tmp'],
    ['/tmp/'],
    ['*.wiki.git', 'org/deep'],
    ['org/*'],
    ['**/a.git'],
    ['none'],
  ]) {
    write(join(judge, '.gitignore'), exclude.join('\n'));
    const kept = names.filter((name) => !gitAccepts(judge, 'check-ignore', '-q', name));
    const found = verdictsIn(top, await verifyAll({ folders: [top] }, { exclude }));
    expect(Object.keys(found).sort(), exclude.join()).toEqual(kept.sort());
  }
  const { repositories } = await verifyAll({ folders: [top] }, { exclude: [join(top, 'org')] });
  expect(repositories).toHaveLength(3);
});

testWithGitOnUnix("a volume's lost+found is no gap, but another closed folder is", async () => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'volume-')));
  git(top, 'init', '--bare', 'app.git');
  await verify(join(top, 'app.git'));
  chmodSync(top, 0o755);
  const isRoot = process.geteuid() === 0;
  try {
    for (const [name, verdict] of [
      ['lost+found', 'verified'],
      ['private', 'incomplete'],
    ]) {
      mkdirSync(join(top, name), { mode: 0 });
      if (isRoot) process.seteuid(65534);
      const result = await verifyAll({ folders: [top] }).finally(
        () => isRoot && process.seteuid(0),
      );
      expect(result.verdict).toBe(verdict);
    }
  } finally {
    for (const name of readdirSync(top)) chmodSync(join(top, name), 0o755);
    rmSync(top, { recursive: true });
  }
});

testWithGit('a repository with an attack and with damage counts as both', async () => {
  const top = scratch();
  const folder = copyOf(makeRepository({ commits: 1 }), join(top, 'both'));
  git(top, 'init', '--bare', 'sound.git');
  git(folder, 'hash-object', '-w', collisionFile('sha-mbles-1.bin'));
  rmSync(loosePath(folder, git(folder, 'rev-parse', 'main:docs/story')));
  const { verdict, summary, repositories } = await verifyAll(
    { folders: [top] },
    { contents: true },
  );
  expect([verdict, summary]).toEqual([
    'collision',
    '2 repositories: 1 with a collision attack, 1 corrupt, 1 verified; 1 is both attacked and corrupt.',
  ]);
  expect(metricsOf(repositories, 1).match(/^\S*verdict="(collision|corrupt)"\} 1$/gm)).toHaveLength(
    4,
  );
});
