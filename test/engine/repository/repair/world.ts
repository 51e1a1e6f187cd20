/** A random history as a working repository and as a server's, with clones of every kind. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { scratch, write } from '../../../tools.ts';
import { copyOf, flipped, git, gitRun } from '../git.ts';
import { damage } from '../oracle/damage.ts';
import { dice } from '../oracle/dice.ts';
import { makeHistory } from '../oracle/history.ts';
import { linesOf, observe } from './witness.ts';

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

/** Makes `to` a copy of `from`, several times as fast as Node's own functions do. */
export const putBack = (from, to) =>
  execFileSync('sh', ['-c', 'rm -rf "$1" && cp -R "$0" "$1"', from, to]);

const refsOf = (gitDir) => linesOf(gitDir, 'for-each-ref', '--format=%(objectname)\t%(refname)');

/** The clones of `gitDir`, each with the `tips` that it got from there. */
function clonesOf(gitDir, { clone, format }) {
  const root = scratch();
  const made = (name, ...flags) => {
    git(root, 'clone', '-q', '--template=', ...flags, name);
    return join(root, name);
  };
  // A clone on the same disk has every object, and so the stashes too.
  const current = made('current', '--mirror', '--no-hardlinks', gitDir);
  const ahead = made('ahead', '--no-local', gitDir);
  git(ahead, 'commit', '-q', '--allow-empty', '-m', 'Not pushed');
  git(ahead, 'branch', 'private');
  git(ahead, 'tag', '-am', 'Not pushed', 'secret');
  const unrelated = join(root, 'unrelated');
  git(root, 'init', '-q', '--template=', '-b', 'main', `--object-format=${format}`, unrelated);
  git(unrelated, 'commit', '-q', '--allow-empty', '-m', 'Another project');
  const damaged = copyOf(current);
  const objects = filesIn(join(damaged, 'objects'));
  for (const [at, file] of objects.entries()) {
    if (at % 3 === 0 && /[\da-f]{38}$/.test(file)) write(file, deflateSync('blob 5\0wrong'));
    if (at % 3 === 1) damage({ seed: 'clone', gitDir: damaged, files: [file] }, at);
  }
  const tips = refsOf(gitDir);
  return {
    none: { from: [], tips: [] },
    current: { from: [current], tips },
    behind: { from: [clone], tips: refsOf(clone) },
    ahead: { from: [ahead], tips },
    unrelated: { from: [unrelated], tips: [] },
    damaged: { from: [damaged], tips: [] },
    several: { from: [damaged, unrelated, clone], tips: refsOf(clone) },
  };
}

/** `had` has each id that each ref ever had, by the reflogs and the packed refs of the working repository. */
export function makeWorlds(seed) {
  const history = makeHistory(seed);
  const work = history.gitDir;
  const had = [...refsOf(history.clone), ...linesOf(work, 'ls-remote', work)];
  for (const name of ['HEAD', ...refsOf(work).map((line) => line.split('\t')[1])]) {
    had.push(...linesOf(work, 'rev-list', '-g', name, '--').map((id) => `${id}\t${name}`));
  }
  const packed = join(work, 'packed-refs');
  if (existsSync(packed))
    had.push(...readFileSync(packed, 'utf8').replaceAll(' ', '\t').split('\n'));
  // HEAD and the other symbolic refs have had all that main has.
  const symbolic = linesOf(work, 'for-each-ref', '--format=%(refname)', 'refs/remotes');
  for (const line of had.filter((each) => each.endsWith('\trefs/heads/main'))) {
    had.push(...['HEAD', ...symbolic].map((name) => line.replace('refs/heads/main', name)));
  }

  // A server has no reflogs, so what they held is now like a secret that was pushed away.
  const server = copyOf(work, join(scratch(), 'server.git'));
  for (const name of ['index', 'worktrees', 'config.worktree', 'ORIG_HEAD']) {
    rmSync(join(server, name), { recursive: true, force: true });
  }
  git(server, 'config', 'core.bare', 'true');
  git(server, 'config', 'core.logAllRefUpdates', 'false');
  git(server, 'reflog', 'expire', '--all', '--expire=now');
  rmSync(join(server, 'logs'), { recursive: true, force: true });

  const clones = clonesOf(work, history);
  return [work, server].map((gitDir) => {
    const linked = join(gitDir, 'worktrees');
    const others = existsSync(linked) ? readdirSync(linked).map((name) => `worktrees/${name}`) : [];
    const sound = join(scratch(), 'sound.git');
    putBack(gitDir, sound);
    // The first `git fsck` in a sparse checkout writes trees, which must not pass for a repair's.
    gitRun(dirname(gitDir), [`--git-dir=${gitDir}`, 'fsck']);
    const ids = linesOf(gitDir, 'cat-file', '--batch-all-objects', '--batch-check=%(objectname)');
    const worktrees = gitDir === work ? ['.', ...others] : [];
    const world = { seed, gitDir, sound, ids, worktrees, had, clones };
    return { ...world, whole: observe(world) };
  });
}

/** Mishaps that the flips, cuts and deletions of single files do not make. */
const MISHAPS = {
  'objects/ lost': (gitDir) => rmSync(join(gitDir, 'objects'), { recursive: true, force: true }),
  'refs/ lost': (gitDir) => rmSync(join(gitDir, 'refs'), { recursive: true, force: true }),
  'main emptied': (gitDir) =>
    existsSync(join(gitDir, 'refs/heads/main')) && write(join(gitDir, 'refs/heads/main'), ''),
  'junk lines'(gitDir) {
    for (const file of ['config', 'packed-refs'].map((name) => join(gitDir, name))) {
      if (existsSync(file)) appendFileSync(file, '!junk\n');
    }
  },
};

/**
 * No checksum covers a ref, so a flipped bit may leave one that git takes for sound. These are the lines that
 * git lists after that flip alone, which other damage may hide until it is mended.
 */
function listedAfter({ name, at, bit }, { sound }) {
  const copy = join(scratch(), 'flipped.git');
  putBack(sound, copy);
  write(join(copy, name), flipped(readFileSync(join(copy, name)), at, 1 << bit));
  return linesOf(sound, 'ls-remote', copy);
}

/** Damages the git folder in one place or in several. Says how, and which refs that has `misspelt`. */
export function harm(world, number) {
  const { seed, gitDir } = world;
  const [random, flips] = [dice(`harm ${seed} ${number}`), []];
  const story = Array.from({ length: random.pick([1, 1, 1, 2, 3, 5]) }, (_, turn) => {
    const mishap = random.oneIn(12) && random.pick(Object.keys(MISHAPS));
    if (mishap) return (MISHAPS[mishap](gitDir), mishap);
    const files = filesIn(gitDir).filter(
      (file) => !/COMMIT_EDITMSG|gitdir$|info\/(refs|packs|sparse)/.test(file),
    );
    const done = damage({ seed, gitDir, files }, `${number} ${turn}`);
    if (done.how === 'flip' && /^(packed-refs|HEAD|refs\/.*|reftable\/.*\.ref)$/.test(done.name))
      flips.push(done);
    return `${done.how} ${done.name} at ${done.at}`;
  });
  return {
    story,
    misspelt: story.length > 1 ? flips.flatMap((flip) => listedAfter(flip, world)) : [],
  };
}
