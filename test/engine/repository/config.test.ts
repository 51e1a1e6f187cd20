import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { parseConfig } from '../../../engine/repository/formats/config.ts';
import { matchesGlob } from '../../../engine/repository/formats/glob.ts';
import { isSoundSetting } from '../../../engine/repository/formats/settings.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch, write } from '../../tools.ts';
import {
  copyOf,
  forGit,
  git,
  gitAccepts,
  gitBytes,
  gitIsAtLeast,
  gitRun,
  lazily,
  makeRepository,
  repack,
  testWithGit,
} from './git.ts';
import { saved } from './pack-writer.ts';
import { original } from './sound-repository.ts';

function expectLikeGit(text) {
  const args = ['config', '-f', saved(text, 'config'), '--list', '-z'];
  const attempt = (read) => {
    try {
      return read();
    } catch {
      return 'refused';
    }
  };
  const spell = ({ name, value }) => (value === undefined ? `${name}\0` : `${name}\n${value}\0`);
  expect(attempt(() => parseConfig(text).map(spell).join(''))).toBe(
    attempt(() => gitBytes(scratch(), args).toString()),
  );
}

testWithGit('a config file reads as it does for git', () => {
  expectLikeGit(
    [
      '\ufeff[Extensions] ObjectFormat = "sha256" ; why not',
      '# objectformat = sha1',
      '[submodule "A]\\"b"]\r',
      '\tpath = "dé; #1"\\',
      'x\\ty  # two lines',
      'flag',
    ].join('\n'),
  );
  const pieces = [
    '\n',
    '\nk = ',
    '\nk',
    '[b "c"]',
    '[D.e]',
    'x',
    ' ',
    '"',
    '\\',
    '\\n',
    '#',
    '=',
    '\r\n',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), (parts) =>
      expectLikeGit(`[a]\nk=${parts.join('')}`),
    ),
    { seed: 1, numRuns: 60 },
  );
});

testWithGit('a repository is incomplete just where git does not open it', async () => {
  const folder = scratch();
  git(folder, 'init', '--template=');
  const config = join(folder, '.git/config');
  const verdicts = [];
  for (const version of [0, 1, 2]) {
    for (const rest of [
      '',
      '[extensions]\nfuture = 1',
      '[extensions]\npreciousObjects',
      '[extensions]\nobjectFormat = sha1',
      '[extensions]\nobjectFormat = md5',
      '[extensions "x"]\nobjectFormat = sha256',
      '[broken',
      'bare = falsd',
      'logAllRefUpdates = always',
    ]) {
      writeFileSync(config, `[core]\nrepositoryformatversion = ${version}\n`);
      appendFileSync(config, rest);
      const { verdict, objectFormat } = await verify(folder);
      const expected = gitAccepts(folder, 'count-objects') ? 'verified' : 'incomplete';
      expect([verdict, objectFormat], `${version} ${rest}`).toEqual([expected, 'sha1']);
      verdicts.push(verdict);
    }
  }
  expect(new Set(verdicts).size).toBe(2);
});

testWithGit('an unknown format counts even where it is overridden or unheeded', async () => {
  const folder = scratch();
  git(folder, 'init', '--template=');
  for (const version of ['repositoryformatversion = 1', '']) {
    for (const entries of [
      'objectFormat = md5\nobjectFormat = sha1',
      'objectFormat\nobjectFormat = sha1',
      'compatObjectFormat = SHA256',
      'refStorage = drawer\nrefStorage = files',
    ]) {
      writeFileSync(join(folder, '.git/config'), `[core]\n${version}\n[extensions]\n${entries}\n`);
      // Without a version, an older git passes over the extensions that it does not know.
      if (version || gitIsAtLeast(2, 45)) expect(gitAccepts(folder, 'count-objects')).toBe(false);
      expect((await verify(folder)).verdict, `${version} ${entries}`).toBe('incomplete');
    }
  }
});

testWithGit('a setting that a clone dies of is never verified', async () => {
  const folder = join(scratch(), 'served.git');
  git(
    scratch(),
    'clone',
    '--template=',
    '--bare',
    '--no-local',
    makeRepository({ commits: 1 }),
    folder,
  );
  const clones = (settings) => {
    const lines = settings.map(({ name, value }) =>
      name.replace(
        /^(\w+)(?:\.(.*))?\.(\w+)$/,
        (_, section, middle, key) =>
          `[${section}${middle ? ` "${middle}"` : ''}]\n${key}${value === undefined ? '' : `=${value}`}\n`,
      ),
    );
    write(join(folder, 'config'), `[core]\nrepositoryformatversion=1\nbare\n${lines.join('')}`);
    return gitRun(folder, ['clone', '-q', '--template=', '--bare', '--no-local', '.', scratch()]);
  };
  for (const setting of [
    'core.compression=10',
    'core.bigFileThreshold=big',
    'pack.windowMemory=1GB',
    'extensions.compatObjectFormat=md5',
  ]) {
    const [name, value] = setting.split('=');
    expect(clones([{ name, value }]).status, setting).not.toBe(0);
    expect((await verify(folder)).problems).toMatchObject([{ kind: 'unchecked', cause: 'config' }]);
  }

  // Each value goes at once to every setting that git lists, and for which we would let it pass.
  // Today's git takes more values than Debian's for the comment's character and the delta cache.
  // Whether `core.maxTreeDepth` is too low depends on the trees.
  // With `promisor.advertise`, it would go on to read the settings of every remote and branch.
  const names = git(folder, 'help', '-c')
    .toLowerCase()
    .replaceAll(/<\w+>/g, 'x')
    .match(
      /^(?!extensions|include|core\.(bare|worktree|repositoryformatversion|commentchar|maxtreedepth)$|pack\.deltacachesize$|promisor\.advertise$)\w+(\.[a-z\d]+)+$/gm,
    );
  expect(names.length).toBeGreaterThan(500);
  for (const value of [
    'junk',
    undefined,
    '',
    'true',
    '0',
    '1',
    '-1',
    '-2',
    '10',
    '3g',
    '1GB',
    '08',
  ]) {
    const passed = names.map((name) => ({ name, value })).filter(isSoundSetting);
    const { status, stderr } = clones(passed);
    expect(status, `${value}: ${stderr}`).toBe(0);
  }
});

testWithGit('a SHA-256 repository is corrupt without its config, loose or packed', async () => {
  const folder = makeRepository({ format: 'sha256', commits: 2 });
  const packed = copyOf(folder);
  repack(packed);
  for (const each of [folder, packed]) {
    const file = join(each, '.git/config');
    for (const spoil of [() => rmSync(file), () => write(file, '')]) {
      spoil();
      expect(gitAccepts(each, 'rev-parse', '--verify', 'main')).toBe(false);
      const { problems } = await verify(each);
      expect(problems).toMatchObject([{ kind: 'corrupt', file, cause: 'config' }]);
    }
    // The remedy quotes two lines and their sections.
    const { remedy } = (await verify(each)).problems[0];
    const lines = [...remedy.matchAll(/"(.*?)" under (\[\w+\])/g)];
    write(file, lines.map(([, line, section]) => `${section}\n${line}\n`).join(''));
    expect(gitAccepts(each, 'fsck')).toBe(true);
    expect((await verify(each)).verdict).toBe('verified');
  }
});

describe('includes', () => {
  testWithGit(
    'a broken one, or a cycle of them, keeps git from opening the repository',
    async () => {
      const folder = copyOf(original());
      git(folder, 'config', 'include.path', 'more');
      const file = join(folder, '.git/more');
      expect((await verify(folder)).verdict).toBe('verified');
      for (const text of ['[broken', '[include]\npath = more', '[core]\nfileMode = perhaps']) {
        write(file, text);
        expect(gitAccepts(folder, 'fsck')).toBe(false);
        expect((await verify(folder)).problems).toMatchObject([
          { kind: 'unchecked', cause: 'config', file },
        ]);
      }
    },
  );

  /** A partial clone whose promisor remote is set only in the file `promisor`. */
  const partial = lazily(() => {
    const folder = join(scratch(), 'Some.git');
    const flags = [
      '--bare',
      '--filter=blob:none',
      '-u',
      'git -c uploadpack.allowFilter upload-pack',
    ];
    git(scratch(), 'clone', '--template=', ...flags, pathToFileURL(original()).href, folder);
    write(join(folder, 'promisor'), '[remote "origin"]\npromisor = true\n');
    return folder;
  });

  testWithGit('a promisor remote counts wherever git would find it', async () => {
    const folder = partial();
    const base = '[core]\nrepositoryformatversion = 1\nbare\n[remote "origin"]\nurl = /a/b\n';
    const when = (condition) => `[includeIf "${condition}"]\npath = promisor`;
    write(join(folder, 'config.worktree'), '[include]\npath = promisor');
    for (const [text, verdict] of [
      ['', 'corrupt'],
      ['[include]\npath = promisor', 'verified'],
      [`[include]\npath = "${forGit(folder)}/promisor"`, 'verified'],
      ['[extensions]\nworktreeConfig', 'verified'],
      [when('gitdir:Some.git'), 'verified'],
      [when('gitdir:some.git'), 'corrupt'],
      [when('gitdir/i:t-*/some.*'), 'verified'],
      [when('onbranch:ma[h-j]n'), 'verified'],
      [when('onbranch:main/'), 'corrupt'],
      [when('hasconfig:remote.*.url:/a/**'), 'verified'],
      [when('hasconfig:remote.*.url:/*'), 'corrupt'],
    ]) {
      write(join(folder, 'config'), base + text);
      expect(gitAccepts(folder, 'fsck'), text).toBe(verdict === 'verified');
      expect((await verify(folder)).verdict, text).toBe(verdict);
    }
  });

  testWithGit("a condition on the working tree holds as it does for today's git", async () => {
    const folder = copyOf(original(), join(scratch(), 'Work'));
    const linked = join(scratch(), 'linked');
    git(folder, 'worktree', 'add', '--no-checkout', '--detach', linked);
    const bare = copyOf(join(folder, '.git'), join(scratch(), 'Work'));
    git(bare, 'config', 'core.bare', 'true');
    rmSync(join(bare, 'worktrees'), { recursive: true });
    for (const [gitDir, from, condition, holds] of [
      [join(folder, '.git'), folder, 'worktree:Work', true],
      [join(folder, '.git'), folder, 'worktree:work', false],
      [join(folder, '.git'), folder, 'worktree/i:t-*/work', true],
      [join(folder, '.git'), folder, 'worktree:Work/.git', false],
      [join(folder, '.git'), linked, 'worktree:linked', true],
      [bare, bare, 'worktree:Work', false],
    ]) {
      const config = join(gitDir, 'config');
      const sound = readFileSync(config);
      write(join(gitDir, 'broken'), '[broken');
      appendFileSync(config, `[includeIf "${condition}"]\npath = broken\n`);
      if (gitIsAtLeast(2, 56)) expect(gitAccepts(from, 'for-each-ref'), condition).toBe(!holds);
      expect((await verify(gitDir)).verdict, condition).toBe(holds ? 'incomplete' : 'verified');
      write(config, sound);
    }
  });

  testWithGit('a condition that only a later git may know leaves it incomplete', async () => {
    const folder = copyOf(original());
    git(folder, 'config', 'includeIf.future:x.path', 'more');
    const { problems, diagnosis } = await verify(folder);
    expect(problems).toMatchObject([
      { kind: 'unchecked', message: expect.stringContaining('future:x') },
    ]);
    expect(diagnosis).toBeUndefined();
  });

  testWithGit('a pattern matches what it does for git', () => {
    const folder = scratch();
    git(folder, 'init', '--template=', '-b', 'ab/b/a');
    const pieces = ['a', 'b', 'ab/', '/', '*', '**', '**/', '/**', '?', '[a-b]', '[!a]'];
    const globs = fc
      .sample(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }), {
        seed: 1,
        numRuns: 1000,
      })
      .map((parts) => parts.join(''))
      .filter((glob) => !glob.endsWith('/'));
    write(join(folder, '.git/yes'), '[a]\nmatched');
    const sections = globs.map((glob) => `[includeIf "onbranch:${glob}"]\npath = yes\n`);
    appendFileSync(join(folder, '.git/config'), sections.join(''));
    const listed = git(folder, 'config', '--list').matchAll(/onbranch:(.*)\.path=yes\na\.matched/g);
    const matching = Array.from(listed, ([, glob]) => glob);
    expect(globs.filter((glob) => matchesGlob(glob, 'ab/b/a'))).toEqual(matching);
    expect(matching.length).toBeGreaterThan(20);
  });
});
