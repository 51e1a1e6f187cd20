/** The settings that git reads in order to open or serve a repository, and the values that it dies of. */
import type { ObjectFormat } from '../../../native/git.ts';
import type { ConfigEntry } from './config.ts';
import { check } from './flaw.ts';

/** The value is undefined for a key with no "=". */
type Rule = (value: string | undefined) => boolean;

function integerOf(value = ''): number {
  const [, sign, digits = '', unit = ''] =
    /^\s*([+-]?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)([kmg]?)$/.exec(value.toLowerCase()) ?? [];
  const size = Number(digits.replace(/^0(?=\d)/, '0o')) * 1024 ** ' kmg'.indexOf(unit || ' ');
  return sign === undefined ? NaN : sign === '-' ? -size : size;
}

const integer =
  (least = -(2 ** 31), most = 2 ** 31 - 1): Rule =>
  (value) =>
    integerOf(value) >= least && integerOf(value) <= most;

const oneOf =
  (words: string): Rule =>
  (value = 'true') =>
    RegExp(`^(${words})$`, 'i').test(value);

const [FALSE, BOOLEAN] = ['false|no|off|', 'true|yes|on|false|no|off|'];
const booleanOr =
  (words = ''): Rule =>
  (value) =>
    oneOf(`${BOOLEAN}|${words}`)(value) || integer()(value);

const COLOUR = String.raw`\s*(normal|default|reset|(bright)?(black|red|green|yellow|blue|magenta|cyan|white)|#[\da-f]+|-1|\d+|(no-?)?(bold|dim|italic|ul|blink|reverse|strike))\b`;

/** By section, and then by a pattern of keys. A test gives git every setting that it lists. */
const RULES: Record<string, Record<string, Rule>> = {
  core: {
    'bare|filemode|ignore(case|stat)|symlinks|precomposeunicode|trustctime|quotepath|sparsecheckout(cone)?|commitgraph|multipackindex|fsyncobjectfiles|protect(hfs|ntfs)|usereplacerefs|warnambiguousrefs|prefersymlinkrefs|preloadindex|lockfilepid':
      booleanOr(),
    'askpass|(attributes|excludes)file|checkroundtripencoding|editor|fsync(method)?|hookspath|notesref|untrackedcache|whitespace|worktree':
      (value) => value !== undefined,
    'bigfilethreshold|deltabasecachelimit|packedgit(limit|windowsize)': integer(0, 2 ** 64),
    'comment(char|string)': (value) => !!value,
    '(loose)?compression': integer(-1, 9),
    repositoryformatversion: integer(),
    maxtreedepth: integer(0),
    abbrev: (value) => oneOf(`auto|${FALSE}`)(value) || integer(4)(value),
    autocrlf: booleanOr('input'),
    safecrlf: booleanOr('warn'),
    logallrefupdates: booleanOr('always'),
    checkstat: oneOf('default|minimal'),
    createobject: oneOf('rename|link'),
  },
  pack: {
    '(read|write)reverseindex|use(bitmaps|bitmapboundarytraversal|pathwalk|sparse)|writebitmap(hashcache|lookuptable)':
      booleanOr(),
    'deltacachesize|packsizelimit|windowmemory': integer(0, 2 ** 64),
    'deltacachelimit|depth|window': integer(),
    compression: integer(-1, 9),
    threads: integer(0),
    indexversion: integer(0, 2),
    allowpackreuse: oneOf(`${BOOLEAN}|single|multi`),
  },
  extensions: {
    'preciousobjects|worktreeconfig|relativeworktrees|submodulepathconfig': booleanOr(),
    compatobjectformat: (value) => value === 'sha1' || value === 'sha256',
  },
  uploadpack: {
    'allow(filter|(ref|(any|reachable|tip)sha1)inwant)': booleanOr(),
    keepalive: integer(),
  },
  uploadpackfilter: { '(.*\\.)?allow': booleanOr(), 'tree\\.maxdepth': integer(0, 2 ** 64) },
  'uploadpack|transfer': { hiderefs: (value) => value !== undefined },
  'author|committer|user|i18n|mailmap|attr|remote': {
    'name|email|(commit|logoutput)encoding|blob|file|tree|.*\\.partialclonefilter': (value) =>
      value !== undefined,
  },
  'index|user|sparse|feature|fetch|gc|commitgraph|transfer|promisor|remote|color': {
    'sparse|skiphash|useconfigonly|expectfilesoutsideofpatterns|experimental|manyfiles|writecommitgraph|readchangedpaths|advertise(sid|objectinfo)?|.*\\.promisor|pager':
      booleanOr(),
  },
  'index|commitgraph|reftable': {
    '(generation|changedpaths)?version|blocksize|restartinterval': integer(),
  },
  advice: { '\\w+': booleanOr() },
  color: {
    advice: booleanOr('never|always|auto'),
    'advice\\.(hint|reset)': oneOf(`(${COLOUR}){0,16}\\s*`),
  },
  branch: {
    autosetupmerge: booleanOr('always|inherit|simple'),
    autosetuprebase: oneOf('never|local|remote|always'),
  },
  fetch: { negotiationalgorithm: oneOf('skipping|noop|consecutive|default') },
  lsrefs: { unborn: oneOf('advertise|allow|ignore') },
  push: { default: oneOf('nothing|matching|simple|upstream|tracking|current') },
};

const NAMED_RULES = Object.entries(RULES).flatMap(([section, keys]) =>
  Object.entries(keys).map(([key, rule]) => ({
    name: RegExp(`^(${section})\\.(${key})$`, 's'),
    rule,
  })),
);

export const isSoundSetting = ({ name, value }: ConfigEntry): boolean =>
  NAMED_RULES.find((each) => each.name.test(name))?.rule(value) ?? true;

export const isTrue = (value: string | undefined): boolean =>
  !oneOf(FALSE)(value) && integerOf(value) !== 0;

/** See gitrepository-layout(5), "Git repository format versions". */
export const EXTENSIONS = {
  0: ['noop', 'preciousobjects', 'partialclone', 'worktreeconfig'],
  1: [
    'noop-v1',
    'objectformat',
    'compatobjectformat',
    'refstorage',
    'relativeworktrees',
    'submodulepathconfig',
  ],
};

export interface Extensions {
  readonly objects: ObjectFormat;
  readonly reftable: boolean;
  /** The folder of the refs, where it is not the git folder. */
  readonly refsPlace: string | undefined;
  readonly partial: boolean;
  /** git is told never to delete an object. */
  readonly precious: boolean;
  readonly worktreeConfig: boolean;
}

/** git looks for these in `config` itself, and not in what that includes. */
export function parseExtensions(config: readonly ConfigEntry[]): Extensions {
  const stated = config.findLast(({ name }) => name === 'core.repositoryformatversion')?.value;
  const version = integerOf(stated ?? '0');
  check(version === 0 || version === 1, 'format-version', `${stated}`);
  const values = new Map<string, string>();
  // Without a version, git heeds no extension.
  for (const { name, value = 'true' } of stated === undefined ? [] : config) {
    const [, key] = /^extensions\.(.*)/s.exec(name) ?? [];
    if (key === undefined) continue;
    const needsVersion1 = EXTENSIONS[1].includes(key);
    check(version === 1 || !needsVersion1, 'needs-version-1', key);
    check(version === 0 || needsVersion1 || EXTENSIONS[0].includes(key), 'extension', key);
    values.set(key, value);
  }
  const objects = values.get('objectformat') ?? 'sha1';
  check(objects === 'sha1' || objects === 'sha256', 'object-format', JSON.stringify(objects));
  const refs = values.get('refstorage') ?? 'files';
  const [, kind, refsPlace] = /^(files|reftable)(?::\/\/(.+))?$/s.exec(refs) ?? [];
  check(kind, 'ref-storage', JSON.stringify(refs));
  return {
    objects,
    reftable: kind === 'reftable',
    refsPlace,
    partial: values.has('partialclone'),
    precious: isTrue(values.get('preciousobjects') ?? ''),
    worktreeConfig: isTrue(values.get('worktreeconfig') ?? ''),
  };
}
