export const BY_REPAIR =
  'run "sha1scope repair" on the repository, with "--from CLONE" if there is a sound clone';

/** The parts of a repository, other than its objects, that a problem can lie in, each with its usual remedy. */
export const REMEDIES = {
  alternates: 'save the file with LF line ends and no byte-order mark',
  config: undefined,
  derived: undefined,
  head: 'write a line such as "ref: refs/heads/main" to it',
  'objects-folder': undefined,
  'packed-refs': 'mend or delete the line; "git ls-remote" on a clone lists what the refs were',
  ref: 'delete or rename the ref, or restore it from its reflog or a clone',
  'refs-folder': 'create the folder',
  reftable: BY_REPAIR,
  shallow: 'delete the line, and run "git fetch --unshallow"',
  'staging-index':
    'move the file aside and run "git reset" in its working tree, which keeps your files; then stage your changes again',
  worktree: 'write the line "../.." to it',
};

export type Cause = keyof typeof REMEDIES;
