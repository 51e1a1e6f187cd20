/** The words for each fault that is not about one object, and for each observation. */
import { dirname } from 'node:path';
import { quoted } from '../../shell-words.ts';
import { withCommas } from '../../text.ts';
import type { Derived, Fault, FaultType, Observation } from '../faults.ts';
import type { RefSource } from '../formats/ref.ts';
import { flawInWords } from './flaws.ts';
import type { Problem } from './problem.ts';

export const BY_REPAIR =
  'run "sha1scope repair" on the repository, with "--from CLONE" if there is a sound clone';

const REMEDIES = {
  ref: 'delete or rename the ref, or restore it from its reflog or a clone',
  'packed-refs': 'mend or delete the line; "git ls-remote" on a clone lists what the refs were',
  reftable: BY_REPAIR,
  head: 'write a line such as "ref: refs/heads/main" to it',
};

function causeOfRef(source: RefSource, ref = ''): Pick<Problem, 'cause' | 'remedy'> {
  const cause = source === 'ref' && /^(worktrees\/[^/]+\/)?HEAD$/.test(ref) ? 'head' : source;
  return { cause, remedy: REMEDIES[cause] };
}

/** Each has a name, and git's arguments that make it again. Repacking keeps what a fork may need. */
const DERIVED: Record<Derived, [name: string, rebuild: string]> = {
  'commit-graph': ['commit-graph', 'commit-graph write --reachable'],
  'commit-graph-chain': ['chain of commit-graphs', 'commit-graph write --reachable --split'],
  'multi-pack-index': ['multi-pack index', 'multi-pack-index write'],
  'multi-pack-chain': ['chain of multi-pack indexes', 'multi-pack-index write'],
  'multi-pack-bitmap': ['bitmap', 'multi-pack-index write --bitmap'],
  bitmap: ['bitmap', 'repack -a -d -l -b --keep-unreachable'],
  rev: ['reverse index', 'index-pack --rev-index'],
  mtimes: ['table of cruft times', 'repack -d -l --cruft'],
};

/** git's arguments that make a derived file again, once it is moved aside. */
export const rebuildOf = ({ part, file }: Fault<'derived'>): string[] => [
  ...DERIVED[part][1].split(' '),
  ...(part === 'rev' ? [file.replace(/rev$/, 'pack')] : []),
];

const findingTips = (gitDir: string): string =>
  `"git --git-dir=${quoted(gitDir)} fsck --no-reflogs --dangling" lists the tips, and "git branch NAME ID" keeps one`;

type Words = Omit<Problem, 'file'> & { file?: string };
const corrupt = (message: string, rest?: Partial<Words>): Words => ({
  kind: 'corrupt',
  message,
  ...rest,
});
const unchecked = (message: string, rest?: Partial<Words>): Words => ({
  kind: 'unchecked',
  message,
  ...rest,
});

export type FileFaultType = Exclude<FaultType, 'stored' | 'link' | 'stray-reflog'>;

const WORDS: { [Type in FileFaultType]: (fault: Fault<Type>) => Words } = {
  unreadable: ({ reason }) => unchecked(`cannot read this: ${reason}`),
  stopped: ({ reason }) => unchecked(`the run could not go on: ${reason}`),
  cancelled: () => unchecked('the run was cancelled before everything was checked'),
  'not-located': ({ reason }) => unchecked(reason),
  'no-repository': () => unchecked('there is no git repository in this folder'),
  'empty-repository': () => unchecked('the folder is named like a repository, and is empty'),
  'broken-link': () => unchecked('the link leads nowhere'),
  'search-cancelled': () => unchecked('the run was cancelled during the search'),
  'objects-folder': () => corrupt('the objects folder is missing', { cause: 'objects-folder' }),
  'refs-folder': () =>
    unchecked('the refs folder is missing, and git does not open a repository without it', {
      cause: 'refs-folder',
      remedy: 'create the folder',
    }),
  'lost-alternate': ({ store }) => unchecked(`the alternate object store ${store} does not exist`),
  'misspelt-alternate': ({ store }) =>
    unchecked(
      `git cannot find the alternate object store ${store}, because it takes a carriage return or byte-order mark for part of the path`,
      { cause: 'alternates', remedy: 'save the file with LF line ends and no byte-order mark' },
    ),
  config({ flaw }) {
    const lead =
      flaw[0] === 'include-condition'
        ? 'it is not known how git reads this config'
        : 'git does not open this repository';
    return unchecked(`${lead}: ${flawInWords(flaw)}`, { cause: 'config' });
  },
  'unstated-format'({ exists, sha256, reftable }) {
    const lines = [sha256 && '"objectFormat = sha256"', reftable && '"refStorage = reftable"']
      .filter(Boolean)
      .join(' and ');
    return corrupt(
      `the config ${exists ? `does not say ${lines}` : 'is missing'}, and so git misreads the repository`,
      {
        cause: 'config',
        remedy: `put "repositoryFormatVersion = 1" under [core] in it, and ${lines} under [extensions]`,
      },
    );
  },
  'head-file': ({ ref, exists, holdsRef }) =>
    corrupt(
      `HEAD is ${exists ? 'damaged' : 'missing'}, and git does not open a repository without it`,
      {
        ref,
        cause: 'head',
        remedy: holdsRef ? REMEDIES.head : 'write the line "ref: refs/heads/.invalid" to it',
      },
    ),
  'head-unlisted': ({ ref, source }) =>
    corrupt('HEAD is not among the refs', { ref, ...causeOfRef(source, ref) }),
  commondir: () =>
    corrupt('this file does not lead to the repository, so git cannot work in the worktree', {
      cause: 'worktree',
      remedy: 'write the line "../.." to it',
    }),
  ref: ({ ref, source, flaw }) => corrupt(flawInWords(flaw), { ref, ...causeOfRef(source, ref) }),
  'packed-refs': ({ flaw, offset }) =>
    corrupt(flawInWords(flaw), { offset, ...causeOfRef('packed-refs') }),
  reftable: ({ flaw }) =>
    corrupt(`git cannot rely on this table of refs: ${flawInWords(flaw)}`, causeOfRef('reftable')),
  'reftable-list': ({ flaw }) =>
    corrupt(
      `git finds no refs through this list of reftables: ${flawInWords(flaw)}`,
      causeOfRef('reftable'),
    ),
  shallow: () =>
    corrupt('a line holds no object id', {
      cause: 'shallow',
      remedy: 'delete the line, and run "git fetch --unshallow"',
    }),
  'staging-index': ({ flaw }) =>
    corrupt(`the staging index is damaged: ${flawInWords(flaw)}`, {
      cause: 'staging-index',
      remedy:
        'move the file aside and run "git reset" in its working tree, which keeps your files; then stage your changes again',
    }),
  derived(fault) {
    const rebuild = rebuildOf(fault);
    const command = ['git', '-C', dirname(fault.store), ...rebuild].map(quoted).join(' ');
    const remedy = `git can make it again: move it aside, and run "${command}"`;
    return corrupt(
      `git cannot rely on this ${DERIVED[fault.part][0]}: ${flawInWords(fault.flaw)}`,
      { cause: 'derived', rebuild, remedy },
    );
  },
  bundle: ({ flaw, offset }) =>
    (flaw[0] === 'bundle-capability' ? unchecked : corrupt)(flawInWords(flaw), { offset }),
  'incremental-bundle': ({ count }) =>
    unchecked(
      `the bundle is incremental: it builds on ${count === 1 ? 'a commit' : `${count} commits`} that it does not hold; fetch it into a repository that does, and verify that`,
      { offset: 0 },
    ),
  'lost-branch': ({ ref, id, holder }) =>
    corrupt(
      `the branch that HEAD names is gone, though its reflog remains${id ? ` and ends at ${id}` : ''}`,
      {
        ref,
        cause: 'ref',
        remedy: id
          ? `put it back with "git --git-dir=${quoted(holder)} update-ref ${quoted(ref)} ${id}"`
          : findingTips(holder),
      },
    ),
  unreferenced: ({ file }) =>
    unchecked(
      'no ref or reflog leads to any of the stored commits, so "git gc" would delete everything',
      { remedy: findingTips(file) },
    ),
  unfound: ({ count }) =>
    unchecked(
      `${withCommas(count)} of the objects that the refs need may be in what could not be checked, and ${count === 1 ? 'is' : 'are'} nowhere else`,
    ),
};

export function problemOfFile<Type extends FileFaultType>(fault: Fault<Type>): Problem {
  const { kind, message, ...rest } = WORDS[fault.type](fault);
  return { kind, message, file: fault.file, ...rest };
}

export function noticeOf(
  seen: Observation | Fault<'stray-reflog'> | { type: 'no-refs'; file: string },
): string {
  switch (seen.type) {
    case 'partial':
      return 'This is a partial clone. Objects that its remote has promised are no gap in its connectivity.';
    case 'shallow':
      return 'This is a shallow clone. Its connectivity ends where it was cut off.';
    case 'filtered-bundle':
      return 'This bundle is filtered, so it leaves some objects out.';
    case 'deep-alternates':
      return `git ignores ${seen.file}, which is more than 6 alternates deep.`;
    case 'unindexed':
      return `${seen.file} has no index, so git cannot see its objects.`;
    case 'partial-pack':
      return `${seen.file} is not a whole, sound pack, and is ignored as litter.`;
    case 'lock':
      return `The lock ${seen.file} is over a day old, and keeps git from changing what it guards. If no git is running, delete it.`;
    case 'lfs':
      return `The Git LFS content in ${seen.file} was not checked. "git lfs fsck" does that.`;
    case 'no-refs':
      return `${seen.file} holds objects but no ref. If its refs were lost, ${findingTips(seen.file)}.`;
    case 'reflog-lines':
      return `git passes over ${seen.count === 1 ? 'a line' : `${seen.count} lines`} of the reflog ${seen.file} that it cannot parse.`;
    case 'gitmodules':
      return `Submodules were not looked for by ${seen.file}: ${flawInWords(seen.flaw)}.`;
    case 'stray-reflog':
      return `${seen.ref} is ${seen.now ? `at ${seen.now}` : 'gone'}, but its reflog in ${seen.file} ${seen.id ? `ends at ${seen.id}` : 'remains'}.`;
  }
}
