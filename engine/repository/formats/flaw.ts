/**
 * The ways in which a file can fail to be as its format says. Code knows a flaw by its key, and only a
 * report reads the words, in which `$1` and `$2` stand for what the flaw quotes.
 */
export const FLAWS = {
  missing: 'it is missing',
  empty: 'it is empty',
  'cut-short': 'it is cut short',
  'record-cut-short': 'a record is cut short',
  signature: 'it does not start with "$1"',
  version: 'it has an unknown version',
  checksum: 'its checksum does not match',

  // A config
  syntax: 'git cannot parse line $1',
  value: '$1 cannot be $2',
  'no-value': '$1 has no value',
  'format-version': 'its format has the unknown version $1',
  'needs-version-1': 'extensions.$1 needs format version 1',
  extension: 'it has the unknown extension $1',
  'object-format': 'it has the unknown object format $1',
  'ref-storage': 'it has the unknown ref storage $1',
  'include-count': 'it includes more than $1 files',
  'include-depth': 'includes form a cycle, or are more than $1 deep',
  'include-condition': 'it has an includeIf with the unknown condition $1',

  // One ref
  'ref-name': 'the ref has a name that git does not allow',
  'no-id': 'the ref holds no object id',
  'null-id': 'the ref holds the null id',
  'no-branch': 'the ref holds no name of a branch',
  'no-target': 'the ref holds no name of a ref',
  'lost-target': 'the ref points to $1, which does not exist',
  hops: 'the ref starts a cycle of symbolic refs, or a chain of more than the $1 that git follows',
  'inside-ref': 'the ref is inside another, $1, and no clone can hold both',
  replacements:
    'the ref starts a cycle of replacements, or a chain of more than the $1 that git follows',
  'replaced-twice': 'another ref replaces the same object, and so git reads no object',

  'packed-unended': 'the last line has no end, and so git reads no refs',
  'packed-line': 'git cannot parse this line, and so reads no refs',
  'packed-name': 'this line has a name that git does not allow for a ref',
  'packed-order': 'the file says that it is sorted and is not, so git misses refs in it',

  // Reftables and their list
  unended: 'its last line has no end',
  'no-text': 'it is no text',
  'table-elsewhere': 'it names a table in another folder',
  hash: "its ids are not of the repository's kind",
  footer: 'its footer is cut off, or does not match',
  'block-header': 'a block has a wrong header',
  'block-index': 'an index does not match its blocks',
  'restart-count': 'a block has a wrong count of restart points',
  restarts: "a block's restart points are wrong",
  'shared-prefix': 'a name shares more than the one before it has',
  'long-names': 'its names are too long',
  'name-order': 'its names are out of order',
  'ref-type': 'a ref has an unknown type',
  'ref-age': 'a ref is newer than its table',
  'log-entry': 'an entry of a log is malformed',
  'log-block': 'a block of logs does not inflate',

  // The staging index
  'entry-flags': 'an entry has unknown flags',
  'entry-null-id': 'an entry has the null id',
  'entry-order': 'its entries are out of order',
  'long-paths': 'its paths are too long',
  'path-length': 'a path has a wrong length',
  'cache-tree': 'its cache of trees is malformed',
  'index-extension': 'it has an unknown extension that git may not pass over',
  'shared-missing': '$1, which has most of its entries, is missing',
  'shared-checksum': 'the checksum of $1, which has most of its entries, does not match',
  'shared-entry': 'it changes an entry that its shared index does not have',
  'shared-replaced': 'it replaces more entries than it has',

  // Derived files
  contents: 'its table of contents is wrong',
  'no-chunk': 'it has no $1 chunk',
  'chain-line': 'a line of its list holds no checksum',
  'layer-missing': 'its layer $1 is missing',
  'layer-other': 'its layer $1 is some other file',
  'layer-order': 'it builds on layers that do not come before it',
  'commit-list': 'its list of commits is cut short',
  'lost-commit': 'it names the commit $1, which git cannot find',
  'lost-commits': 'it names the commit $1 and $2 more, which git cannot find',
  'lost-pack': 'it names $1, which is missing',
  'other-index': 'it disagrees with $1 on where an object is',
  'other-pack': 'it was made for another pack',

  'bundle-start': 'the file does not start like a version 2 or 3 bundle',
  'bundle-line': "a line of the bundle's header has no object id",
  'bundle-unended': "the bundle's header has no end",
  'bundle-capability': 'the bundle needs the unknown $1',
};

export type FlawCode = keyof typeof FLAWS;

/** A code, and the names or numbers that its words quote. */
export type Flaw = readonly [code: FlawCode, ...quoted: (string | number)[]];

/** What a parser throws. */
export class Malformed extends Error {
  readonly flaw: Flaw;
  /** Set by a caller that reads several files, such as a config and its includes. */
  file: string | undefined;

  constructor(...flaw: Flaw) {
    super(flaw[0]);
    this.flaw = flaw;
  }
}

export function check(holds: unknown, ...flaw: Flaw): asserts holds {
  if (!holds) throw new Malformed(...flaw);
}
