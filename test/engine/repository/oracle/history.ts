/** Random repositories, made by the git on PATH as a person who works in one would make them. */
import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, write } from '../../../tools.ts';
import { git, gitAccepts, gitBytes, gitIsAtLeast, gitRun } from '../git.ts';
import { dice } from './dice.ts';

const PATHS = ['a', 'b', 'd/x', 'd/y', 'd/e/z', 'f/é ü', 'f/w'];

class Author {
  #edits = 0;
  #names = 0;

  constructor(folder, random) {
    this.folder = folder;
    this.random = random;
  }

  git = (...args) => git(this.folder, ...args);
  name = (prefix) => `${prefix}${++this.#names}`;

  /** Versions of a file are alike, so that they make deltas. */
  edit(folder = this.folder, path = this.random.pick(PATHS)) {
    const lines = Array.from({ length: 40 }, (_, line) => `${path} ${line * line}\n`);
    write(join(folder, path), lines.with(this.random.below(40), `${++this.#edits}\n`).join(''));
    return path;
  }

  stage = (folder = this.folder) => git(folder, 'add', '--sparse', this.edit(folder));

  commit(folder = this.folder, ...flags) {
    this.stage(folder);
    git(folder, 'commit', '-qm', this.name('Change '), ...flags);
  }
}

const WORK = {
  commit: (author) => author.commit(),
  amend: (author) => author.commit(author.folder, '--amend'),
  abandon(author) {
    author.commit();
    author.git('reset', '-q', '--hard', 'HEAD~');
  },
  stash(author) {
    author.stage();
    author.git('stash', '-q');
  },
  dropStash(author) {
    WORK.stash(author);
    WORK.stash(author);
    author.git('stash', 'drop', '-q', 'stash@{1}');
  },
  branch: (author) => author.git('branch', author.name(author.random.pick(['b', 'topic/']))),
  deleteBranch(author) {
    author.git('branch', 'gone');
    author.git('branch', '-D', 'gone');
  },
  tag: (author) => author.git('tag', '-am', 'A tag', author.name('v'), 'HEAD'),
  tagTree: (author) => author.git('tag', '-am', 'A tree', author.name('t'), 'HEAD:d'),
  symbolicRef: (author) =>
    author.git('symbolic-ref', author.name('refs/remotes/r') + '/HEAD', 'refs/heads/main'),
  /** Enough for a reftable to have several blocks and an index. */
  manyRefs(author) {
    const prefix = author.name('refs/pull/');
    const lines = Array.from({ length: 40 }, (_, i) => `create ${prefix}/${i} HEAD\n`);
    gitBytes(author.folder, ['update-ref', '--stdin'], lines.join(''));
    author.git('pack-refs', '--all');
  },
  worktree(author) {
    const folder = join(author.folder, '..', author.name('linked'));
    author.git('worktree', 'add', '-q', ...author.random.pick([[], ['--detach']]), folder);
    author.commit(folder);
    if (author.random.oneIn(2)) git(folder, 'update-ref', 'refs/worktree/mark', 'HEAD~');
    if (author.random.oneIn(2)) author.stage(folder);
  },
  /** Leaves the sides of a conflict in the staging index, as its resolve-undo. */
  merge(author) {
    const side = (text) => {
      write(join(author.folder, 'a'), text);
      author.git('commit', '-qam', 'A side');
    };
    side(author.name('theirs'));
    const theirs = author.git('rev-parse', 'HEAD');
    author.git('reset', '-q', '--hard', 'HEAD~');
    side(author.name('ours'));
    gitRun(author.folder, ['merge', theirs]);
    author.git('add', author.edit(author.folder, 'a'));
    author.git('commit', '-qm', 'Merge');
  },
};

const UPKEEP = {
  packRefs: (author) => author.git('pack-refs', '--all'),
  repack: (author) => author.git('repack', '-qd'),
  repackAndKeepLoose: (author) => author.git('repack', '-q'),
  bitmap: (author) => author.git('repack', '-qAdb'),
  cruft: (author) => author.git('repack', '-qd', '--cruft'),
  gc: (author) => author.git('gc', '-q'),
  expire: (author) => author.git('reflog', 'expire', '--expire-unreachable=now', 'HEAD', 'main'),
  graph: (author) => author.git('commit-graph', 'write', '--reachable', '--changed-paths'),
  graphChain: (author) => author.git('commit-graph', 'write', '--reachable', '--split=no-merge'),
  multiPackIndex(author) {
    author.git('repack', '-qd');
    const kinds = [[], ['--bitmap'], ...(gitIsAtLeast(2, 50) ? [['--incremental']] : [])];
    gitAccepts(author.folder, 'multi-pack-index', 'write', ...author.random.pick(kinds));
  },
};

const STAGING = [
  () => {},
  (author) => author.git('update-index', '--index-version=4'),
  (author) => {
    author.git('-c', 'splitIndex.maxPercentChange=100', 'update-index', '--split-index');
    author.git('-c', 'splitIndex.maxPercentChange=100', 'add', author.edit());
  },
  (author) => author.git('add', '-N', author.edit(author.folder, 'intended')),
  (author) => {
    author.git('sparse-checkout', 'set', '--sparse-index', 'd');
    // `git fsck` writes the trees of staged changes as it expands the index, and calls them missing.
    author.git('commit', '-qm', 'Sparse', author.edit(author.folder, 'a'), '--include');
  },
];

/** Each path under a folder, with its bytes if it is a file. */
const contentsOf = (folder) =>
  new Map(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .sort()
      .map((name) => join(folder, name))
      .map((path) => [path, statSync(path).isFile() ? readFileSync(path) : undefined]),
  );

/**
 * `folder` is the main working tree, `linked` are the others, and `files` are those of its `gitDir`. `clone` is a sound mirror
 * from before the commits in `unpushed`, which are on the branch main. `restore` undoes all that has
 * been done to `gitDir`. With a git that has reftables, every other seed uses them.
 */
export function makeHistory(seed) {
  const random = dice(`history ${seed}`);
  const root = realpathSync(scratch());
  const [folder, clone] = [join(root, 'work'), join(root, 'clone.git')];
  const gitDir = join(folder, '.git');
  const format = random.oneIn(4) ? 'sha256' : 'sha1';
  const reftable = seed % 2 === 1 && gitIsAtLeast(2, 45);
  const flags = [`--object-format=${format}`, ...(reftable ? ['--ref-format=reftable'] : [])];
  git(root, 'init', '--template=', '-b', 'main', ...flags, 'work');
  const author = new Author(folder, random);
  author.git('config', 'maintenance.auto', 'false');
  author.git('config', 'pack.writeReverseIndex', `${!random.oneIn(3)}`);
  if (reftable) author.git('config', 'reftable.blockSize', random.pick(['400', '4096']));
  for (const path of PATHS) author.edit(folder, path);
  author.git('add', '.');
  author.commit();

  const steps = (count) => {
    for (let step = 0; step < count; step++) {
      random.pick(Object.values(WORK))(author);
      if (random.oneIn(3)) random.pick(Object.values(UPKEEP))(author);
    }
  };
  steps(8);
  git(root, 'clone', '-q', '--template=', '--mirror', '--no-local', folder, clone);
  const pushed = author.git('rev-parse', 'main');
  author.commit();
  steps(4);
  author.stage();
  random.pick(STAGING)(author);

  const sound = contentsOf(gitDir);
  const restore = () => {
    rmSync(gitDir, { recursive: true, force: true });
    mkdirSync(gitDir);
    for (const [path, bytes] of sound) {
      if (bytes) write(path, bytes);
      else mkdirSync(path);
    }
  };
  const unpushed = author.git('rev-list', 'main', `^${pushed}`).split('\n');
  const files = [...sound.keys()].filter((path) => sound.get(path));
  const linked = readdirSync(root).flatMap((name) =>
    name.startsWith('linked') ? join(root, name) : [],
  );
  return { seed, folder, linked, gitDir, clone, format, reftable, unpushed, files, restore };
}
