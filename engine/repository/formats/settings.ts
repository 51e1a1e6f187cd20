/** The settings that git reads in order to open or serve a repository, and the values that make it fail. */
import type { ObjectFormat } from '../../../native/git.ts';
import type { ConfigEntry } from './config.ts';
import { check } from './flaw.ts';

/**
 * Each row has a section, some of its keys, and the values that they may have: a kind, a range of
 * integers, or a word. To find missing rows, a test tries each setting that git documents with a wrong value.
 */
const TABLE = `
  core bare fileMode ignoreCase ignoreStat symlinks precomposeUnicode trustctime quotePath = BOOLEAN
  core sparseCheckout sparseCheckoutCone commitGraph multiPackIndex fsyncObjectFiles = BOOLEAN
  core protectHFS protectNTFS useReplaceRefs warnAmbiguousRefs preferSymlinkRefs = BOOLEAN
  core preloadIndex lockfilePid = BOOLEAN
  core askPass attributesFile excludesFile checkRoundtripEncoding editor fsync fsyncMethod = TEXT
  core hooksPath notesRef untrackedCache whitespace worktree = TEXT
  core bigFileThreshold deltaBaseCacheLimit packedGitLimit packedGitWindowSize = SIZE
  core commentChar commentString = NOT-EMPTY
  core compression looseCompression = -1..9
  core repositoryFormatVersion = INTEGER
  core maxTreeDepth = 0..
  core abbrev = 4.. auto false no off EMPTY
  core autocrlf = BOOLEAN input
  core safecrlf = BOOLEAN warn
  core logAllRefUpdates = BOOLEAN always
  core checkStat = default minimal
  core createObject = rename link
  pack readReverseIndex writeReverseIndex useBitmaps useBitmapBoundaryTraversal = BOOLEAN
  pack usePathWalk useSparse writeBitmapHashCache writeBitmapLookupTable = BOOLEAN
  pack deltaCacheSize packSizeLimit windowMemory = SIZE
  pack deltaCacheLimit depth window = INTEGER
  pack compression = -1..9
  pack threads = 0..
  pack indexVersion = 0..2
  pack allowPackReuse = true yes on false no off EMPTY single multi
  extensions preciousObjects worktreeConfig relativeWorktrees submodulePathConfig = BOOLEAN
  extensions compatObjectFormat = sha1 sha256
  uploadpack allowFilter allowRefInWant allowAnySHA1InWant allowReachableSHA1InWant = BOOLEAN
  uploadpack allowTipSHA1InWant = BOOLEAN
  uploadpack keepAlive = INTEGER
  uploadpackfilter allow *.allow = BOOLEAN
  uploadpackfilter tree.maxDepth = SIZE
  uploadpack,transfer hideRefs = TEXT
  transfer,promisor advertise advertiseSID advertiseObjectInfo = BOOLEAN
  promisor sendFields = TEXT
  remote *.promisor = BOOLEAN
  remote *.partialCloneFilter *.url = TEXT
  author,committer,user name email = TEXT
  i18n,mailmap,attr commitEncoding logOutputEncoding blob file tree = TEXT
  index,commitGraph,reftable version generationVersion changedPathsVersion = INTEGER
  reftable blockSize restartInterval = INTEGER
  index,sparse sparse skipHash expectFilesOutsideOfPatterns = BOOLEAN
  commitGraph,fetch,gc readChangedPaths writeCommitGraph = BOOLEAN
  feature,user,color experimental manyFiles useConfigOnly pager = BOOLEAN
  advice * = BOOLEAN
  color advice = BOOLEAN never always auto
  color advice.hint advice.reset = COLOUR
  branch autoSetupMerge = BOOLEAN always inherit simple
  branch autoSetupRebase = never local remote always
  fetch negotiationAlgorithm = skipping noop consecutive default
  lsrefs unborn = advertise allow ignore
  push default = nothing matching simple upstream tracking current`;

const ALLOWED = new Map(
  TABLE.trim()
    .split('\n')
    .flatMap((row) => {
      const [names = '', values = ''] = row.trim().split(' = ');
      const [sections = '', ...keys] = names.toLowerCase().split(' ');
      return sections
        .split(',')
        .flatMap((section) => keys.map((key) => [`${section}.${key}`, values]));
    }),
);

const COLOUR =
  /^(\s*(normal|default|reset|(bright)?(black|red|green|yellow|blue|magenta|cyan|white)|#[\da-f]+|-1|\d+|(no-?)?(bold|dim|italic|ul|blink|reverse|strike))\b){0,16}\s*$/;

/** git reads hex and octal, and the units k, m and g. NaN for anything else. */
function integerOf(value = ''): number {
  const [, sign, digits = 'NaN', unit] =
    /^\s*([+-]?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)([kmg])?$/.exec(value.toLowerCase()) ?? [];
  return (
    Number(digits.replace(/^0(?=\d)/, '0o')) *
    1024 ** ' kmg'.indexOf(unit ?? ' ') *
    (sign === '-' ? -1 : 1)
  );
}

/** Whether a value is of one kind, range or word of the table. `value` is in lower case, and undefined for a key with no "=". */
function fits(allowed: string, value: string | undefined): boolean {
  const [, least, most] = /^(-?\d+)\.\.(\d*)$/.exec(allowed) ?? [];
  const number = integerOf(value);
  if (least) return number >= Number(least) && number <= Number(most || 2 ** 31 - 1);
  const kinds: Partial<Record<string, boolean>> = {
    BOOLEAN: /^(true|yes|on|false|no|off|)$/.test(value ?? '') || Math.abs(number) < 2 ** 31,
    INTEGER: Math.abs(number) < 2 ** 31,
    SIZE: number >= 0 && number < 2 ** 64,
    TEXT: value !== undefined,
    EMPTY: value === '',
    'NOT-EMPTY': !!value,
    COLOUR: COLOUR.test(value ?? 'true'),
  };
  return kinds[allowed] ?? allowed === (value ?? 'true');
}

export function isSoundSetting({ name, value }: ConfigEntry): boolean {
  const names = [name, name.replace(/\..*\./s, '.*.'), name.replace(/^(\w+)\.\w+$/, '$1.*')];
  const allowed = names.map((each) => ALLOWED.get(each)).find(Boolean);
  return allowed?.split(' ').some((each) => fits(each, value?.toLowerCase())) ?? true;
}

export const isTrue = (value = 'true'): boolean =>
  !/^(false|no|off|)$/i.test(value) && integerOf(value) !== 0;

/** The known extensions, indexed by the format version that they need. See gitrepository-layout(5). */
export const EXTENSIONS = [
  /^(noop|preciousobjects|partialclone|worktreeconfig)$/,
  /^(noop-v1|objectformat|compatobjectformat|refstorage|relativeworktrees|submodulepathconfig)$/,
];

const REF_STORAGE = /^(files|reftable)(?::\/\/(.+))?$/s;

export interface RepositoryFormat {
  readonly objects: ObjectFormat;
  readonly reftable: boolean;
  /** The git folder, unless `extensions.refStorage` names another. */
  readonly refsFolder: string;
  /** It has a remote from which objects may be fetched when they are needed. */
  readonly partial: boolean;
  /** git is told never to delete an object. */
  readonly precious: boolean;
  readonly worktreeConfig?: boolean;
}

/** Parses the format version and extensions, which git reads only from `config` itself. `refsFolder` may be relative. */
export function parseExtensions(config: readonly ConfigEntry[]): RepositoryFormat {
  const stated = config.findLast(({ name }) => name === 'core.repositoryformatversion')?.value;
  const version = integerOf(stated ?? '0');
  check(version === 0 || version === 1, 'format-version', `${stated}`);
  const values = new Map<string, string>();
  for (const { name, value = 'true' } of config) {
    const [, key] = /^extensions\.(.*)/s.exec(name) ?? [];
    if (key === undefined) continue;
    // Without a version, git heeds no extension.
    if (stated !== undefined) {
      const needs = EXTENSIONS.findIndex((known) => known.test(key));
      check(needs <= version, 'needs-version-1', key);
      check(version === 0 || needs >= 0, 'extension', key);
      values.set(key, value);
    }
    // git refuses an unknown value of these even without a version, and even if a later entry overrides it.
    if (/^(compat)?objectformat$/.test(key))
      check(/^sha(1|256)$/.test(value), 'object-format', JSON.stringify(value));
    if (key === 'refstorage') check(REF_STORAGE.test(value), 'ref-storage', JSON.stringify(value));
  }
  const [, kind, refsFolder = ''] = REF_STORAGE.exec(values.get('refstorage') ?? '') ?? [];
  return {
    objects: values.get('objectformat') === 'sha256' ? 'sha256' : 'sha1',
    reftable: kind === 'reftable',
    refsFolder,
    partial: values.has('partialclone'),
    precious: isTrue(values.get('preciousobjects') ?? ''),
    worktreeConfig: isTrue(values.get('worktreeconfig') ?? ''),
  };
}
