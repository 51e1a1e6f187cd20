/** The words for each fault that is not about one object, and for each observation. */
import { dirname } from 'node:path';
import { quoted } from '../../shell-words.ts';
import { withCommas } from '../../text.ts';
import type { Derived, Fault, FaultType, Observation } from '../faults.ts';
import { type Flaw, FLAWS } from '../formats/flaw.ts';
import { type Cause, REMEDIES } from './causes.ts';
import type { Problem } from './shape.ts';

/** For each kind of derived file: its name, and git's arguments that remake it. A repack keeps unreachable objects, which a fork may need. */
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

const howToFindTips = (gitDir: string): string =>
  `"git --git-dir=${quoted(gitDir)} fsck --no-reflogs --dangling" lists the tips, and "git branch NAME ID" keeps one`;

const inWords = ([code, ...quotes]: Flaw): string =>
  FLAWS[code].replaceAll(/\$(\d)/g, (_, place: string) => `${quotes[Number(place) - 1]}`);

const causeOfRef = ({ source, ref }: Fault<'ref' | 'head-unlisted'>): Cause =>
  source === 'ref' && /^(worktrees\/[^/]+\/)?HEAD$/.test(ref) ? 'head' : source;

const linesFor = ({ sha256, reftable }: Fault<'unstated-format'>): string =>
  [sha256 && '"objectFormat = sha256"', reftable && '"refStorage = reftable"']
    .filter(Boolean)
    .join(' and ');

/** A fault's message, its cause, and its remedy if that is not the cause's usual one. */
type Words = [message: string, cause?: Cause | undefined, remedy?: string | undefined];
type FileFaultType = Exclude<FaultType, 'stored' | 'link' | 'stray-reflog'>;
type Table<Types extends FaultType> = { [Type in Types]: (fault: Fault<Type>) => Words };

/** The faults that leave something unchecked, which may well be sound. */
const UNCHECKED = {
  unreadable: ({ reason }) => [`cannot read this: ${reason}`],
  stopped: ({ reason }) => [`verifying could not go on: ${reason}`],
  cancelled: () => ['verifying was cancelled before everything was checked'],
  'not-located': ({ reason }) => [reason],
  'no-repository': () => ['there is no git repository in this folder'],
  'empty-repository': () => ['the folder is named like a repository, and is empty'],
  'broken-link': () => ['the link leads nowhere'],
  'search-cancelled': () => ['verifying was cancelled during the search'],
  'refs-folder': () => [
    'the refs folder is missing, and git does not open a repository without it',
    'refs-folder',
  ],
  'lost-alternate': ({ store }) => [`the alternate object store ${store} does not exist`],
  'misspelt-alternate': ({ store }) => [
    `git cannot find the alternate object store ${store}, because it takes a carriage return or byte-order mark for part of the path`,
    'alternates',
  ],
  config: ({ flaw }) => [
    `${flaw[0] === 'include-condition' ? 'it is not known how git reads this config' : 'git does not open this repository'}: ${inWords(flaw)}`,
    'config',
  ],
  'incremental-bundle': ({ count }) => [
    `the bundle is incremental: it builds on ${count === 1 ? 'a commit' : `${count} commits`} that it does not hold; fetch it into a repository that does, and verify that`,
  ],
  unreferenced: ({ file }) => [
    'no ref or reflog leads to any of the stored commits, so "git gc" would delete everything',
    undefined,
    howToFindTips(file),
  ],
  unfound: ({ count }) => [
    `${withCommas(count)} of the objects that the refs need may be in what could not be checked, and ${count === 1 ? 'is' : 'are'} nowhere else`,
  ],
} satisfies Partial<Table<FileFaultType>>;

const WORDS: Table<FileFaultType> = {
  ...UNCHECKED,
  'objects-folder': () => ['the objects folder is missing', 'objects-folder'],
  'unstated-format': (fault) => [
    `the config ${fault.exists ? `does not say ${linesFor(fault)}` : 'is missing'}, and so git misreads the repository`,
    'config',
    `put "repositoryFormatVersion = 1" under [core] in it, and ${linesFor(fault)} under [extensions]`,
  ],
  'head-file': ({ exists, holdsRef }) => [
    `HEAD is ${exists ? 'damaged' : 'missing'}, and git does not open a repository without it`,
    'head',
    holdsRef ? undefined : 'write the line "ref: refs/heads/.invalid" to it',
  ],
  'head-unlisted': (fault) => ['HEAD is not among the refs', causeOfRef(fault)],
  commondir: () => [
    'this file does not lead to the repository, so git cannot work in the worktree',
    'worktree',
  ],
  ref: (fault) => [inWords(fault.flaw), causeOfRef(fault)],
  'packed-refs': ({ flaw }) => [inWords(flaw), 'packed-refs'],
  reftable: ({ flaw }) => [`git cannot rely on this table of refs: ${inWords(flaw)}`, 'reftable'],
  'reftable-list': ({ flaw }) => [
    `git finds no refs through this list of reftables: ${inWords(flaw)}`,
    'reftable',
  ],
  shallow: () => ['a line holds no object id', 'shallow'],
  'staging-index': ({ flaw }) => [
    `the staging index is damaged: ${inWords(flaw)}`,
    'staging-index',
  ],
  derived: (fault) => [
    `git cannot rely on this ${DERIVED[fault.part][0]}: ${inWords(fault.flaw)}`,
    'derived',
    `git can make it again: move it aside, and run "${['git', '-C', dirname(fault.store), ...rebuildOf(fault)].map(quoted).join(' ')}"`,
  ],
  bundle: ({ flaw }) => [inWords(flaw)],
  'lost-branch': ({ ref, id, holder }) => [
    `the branch that HEAD names is gone, though its reflog remains${id ? ` and ends at ${id}` : ''}`,
    'ref',
    id
      ? `put it back with "git --git-dir=${quoted(holder)} update-ref ${quoted(ref)} ${id}"`
      : howToFindTips(holder),
  ],
};

const wordsOf = <Type extends FileFaultType>(fault: Fault<Type>): Words => WORDS[fault.type](fault);

export function problemOfFile(fault: Fault<FileFaultType>): Problem {
  const [message, cause, ownRemedy] = wordsOf(fault);
  const remedy = ownRemedy ?? (cause && REMEDIES[cause]);
  const isUnchecked =
    fault.type in UNCHECKED || ('flaw' in fault && fault.flaw[0] === 'bundle-capability');
  return {
    kind: isUnchecked ? 'unchecked' : 'corrupt',
    message,
    file: fault.file,
    ...('offset' in fault && { offset: fault.offset }),
    ...('ref' in fault && { ref: fault.ref }),
    ...(cause && { cause }),
    ...(fault.type === 'derived' && { rebuild: rebuildOf(fault) }),
    ...(remedy && { remedy }),
  };
}

export function noticeOf(told: Observation | Fault<'stray-reflog'>): string {
  switch (told.type) {
    case 'partial-clone':
      return 'This is a partial clone. Objects that its remote has promised are no gap in its connectivity.';
    case 'shallow-clone':
      return 'This is a shallow clone. Its connectivity ends where it was cut off.';
    case 'filtered-bundle':
      return 'This bundle is filtered, so it leaves some objects out.';
    case 'deep-alternates':
      return `git ignores ${told.file}, which is more than 6 alternates deep.`;
    case 'unindexed':
      return `${told.file} has no index, so git cannot see its objects.`;
    case 'partial-pack':
      return `${told.file} is not a whole, sound pack, and is ignored as litter.`;
    case 'lock':
      return `The lock ${told.file} is over a day old, and keeps git from changing what it guards. If no git is running, delete it.`;
    case 'lfs':
      return `The Git LFS content in ${told.file} was not checked. "git lfs fsck" does that.`;
    case 'no-refs':
      return `${told.file} holds objects but no ref. If its refs were lost, ${howToFindTips(told.file)}.`;
    case 'reflog-lines':
      return `git passes over ${told.count === 1 ? 'a line' : `${told.count} lines`} of the reflog ${told.file} that it cannot parse.`;
    case 'gitmodules':
      return `Submodules were not looked for by ${told.file}: ${inWords(told.flaw)}.`;
    case 'stray-reflog':
      return `${told.ref} is ${told.now ? `at ${told.now}` : 'gone'}, but its reflog in ${told.file} ${told.id ? `ends at ${told.id}` : 'remains'}.`;
  }
}
