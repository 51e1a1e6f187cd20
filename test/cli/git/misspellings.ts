/** Histories of two commits, the second misspelt: one for each of git's messages, and random ones. */
import { copy, delta, insert, packBytes, sha1 } from '../../engine/repository/pack-writer.ts';

const TYPES = { commit: 1, tree: 2, blob: 3, tag: 4 };
const bytes = (text) => Buffer.from(text, 'latin1');
export const idOf = (type, text) => sha1(bytes(`${type} ${text.length}\0${text}`)).toString('hex');
export const entry = (mode, name, id) =>
  `${mode} ${name}\0${Buffer.from(id, 'hex').toString('latin1')}`;

const PERSON = 'A U Thor <a@example.com> 1234567890 +0100';
const BLOB = idOf('blob', 'text');
const FOLDER_TEXT = entry(100644, 'inner', BLOB);
export const FOLDER = idOf('tree', FOLDER_TEXT);
const ABSENT = 'ab'.repeat(20);
const MODULE = '[submodule "lib"]\n\tpath = lib\n\turl = https://example.com/lib\n';
const USUAL = [
  entry(100644, 'a', BLOB),
  entry(100755, 'a.b', BLOB),
  entry(40000, 'a.c', FOLDER),
  entry(120000, 'b-', BLOB),
  entry(40000, 'b', FOLDER),
  entry(160000, 'lib', ABSENT),
];

/** A delta that copies what `text` has in common with `base` at both ends. */
function deltaOf(base, text) {
  let [front, back] = [0, 0];
  const most = Math.min(base.length, text.length);
  while (front < most && base[front] === text[front]) front++;
  while (front + back < most && base.at(-1 - back) === text.at(-1 - back)) back++;
  const middle = text.slice(front, text.length - back).match(/.{1,100}/gs) ?? [];
  return delta(
    base.length,
    text.length,
    ...(front ? [copy(0, front)] : []),
    ...middle.map((piece) => insert(bytes(piece))),
    ...(back ? [copy(base.length - back, back)] : []),
  );
}

const same = (text) => text;

/** Each of `changes` rewrites one object. Of a tree that is a delta, only the changes are screened. */
export function history({
  modules = same,
  attributes = same,
  tree = same,
  commit = same,
  tag = same,
  isDelta = true,
}) {
  const commitOf = (id, parents) =>
    `tree ${id}\n${parents}author ${PERSON}\ncommitter ${PERSON}\n\nWhy\n`;
  const firstTree = USUAL.join('');
  const first = commitOf(idOf('tree', firstTree), '');
  const [modulesText, attributesText] = [modules(MODULE), attributes('*.c diff=cpp\n')];
  const treeText = tree(
    entry(100644, '.gitattributes', idOf('blob', attributesText)) +
      entry(100644, '.gitmodules', idOf('blob', modulesText)) +
      firstTree,
  );
  const second = commit(commitOf(idOf('tree', treeText), `parent ${idOf('commit', first)}\n`));
  const tagText = tag(
    `object ${idOf('commit', second)}\ntype commit\ntag v1\ntagger ${PERSON}\n\nOne\n`,
  );
  const whole = (type, text) => ({ type: TYPES[type], data: bytes(text) });
  const { bytes: pack } = packBytes([
    whole('tree', firstTree),
    isDelta ? { base: 0, data: deltaOf(firstTree, treeText) } : whole('tree', treeText),
    whole('tag', tagText),
    whole('commit', second),
    whole('commit', first),
    whole('tree', FOLDER_TEXT),
    ...['text', modulesText, attributesText].map((text) => whole('blob', text)),
  ]);
  return { pack, tree: idOf('tree', treeText), tip: idOf('tag', tagText) };
}

const swap = (from, to) => (text) => text.replace(from, () => to);
const adding =
  (mode, name, id = BLOB) =>
  (text) =>
    text + entry(mode, name, id);
const before =
  (mode, name, id = BLOB) =>
  (text) =>
    entry(mode, name, id) + text;
const only =
  (mode, name, id = BLOB) =>
  () =>
    entry(mode, name, id);
const author = (line) => ({ commit: swap(`author ${PERSON}`, `author ${line}`) });

/**
 * By git's id for each message about an object. git's parser refuses some of these before its
 * checks see them, and old gits lack a few of the checks.
 */
export const MISSPELLINGS = {
  nulInHeader: { commit: swap('\n\n', '\nencoding \0\n\n') },
  unterminatedHeader: { commit: swap('\n\nWhy\n', '') },
  badDate: author('A <a@example.com> soon +0100'),
  badDateOverflow: author(`A <a@example.com> ${'9'.repeat(20)} +0100`),
  badEmail: author('A <a<@example.com> 1 +0100'),
  badName: author('A > <a@example.com> 1 +0100'),
  badTimezone: author('A <a@example.com> 1 +010'),
  missingEmail: author('A 1 +0100'),
  missingNameBeforeEmail: author('<a@example.com> 1 +0100'),
  missingSpaceBeforeDate: author('A <a@example.com>1 +0100'),
  missingSpaceBeforeEmail: author('An<a@example.com> 1 +0100'),
  zeroPaddedDate: author('A <a@example.com> 01 +0100'),
  multipleAuthors: author(`${PERSON}\nauthor ${PERSON}`),
  missingAuthor: { commit: swap(/author .*\n/, '') },
  missingCommitter: { commit: swap(/committer .*\n/, '') },
  missingTree: { commit: swap('tree ', 'bush ') },
  badTreeSha1: { commit: swap(/tree ./, 'tree x') },
  badParentSha1: { commit: swap(/parent ./, 'parent x') },
  nulInCommit: { commit: swap('Why', 'W\0y') },
  missingObject: { tag: swap('object ', 'thing ') },
  badObjectSha1: { tag: swap(/object ./, 'object x') },
  missingTypeEntry: { tag: swap('type commit\n', '') },
  missingType: { tag: swap(/type commit.*/s, 'type commit') },
  badType: { tag: swap('type commit', 'type thing') },
  missingTagEntry: { tag: swap('tag v1\n', '') },
  missingTag: { tag: swap(/tag v1.*/s, 'tag v1') },
  badTagName: { tag: swap('tag v1', 'tag v..1') },
  missingTaggerEntry: { tag: swap(/tagger .*\n/, '') },
  extraHeaderEntry: { tag: swap('\n\n', '\nextra line\n\n') },
  badGpgsig: { tag: swap(/\n\n.*/s, '\ngpgsig x') },
  badHeaderContinuation: { tag: swap(/\n\n.*/s, '\ngpgsig x\n y') },
  badTree: { tree: (text) => text.slice(0, -1) },
  emptyName: { tree: before(100644, '') },
  duplicateEntries: { tree: swap(USUAL[3], entry(40000, 'a', FOLDER) + USUAL[3]) },
  treeNotSorted: { tree: adding(100644, 'c') },
  fullPathname: { tree: adding(100644, 'z/z') },
  hasDot: { tree: before(40000, '.', FOLDER) },
  hasDotdot: { tree: before(40000, '..', FOLDER) },
  hasDotgit: { tree: adding(40000, '\xe2\x80\x8c.GiT', FOLDER) },
  largePathname: { tree: adding(100644, 'z'.repeat(4097)) },
  nullSha1: { tree: adding(160000, 'z', '00'.repeat(20)) },
  zeroPaddedFilemode: { tree: adding('040000', 'z', FOLDER) },
  badFilemode: { tree: adding(100664, 'z') },
  gitignoreSymlink: { tree: only(120000, '.gitignore') },
  mailmapSymlink: { tree: only(120000, 'MAILMA~1') },
  gitattributesSymlink: { tree: only(120000, '.gitattributes') },
  gitattributesBlob: { tree: only(40000, '.gitattributes', FOLDER) },
  gitattributesMissing: { tree: only(100644, '.gitattributes', ABSENT) },
  gitattributesLineLength: { attributes: () => `${'a'.repeat(3000)} diff\n` },
  gitattributesLarge: { attributes: (text) => text.repeat(400), isDelta: false },
  gitmodulesSymlink: { tree: only(120000, 'a\\.gitmodules') },
  gitmodulesBlob: { tree: only(40000, '.gitmodules', FOLDER) },
  gitmodulesMissing: { tree: only(100644, '.gitmodules', ABSENT) },
  gitmodulesLarge: { modules: (text) => text.repeat(100), isDelta: false },
  gitmodulesName: { modules: swap('"lib"', '"../lib"') },
  gitmodulesPath: { modules: swap('= lib', '= -lib') },
  gitmodulesUrl: { modules: swap('= https', '= -https') },
  gitmodulesUpdate: { modules: (text) => `${text}\tupdate = !command\n` },
  gitmodulesParse: { modules: (text) => `${text}[` },
};

/** What makes the two "Large" cases large. git notices only under a tree that is no delta. */
export const BIG_FILE_THRESHOLD = '4k';

const NAMES = [
  'a',
  'a.',
  'a.b',
  'a.c',
  'a0',
  'b',
  'b-',
  'b.',
  'lib',
  'z',
  '.git',
  '.git ',
  'git~1',
  '.x',
  '\xc3\xa9',
  'x\\.git',
  '.gitmodules',
];
const MODES = [100644, 100644, 100755, 40000, 40000, 120000, 160000, 100664, '0100644', 644];
const PIECES = [
  '',
  ' ',
  '\n',
  '\n\n',
  '\0',
  '<',
  '>',
  '0',
  '9',
  '-',
  '+',
  '\t',
  'A',
  '/',
  '..',
  '"',
  '\\',
  '\xff',
  'gpgsig x\n y\n',
];

/** `pick(n)` gives a number below n. */
export function randomChanges(pick) {
  const one = (list) => list[pick(list.length)];
  const splice = (text) => {
    // Half of the changes are at the borders between fields.
    const borders = Array.from(text.matchAll(/[ \n<>\0]/g), ({ index }) => index + pick(2));
    const at = pick(2) ? one(borders) : pick(text.length);
    return text.slice(0, at) + one(PIECES) + text.slice(at + pick(3));
  };
  const withEntry = (text) => {
    const [mode, name] = [one(MODES), one(NAMES)];
    const keyOf = (kind, word) => word + (String(kind) === '40000' ? '/' : '');
    const inOrder = USUAL.find((each) => keyOf(...each.split(/[ \0]/, 2)) > keyOf(mode, name));
    const next = pick(4) ? inOrder : one(USUAL);
    const added = entry(mode, name, mode === 40000 ? FOLDER : BLOB);
    return next ? text.replace(next, () => added + next) : text + added;
  };
  if (pick(3) === 0) return { tree: withEntry };
  return { [one(['commit', 'commit', 'commit', 'tree', 'tag', 'modules', 'attributes'])]: splice };
}
