import { execFileSync } from 'node:child_process';
import {
  readdirSync,
  readFileSync,
  rmSync,
  realpathSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { basename, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, vi } from 'vitest';
import { Listing } from '../../../engine/repository/snapshot/listing.ts';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch, sha1scope, write } from '../../tools.ts';
import {
  copyOf,
  forGit,
  flipped,
  gitAccepts,
  loosePath,
  rewrite,
  git,
  gitBytes,
  makeRepository,
  objectIds,
  repack,
  testWithGit,
  testWithGitAndByteNames,
  testWithGitOnUnix,
} from './git.ts';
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

  testWithGitOnUnix('a path with spaces, accents and a symbolic link', async () => {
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
    write(join(linked, '.git'), `gitdir: ${forGit(relative(linked, gitDir))}\r\n`);
    write(join(gitDir, 'commondir'), `${forGit(join(main, '.git'))}\n`);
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

  testWithGitOnUnix(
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
    },
  );

  testWithGit('alternates that git does not follow supply nothing', async () => {
    const root = realpathSync(scratch());
    const link = (level, text) => write(join(root, `${level}/objects/info/alternates`), text);
    for (let level = 0; level < 7; level++) {
      git(root, 'init', '--bare', '--template=', `${level}`);
      link(level, `${level < 6 ? `../../${level + 1}` : `${forGit(original())}/.git`}/objects\n`);
      write(join(root, `${level}/refs/heads/main`), git(original(), 'rev-parse', 'main'));
    }
    const verdictAt = async (level) => {
      const { verdict } = await verify(join(root, `${level}`));
      expect(gitAccepts(join(root, `${level}`), 'cat-file', '-e', 'main')).toBe(
        verdict === 'verified',
      );
      return verdict;
    };
    expect([await verdictAt(1), await verdictAt(0)]).toEqual(['verified', 'corrupt']);
    for (const text of [`${original()}/.git/objects\r\n`, `\ufeff${original()}/.git/objects`]) {
      link(6, text);
      expect(await verdictAt(6)).toBe('corrupt');
    }
  });

  testWithGitAndByteNames('paths that are not UTF-8, given or found', async () => {
    const root = realpathSync(scratch());
    const bytes = (path) => Buffer.from(join(root, path), 'latin1');
    const { pack, index } = repack(copyOf(original(), join(root, 'lender')));
    renameSync(pack, bytes('lender/.git/objects/pack/\xfd.pack'));
    renameSync(index, bytes('lender/.git/objects/pack/\xfd.idx'));
    git(root, 'clone', '--bare', '--shared', 'lender', 'borrower');
    write(join(root, 'borrower/objects/info/alternates'), bytes('\xfe/.git/objects'));
    renameSync(join(root, 'lender'), bytes('\xfe'));
    renameSync(join(root, 'borrower'), bytes('\xff'));
    await expectVerified(join(root, '\udcff'), count());

    const name = join(root, '\udcfe/.git/objects/pack/\udcfd');
    expect((await indexPack(`${name}.pack`, join(root, '\udcfc'))).verdict).toBe('verified');
    expect(readFileSync(bytes('\xfc'))).toEqual(
      readFileSync(bytes('\xfe/.git/objects/pack/\xfd.idx')),
    );
    rewrite(bytes('\xfe/.git/objects/pack/\xfd.pack'), (sound) => flipped(sound, 30));
    expect((await verify(join(root, '\udcff'))).problems[0].file).toBe(`${name}.pack`);
  });

  testWithGit('a submodule store that has lost HEAD and config', async () => {
    const folder = realpathSync(copyOf(original()));
    const inner = copyOf(join(original(), '.git'), join(folder, '.git/modules/libs/inner'));
    for (const name of ['HEAD', 'config']) rmSync(join(inner, name));
    const oid = objectIds(folder)[0];
    rewrite(join(inner, 'objects', oid.slice(0, 2), oid.slice(2)), (bytes) => flipped(bytes, 9));
    const { problems } = await verify(folder, { storedOnly: true });
    expect(problems).toMatchObject([{ kind: 'corrupt', oid }]);
  });

  testWithGitOnUnix('a read-only repository, which is left as it was', async () => {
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

  testWithGit('SHA-256, loose and packed, with and without the SHA instructions', async () => {
    const folder = makeRepository({ format: 'sha256' });
    // Every length around the padding's limits.
    const files = Array.from({ length: 130 }, (_, size) => saved('x'.repeat(size)));
    repack(folder);
    git(folder, 'hash-object', '-w', ...files);
    const report = await expectVerified(folder);
    expect(report.objectFormat).toBe('sha256');
    expect(noticesOf(report)).toMatch(/detection does not apply/);
    const env = { ...process.env, SHA1SCOPE_WITHOUT: 'shani,armv8-sha1' };
    const portable = JSON.parse(sha1scope(['verify', '--json', folder], { env }).stdout);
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
    expect(report.notices).toEqual([]);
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
    const name = basename(repack(folder).pack);
    const litter = [
      'pack/tmp_pack_AbCdEf',
      'pack/.tmp-77-pack-1.pack',
      'pack/pack-gone.idx',
      `pack/._${name}`,
      `pack/._${name.replace(/pack$/, 'idx')}`,
      'ab/tmp_obj_AbCdEf',
      `ab/._${'c'.repeat(38)}`,
      '.DS_Store',
      'tmp_objdir-incoming-AbCdEf',
    ];
    for (const path of litter.slice(0, -1))
      write(join(folder, '.git/objects', path), '\x00\x05\x16\x07');
    write(join(folder, '.git/objects', litter.at(-1), 'ab', 'c'.repeat(38)), 'junk');
    const report = await expectVerified(folder, count());
    for (const path of litter) expect(noticesOf(report)).toContain(join(path));
  });

  testWithGit('an empty or partial pack with no index is litter too', async () => {
    const folder = copyOf(original());
    const bytes = readFileSync(repack(folder).pack);
    for (const length of [0, 12, bytes.length >> 1]) {
      write(join(folder, '.git/objects/pack/pack-partial.pack'), bytes.subarray(0, length));
      const report = await verify(folder);
      expect([report.verdict, noticesOf(report)]).toEqual([
        'verified',
        expect.stringMatching(/partial.pack is not a whole/),
      ]);
    }
  });

  testWithGit('a name alone does not make litter', async () => {
    const folder = realpathSync(copyOf(original()));
    const { pack, index } = repack(copyOf(original()));
    for (const stem of ['tmp_pack_x', '.tmp-7-pack-x', '._x']) {
      const file = join(folder, '.git/objects/pack', `${stem}.pack`);
      write(file, flipped(readFileSync(pack), 30));
      write(file.replace(/pack$/, 'idx'), readFileSync(index));
      expect(gitAccepts(folder, 'fsck')).toBe(false);
      expect((await verify(folder)).problems[0]).toMatchObject({ kind: 'corrupt', file });
      rmSync(file);
    }
    const file = loosePath(folder, 'AB'.repeat(20));
    write(file, 'junk');
    expect((await verify(folder)).problems).toMatchObject([
      { kind: 'corrupt', file, oid: 'ab'.repeat(20) },
    ]);
  });

  testWithGit('objects that git gc moves during the run are found again', async () => {
    const folder = copyOf(original());
    const some = `${objectIds(folder).slice(0, 5).join('\n')}\n`;
    gitBytes(folder, ['pack-objects', '.git/objects/pack/pack'], some);
    git(folder, 'prune-packed');
    // The one pack is the last thing that a listing finds.
    const listed = vi.spyOn(Listing.prototype, 'addPack').mockImplementationOnce(function (pack) {
      this.addPack(pack);
      git(folder, 'gc');
      return this;
    });
    const report = await verify(folder);
    expect(report).toMatchObject({ verdict: 'verified', objects: count(), packs: 1 });
    expect(new Set(listed.mock.contexts).size).toBe(2);
    listed.mockRestore();
  });
});
