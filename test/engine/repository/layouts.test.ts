import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  readdirSync,
  realpathSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect } from 'vitest';
import { discover } from '../../../engine/repository/discover.ts';
import { readerSettings } from '../../../engine/repository/options.ts';
import { runVerification } from '../../../engine/repository/verification.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch, write } from '../../tools.ts';
import { copyOf, git, gitBytes, makeRepository, objectIds, repack, testWithGit } from './git.ts';
import { saved } from './pack-writer.ts';
import { count, expectVerified, original } from './sound-repository.ts';

const noticesOf = ({ notices }) => notices.map(({ message }) => message).join('\n');

function clone(...flags) {
  const folder = scratch();
  git(folder, 'clone', '--template=', ...flags, pathToFileURL(original()).href, '.');
  return folder;
}

describe('where the objects are', () => {
  testWithGit('a working tree, any folder inside it, or its .git', async () => {
    const tree = clone();
    for (const inside of ['.', 'docs', '.git', '.git/objects/pack']) {
      await expectVerified(join(tree, inside));
    }
  });

  testWithGit('a bare repository', () => expectVerified(clone('--bare')));

  testWithGit('a path with spaces, accents and a symbolic link', async () => {
    const folder = copyOf(original(), join(scratch(), 'dépôt <b>=1 "x"'));
    const link = join(scratch(), 'link');
    symlinkSync(folder, link);
    await expectVerified(link);
  });

  testWithGit('a gitdir file and then commondir, absolute or relative', async () => {
    const main = copyOf(original());
    const linked = join(scratch(), 'linked');
    git(main, 'worktree', 'add', '--no-checkout', linked);
    await expectVerified(linked);
    const gitDir = join(main, '.git/worktrees/linked');
    write(join(linked, '.git'), `gitdir: ${relative(linked, gitDir)}\r\n`);
    write(join(gitDir, 'commondir'), `${join(main, '.git')}\n`);
    await expectVerified(linked);
    await expectVerified(join(linked, '.git'), count());
    await expectVerified(gitDir);
  });

  testWithGit('nested submodules, absorbed or not', async () => {
    const middle = clone();
    git(middle, 'submodule', 'add', original(), 'deep/inner');
    git(middle, 'commit', '-m', 'Add a submodule');
    const outer = clone();
    git(outer, 'submodule', 'add', pathToFileURL(middle).href, 'libs/middle');
    git(outer, 'submodule', 'update', '--init', '--recursive');
    copyOf(original(), join(outer, 'in place'));
    git(outer, 'submodule', 'add', './in place', 'in place');
    const stores = ['.', 'libs/middle', 'libs/middle/deep/inner', 'in place'];
    await expectVerified(outer, stores.flatMap((path) => objectIds(join(outer, path))).length);
  });

  testWithGit(
    'alternates: relative, quoted, commented, chained, in a diamond and a cycle',
    async () => {
      const root = realpathSync(scratch());
      const names = ['top', 'left', 'right\té', 'bottom'];
      for (const name of names) {
        git(root, 'init', '--bare', '--template=', name);
        gitBytes(join(root, name), ['hash-object', '-w', '--stdin'], name);
      }
      const link = (name, text) => write(join(root, name, 'objects/info/alternates'), text);
      link('top', '# two of them\n../../left/objects\n\n"../../right\\t\\303\\251/objects"\n');
      link('left', `${root}/bottom/objects/`);
      link('right\té', '../../bottom/objects\n');
      link('bottom', '../../top/objects\n');
      await expectVerified(join(root, 'top'));
      expect(objectIds(join(root, 'top'))).toHaveLength(4);
      link('top', '\ufeff../../left/objects\r\n');
      await expectVerified(join(root, 'top'), 3);
    },
  );

  testWithGit('a read-only repository, which is left as it was', async () => {
    const folder = copyOf(original());
    repack(folder);
    const state = () =>
      readdirSync(folder, { recursive: true }).map((name) => [
        name,
        statSync(join(folder, name)).mtimeMs,
      ]);
    execFileSync('chmod', ['-R', 'a-w', folder]);
    const before = state();
    await expectVerified(folder).finally(() => execFileSync('chmod', ['-R', 'u+w', folder]));
    expect(state()).toEqual(before);
  });
});

describe('kinds of repository', () => {
  testWithGit('empty', async () => {
    const folder = scratch();
    git(folder, 'init');
    expect((await expectVerified(folder, 0)).notices).toEqual([]);
  });

  testWithGit('shallow', async () => {
    expect(noticesOf(await expectVerified(clone('--depth=1')))).toMatch(/shallow.*connectivity/);
  });

  testWithGit('partial, with a promisor pack', async () => {
    const folder = clone(
      '--bare',
      '--filter=blob:none',
      '-u',
      'git -c uploadpack.allowFilter upload-pack',
    );
    const report = await expectVerified(folder);
    expect(report.statistics.types.blob).toBe(0);
    expect(noticesOf(report)).toMatch(/partial.*connectivity/);
  });

  testWithGit('with reftable and an unknown extension', async () => {
    const folder = copyOf(original());
    const settings =
      '[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\nfuture\n';
    appendFileSync(join(folder, '.git/config'), settings);
    write(join(folder, '.git/HEAD'), 'ref: refs/heads/.invalid\n');
    write(join(folder, '.git/reftable/tables.list'), '');
    await expectVerified(folder, count());
  });

  testWithGit('SHA-256, loose and packed, with and without the SHA instructions', async () => {
    const folder = makeRepository({ format: 'sha256' });
    // Every length around the padding's limits.
    const files = Array.from({ length: 130 }, (_, size) => saved('x'.repeat(size)));
    repack(folder);
    git(folder, 'hash-object', '-w', ...files);
    const report = await expectVerified(folder);
    expect(report.objectFormat).toBe('sha256');
    expect(noticesOf(report)).toMatch(/detection does not apply/);
    const portable = await verify(folder, { kernel: 'portable+scalar' });
    expect(portable).toMatchObject({ verdict: 'verified', objects: report.objects });
  });

  testWithGit('with a cruft pack, renamed packs, and files that hold no objects', async () => {
    const folder = copyOf(original());
    gitBytes(folder, ['hash-object', '-w', '--stdin'], 'unreachable');
    git(folder, 'repack', '--cruft', '-db');
    const packs = join(folder, '.git/objects/pack');
    for (const name of readdirSync(packs)) {
      renameSync(join(packs, name), join(packs, name.replace(/^pack-(...)\w+/, 'loose-$1')));
    }
    git(folder, 'multi-pack-index', 'write');
    git(folder, 'commit-graph', 'write', '--reachable');
    const report = await expectVerified(folder);
    expect(report.packs).toBe(2);
    for (const kind of ['.bitmap', '.mtimes', 'multi-pack-index', 'commit-graph']) {
      expect(noticesOf(report)).toMatch(new RegExp(`^Not checked.*${kind}`, 'm'));
    }
  });

  testWithGit('an object that is loose and packed counts twice, with its real size', async () => {
    const folder = copyOf(original());
    git(folder, 'repack', '-an');
    const report = await expectVerified(folder, 2 * count());
    const sizes = git(
      folder,
      'cat-file',
      '--batch-all-objects',
      '--batch-check=%(objecttype) %(objectsize)',
    );
    const bytes = sizes
      .split('\n')
      .map((header) => header.length + 1 + Number(header.split(' ')[1]));
    expect(report.bytesHashed).toBe(2 * bytes.reduce((a, b) => a + b));
  });

  testWithGit('litter is a notice', async () => {
    const folder = copyOf(original());
    const name = relative(folder, repack(folder).pack).split('/').at(-1);
    const litter = [
      'pack/tmp_pack_AbCdEf',
      'pack/.tmp-77-pack-1.pack',
      'pack/pack-gone.idx',
      `pack/._${name}`,
      'ab/tmp_obj_AbCdEf',
      `ab/._${'c'.repeat(38)}`,
      '.DS_Store',
      'tmp_objdir-incoming-AbCdEf',
    ];
    for (const path of litter.slice(0, -1)) write(join(folder, '.git/objects', path), 'junk');
    write(join(folder, '.git/objects', litter.at(-1), 'ab', 'c'.repeat(38)), 'junk');
    const report = await expectVerified(folder, count());
    for (const path of litter) expect(noticesOf(report)).toContain(path);
  });

  testWithGit('objects that git gc moves during the run are found again', async () => {
    const folder = copyOf(original());
    const some = `${objectIds(folder).slice(0, 5).join('\n')}\n`;
    gitBytes(folder, ['pack-objects', '.git/objects/pack/pack'], some);
    git(folder, 'prune-packed');
    const location = { kind: 'repository', path: join(folder, '.git') };
    let listings = 0;
    const list = async () => {
      const inventory = await discover(location);
      if (listings++ === 0) git(folder, 'gc');
      return inventory;
    };
    const report = await runVerification({ location, settings: readerSettings({}), list }, {});
    expect(report).toMatchObject({ verdict: 'verified', objects: count(), packs: 1 });
    expect(listings).toBe(2);
  });
});
