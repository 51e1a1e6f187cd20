/** What git can read in a repository, and the promises of a repair, with git as the only judge. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GIT_ENVIRONMENT, gitRun } from '../git.ts';

export const linesOf = (gitDir, ...args) =>
  gitRun('/', [`--git-dir=${gitDir}`, ...args])
    .stdout.split('\n')
    .filter(Boolean);

/** Those of `ids` that git reads with the right content. `sound` is a git folder that git opens. */
function readable(ids, gitDir, sound) {
  const found = new Set();
  const env = { ...GIT_ENVIRONMENT, GIT_DIR: sound, GIT_OBJECT_DIRECTORY: join(gitDir, 'objects') };
  // git dies at a damaged object, and is started again after it.
  for (let next = 0; next < ids.length; next++) {
    const input = `${ids.slice(next).join('\n')}\n`;
    const { stdout, stderr } = spawnSync('git', ['cat-file', '--batch'], { env, input });
    if (stderr.includes('not a git repository')) break;
    for (let at = 0, end; (end = stdout.indexOf('\n', at)) >= 0; next++) {
      const [id, type, size] = stdout.toString('latin1', at, end).split(' ');
      at = end + 1;
      if (size === undefined) continue;
      const content = stdout.subarray(at, (at += Number(size)));
      if (at++ >= stdout.length) break;
      const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
      if (hash.update(`${type} ${size}\0`).update(content).digest('hex') === id) found.add(id);
    }
  }
  return found;
}

/** Each thing that git can read, as a line that has its id, and each line of `git ls-remote`. */
export function observe({ gitDir, sound, ids, worktrees, whole }) {
  const objects = readable(ids, gitDir, sound);
  const named = (kind, lines) =>
    lines
      .filter((line) => objects.has(/[\da-f]{40,64}/.exec(line)?.[0]))
      .map((line) => `${kind} ${line}`);
  // One shell runs them all, since starting a program from this process costs more than git's work.
  // `ls-files` writes the trees of a sparse index, and those of a damaged one must not pass for a repair's.
  const script = `
    git for-each-ref --format='%(objectname)%09%(refname)'; echo =
    git rev-list -g refs/stash --; echo =
    git --git-dir="$0" ls-remote "$GIT_DIR"
    mkdir -p "$0.trees"
    export GIT_OBJECT_DIRECTORY="$0.trees" GIT_ALTERNATE_OBJECT_DIRECTORIES="$GIT_DIR/objects"
    for name do echo =; git --git-dir="$GIT_DIR/$name" ls-files -s; done`;
  const env = { ...GIT_ENVIRONMENT, GIT_DIR: gitDir };
  const [refs, stashes, listed, ...staged] = spawnSync('sh', ['-c', script, sound, ...worktrees], {
    env,
    cwd: '/',
    encoding: 'utf8',
  })
    .stdout.split(/^=\n/m)
    .map((text) => text.split('\n').filter(Boolean));
  const isHidden = (line) => {
    const [id, name] = line.split('\t');
    const isTwice = refs.some((other) => other !== line && other.endsWith(`\t${name}`));
    // A misspelt name unsorts a reftable, and what git then finds depends on how it looks.
    if (isTwice && existsSync(join(gitDir, 'reftable'))) return !whole.refs.includes(line);
    return isTwice && linesOf(gitDir, 'rev-parse', '--verify', name)[0] !== id;
  };
  const things = [
    ...named('object', [...objects]),
    ...named(
      'ref',
      // Where damage has unsorted the packed refs, git also lists the value that a loose ref hides.
      refs.filter((line) => line.includes('\trefs/') && !isHidden(line)),
    ),
    ...named('stash', stashes),
    ...staged.flatMap((lines, at) => named(`staged in ${worktrees[at]}`, lines)),
  ];
  // git lists a ref that it cannot read with the null id.
  const advertised = listed.filter((line) => !/^0+\t|\^\{\}$/.test(line));
  return { things: new Set(things), advertised, refs };
}

/** The promises that hold after every run. `had` has a line "ID\tNAME" for each id that a ref ever had. */
export function harmsDone(before, after, { had, whole }, { takeRefs, giveUp }) {
  // git reads a damaged staging index without a word, and may list paths that were never staged.
  const isGarbage = (thing) => thing.startsWith('staged') && !whole.things.has(thing);
  // What --give-up may drop is tested case by case, and objects are never among it.
  const lost = [...before.things].filter(
    (thing) =>
      !after.things.has(thing) && !isGarbage(thing) && (!giveUp || thing.startsWith('object')),
  );
  const known = new Set([...had, ...before.advertised, ...before.refs]);
  const published = takeRefs ? [] : after.advertised.filter((line) => !known.has(line));
  return [...lost.map((each) => `lost: ${each}`), ...published.map((each) => `new: ${each}`)];
}

/** What exit code 0 promises. `tips` has a line "ID\tNAME" for each branch that a clone got from here. */
export function brokenPromises({ gitDir, sound, worktrees }, { refs }, tips) {
  const complaints = [...new Set(['.', ...worktrees])].flatMap((name) => {
    const { status, stdout, stderr } = gitRun('/', [
      `--git-dir=${join(gitDir, name)}`,
      'fsck',
      '--no-dangling',
    ]);
    return status === 0 && !/^error/m.test(stderr) ? [] : `fsck: ${stderr}${stdout}`.slice(0, 400);
  });
  const behind = refs.flatMap((line) => {
    const [id, name] = line.split('\t');
    if (!name.startsWith('refs/heads/') || tips.includes(line)) return [];
    const log = linesOf(gitDir, 'rev-list', '-g', name, '--');
    // A value that the reflog has left behind was given up on purpose.
    const known = tips.filter((tip) => tip.endsWith(`\t${name}`)).map((tip) => tip.split('\t')[0]);
    return [...log.slice(0, 1), ...known.filter((each) => !log.includes(each))]
      .filter((each) => each !== id)
      .filter((each) => gitRun(sound, ['merge-base', '--is-ancestor', id, each]).status === 0)
      .filter((each) => linesOf(gitDir, 'cat-file', '-t', each).length > 0)
      .map((each) => `${name} is behind ${each}`);
  });
  return [...complaints, ...behind];
}
