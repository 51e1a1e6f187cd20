/** The words for each fault that is not about one object, and for each observation. */
import { dirname } from 'node:path';
import { quoted } from '../../shell-words.ts';
import { withCommas } from '../../text.ts';
import type { Derived, Fault, FaultType, Observation } from '../faults.ts';
import { flawInWords } from './flaws.ts';
import type { Cause, Problem } from './shape.ts';

export const BY_REPAIR =
  'run "sha1scope repair" on the repository, with "--from CLONE" if there is a sound clone';

/** For each kind of derived file: its name, and git's arguments that remake it. Repacking keeps what a fork may need. */
const DERIVED: Record<Derived, [name: string, rebuild: string]> = {
  'commit-graph': ['commit-graph', 'commit-graph write --reachable'],
  'commit-graph-chain': ['chain of commit-graphs', 'commit-graph write --reachable --split'],
  'multi-pack-index': ['multi-pack index', 'multi-pack-index write'],
  'multi-pack-chain': ['chain of multi-pack indexes', 'multi-pack-index write'],
  'multi-pack-bitmap': ['bitmap', 'multi-pack-index write --bitmap'],
  bitmap: ['bitmap', 'repack -a -d -l -b --keep-unreachable'],
  rev: ['reverse index', '-c pack.writeReverseIndex=true repack -a -d -l --keep-unreachable'],
  mtimes: ['table of cruft times', 'repack -d -l --cruft'],
};

/** git's arguments that make a derived file again, once it is moved aside. */
export const rebuildOf = ({ part }: Fault<'derived'>): string[] => DERIVED[part][1].split(' ');

const findingTips = (gitDir: string): string =>
  `"git --git-dir=${quoted(gitDir)} fsck --no-reflogs --dangling" lists the tips, and "git branch NAME ID" keeps one`;

export type FileFaultType = Exclude<FaultType, 'stored' | 'link' | 'stray-reflog'>;
type Table<Words, Types extends string = FileFaultType> = {
  [Type in Types]: Words | ((of: Told & { type: Type }) => Words);
};
type Told = Fault | Observation;

const lineFor = ({ sha256, reftable }: Fault<'unstated-format'>): string =>
  [sha256 && '"objectFormat = sha256"', reftable && '"refStorage = reftable"']
    .filter(Boolean)
    .join(' and ');

/** The messages for faults that leave something unchecked, which may well be sound. */
const UNCHECKED = {
  unreadable: ({ reason }) => `cannot read this: ${reason}`,
  stopped: ({ reason }) => `the run could not go on: ${reason}`,
  cancelled: 'the run was cancelled before everything was checked',
  'not-located': ({ reason }) => reason,
  'no-repository': 'there is no git repository in this folder',
  'empty-repository': 'the folder is named like a repository, and is empty',
  'broken-link': 'the link leads nowhere',
  'search-cancelled': 'the run was cancelled during the search',
  'refs-folder': 'the refs folder is missing, and git does not open a repository without it',
  'lost-alternate': ({ store }) => `the alternate object store ${store} does not exist`,
  'misspelt-alternate': ({ store }) =>
    `git cannot find the alternate object store ${store}, because it takes a carriage return or byte-order mark for part of the path`,
  config: ({ flaw }) =>
    `${flaw[0] === 'include-condition' ? 'it is not known how git reads this config' : 'git does not open this repository'}: ${flawInWords(flaw)}`,
  'incremental-bundle': ({ count }) =>
    `the bundle is incremental: it builds on ${count === 1 ? 'a commit' : `${count} commits`} that it does not hold; fetch it into a repository that does, and verify that`,
  unreferenced:
    'no ref or reflog leads to any of the stored commits, so "git gc" would delete everything',
  unfound: ({ count }) =>
    `${withCommas(count)} of the objects that the refs need may be in what could not be checked, and ${count === 1 ? 'is' : 'are'} nowhere else`,
} satisfies Partial<Table<string>>;

const MESSAGES: Table<string> = {
  ...UNCHECKED,
  'objects-folder': 'the objects folder is missing',
  'unstated-format': (fault) =>
    `the config ${fault.exists ? `does not say ${lineFor(fault)}` : 'is missing'}, and so git misreads the repository`,
  'head-file': ({ exists }) =>
    `HEAD is ${exists ? 'damaged' : 'missing'}, and git does not open a repository without it`,
  'head-unlisted': 'HEAD is not among the refs',
  commondir: 'this file does not lead to the repository, so git cannot work in the worktree',
  ref: ({ flaw }) => flawInWords(flaw),
  'packed-refs': ({ flaw }) => flawInWords(flaw),
  reftable: ({ flaw }) => `git cannot rely on this table of refs: ${flawInWords(flaw)}`,
  'reftable-list': ({ flaw }) =>
    `git finds no refs through this list of reftables: ${flawInWords(flaw)}`,
  shallow: 'a line holds no object id',
  'staging-index': ({ flaw }) => `the staging index is damaged: ${flawInWords(flaw)}`,
  derived: ({ part, flaw }) => `git cannot rely on this ${DERIVED[part][0]}: ${flawInWords(flaw)}`,
  bundle: ({ flaw }) => flawInWords(flaw),
  'lost-branch': ({ id }) =>
    `the branch that HEAD names is gone, though its reflog remains${id ? ` and ends at ${id}` : ''}`,
};

const causeOfRef = ({ source, ref }: Fault<'ref' | 'head-unlisted'>): Cause =>
  source === 'ref' && /^(worktrees\/[^/]+\/)?HEAD$/.test(ref) ? 'head' : source;

const CAUSES: Partial<Table<Cause>> = {
  'objects-folder': 'objects-folder',
  'refs-folder': 'refs-folder',
  'misspelt-alternate': 'alternates',
  config: 'config',
  'unstated-format': 'config',
  'head-file': 'head',
  'head-unlisted': causeOfRef,
  commondir: 'worktree',
  ref: causeOfRef,
  'lost-branch': 'ref',
  'packed-refs': 'packed-refs',
  reftable: 'reftable',
  'reftable-list': 'reftable',
  shallow: 'shallow',
  'staging-index': 'staging-index',
  derived: 'derived',
};

const REMEDIES_OF_CAUSES: Partial<Record<Cause, string>> = {
  'refs-folder': 'create the folder',
  alternates: 'save the file with LF line ends and no byte-order mark',
  head: 'write a line such as "ref: refs/heads/main" to it',
  worktree: 'write the line "../.." to it',
  ref: 'delete or rename the ref, or restore it from its reflog or a clone',
  'packed-refs': 'mend or delete the line; "git ls-remote" on a clone lists what the refs were',
  reftable: BY_REPAIR,
  shallow: 'delete the line, and run "git fetch --unshallow"',
  'staging-index':
    'move the file aside and run "git reset" in its working tree, which keeps your files; then stage your changes again',
};

/** The remedies for particular faults, which override those in REMEDIES_OF_CAUSES. */
const REMEDIES: Partial<Table<string | undefined>> = {
  'unstated-format': (fault) =>
    `put "repositoryFormatVersion = 1" under [core] in it, and ${lineFor(fault)} under [extensions]`,
  'head-file': ({ holdsRef }) =>
    holdsRef ? undefined : 'write the line "ref: refs/heads/.invalid" to it',
  derived: (fault) =>
    `git can make it again: move it aside, and run "${['git', '-C', dirname(fault.store), ...rebuildOf(fault)].map(quoted).join(' ')}"`,
  'lost-branch': ({ ref, id, holder }) =>
    id
      ? `put it back with "git --git-dir=${quoted(holder)} update-ref ${quoted(ref)} ${id}"`
      : findingTips(holder),
  unreferenced: ({ file }) => findingTips(file),
};

const NOTICES: Table<string, Observation['type'] | 'stray-reflog'> = {
  'partial-clone':
    'This is a partial clone. Objects that its remote has promised are no gap in its connectivity.',
  'shallow-clone': 'This is a shallow clone. Its connectivity ends where it was cut off.',
  'filtered-bundle': 'This bundle is filtered, so it leaves some objects out.',
  'deep-alternates': ({ file }) => `git ignores ${file}, which is more than 6 alternates deep.`,
  unindexed: ({ file }) => `${file} has no index, so git cannot see its objects.`,
  'partial-pack': ({ file }) => `${file} is not a whole, sound pack, and is ignored as litter.`,
  lock: ({ file }) =>
    `The lock ${file} is over a day old, and keeps git from changing what it guards. If no git is running, delete it.`,
  lfs: ({ file }) => `The Git LFS content in ${file} was not checked. "git lfs fsck" does that.`,
  'no-refs': ({ file }) =>
    `${file} holds objects but no ref. If its refs were lost, ${findingTips(file)}.`,
  'reflog-lines': ({ file, count }) =>
    `git passes over ${count === 1 ? 'a line' : `${count} lines`} of the reflog ${file} that it cannot parse.`,
  gitmodules: ({ file, flaw }) =>
    `Submodules were not looked for by ${file}: ${flawInWords(flaw)}.`,
  'stray-reflog': ({ ref, now, file, id }) =>
    `${ref} is ${now ? `at ${now}` : 'gone'}, but its reflog in ${file} ${id ? `ends at ${id}` : 'remains'}.`,
};

function lookUp<Words>(
  table: Partial<Record<string, Words | ((of: never) => Words)>>,
  told: Told,
): Words | undefined {
  const entry = table[told.type];
  return entry instanceof Function ? entry(told as never) : entry;
}

export const noticeOf = (told: Observation | Fault<'stray-reflog'>): string =>
  lookUp<string>(NOTICES, told)!;

export function problemOfFile(fault: Fault<FileFaultType>): Problem {
  const isUnchecked =
    fault.type in UNCHECKED || ('flaw' in fault && fault.flaw[0] === 'bundle-capability');
  const cause = lookUp<Cause>(CAUSES, fault);
  const remedy =
    lookUp<string | undefined>(REMEDIES, fault) ?? (cause && REMEDIES_OF_CAUSES[cause]);
  return {
    kind: isUnchecked ? 'unchecked' : 'corrupt',
    message: lookUp<string>(MESSAGES, fault)!,
    file: fault.file,
    ...('offset' in fault && { offset: fault.offset }),
    ...('ref' in fault && { ref: fault.ref }),
    ...(cause && { cause }),
    ...(fault.type === 'derived' && { rebuild: rebuildOf(fault) }),
    ...(remedy && { remedy }),
  };
}
