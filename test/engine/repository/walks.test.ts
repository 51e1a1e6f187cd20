/** The native walk from a repository's tips, over tables that many readers share. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readerSettings } from '../../../engine/repository/options.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { createGitReader, createObjectTable, TYPE_NUMBERS } from '../../../native/git.ts';
import { collisionFile, scratch, write } from '../../tools.ts';
import { seededBytes } from '../known-answers.ts';
import {
  copyOf,
  flipped,
  git,
  gitAccepts,
  gitBytes,
  loosePath,
  objectIds,
  repack,
  rewrite,
  testWithGit,
} from './git.ts';
import { sealed, sha1, writePack } from './pack-writer.ts';
import { original } from './sound-repository.ts';

const TYPES = { commit: 1, tree: 2, blob: 3, tag: 4 };
const PEOPLE = 'author A <a@b> 1 +0000\ncommitter A <a@b> 1 +0000\n\n';

function object(kind, text, links = []) {
  const data = Buffer.from(text, 'latin1');
  const message = Buffer.concat([Buffer.from(`${kind} ${data.length}\0`), data]);
  return { kind, type: TYPES[kind], data, message, links, id: sha1(message).toString('hex') };
}
const blob = (text) => object('blob', text);
const entry = ([name, { kind, id }]) =>
  `${kind === 'tree' ? 40000 : 100644} ${name}\0${Buffer.from(id, 'hex').toString('latin1')}`;
const tree = (files) =>
  object('tree', Object.entries(files).map(entry).join(''), Object.values(files));
const commit = (root, parents = [], text = '') =>
  object(
    'commit',
    `tree ${root.id}\n${parents.map(({ id }) => `parent ${String(id)}\n`).join('')}${PEOPLE}${text}\n`,
    [root, ...parents],
  );
const tag = (target) =>
  object('tag', `object ${target.id}\ntype ${target.kind}\ntag name\n`, [target]);

/** The objects that the tips lead to, entering only those that are `held`. */
function reachable(tips, held = Boolean) {
  const found = new Map(tips.map((each) => [each.id, each]));
  for (const each of found.values()) {
    if (held(each)) for (const link of each.links) found.set(link.id, link);
  }
  return [...found.values()];
}

async function withReader(work, options = {}) {
  const reader = createGitReader(readerSettings({ threads: 1, ...options }));
  return work(reader).finally(() => reader.release());
}

/** A store with one pack for each list of objects. */
async function storeOf(packs, options?) {
  const table = createObjectTable();
  const paths = packs.map((objects) => writePack(objects).path);
  for (const path of paths) {
    await withReader((reader) => reader.checkPack({ path, start: 0, table }), options);
  }
  return { table, paths };
}

function walk(stores, tips, rest = {}, options?) {
  const column = (key) => Buffer.from(tips.map((tip) => tip[key]).join(''), 'hex');
  const types = Uint8Array.from(tips, ({ type }) => TYPE_NUMBERS[type] ?? 0);
  const columns = {
    tips: [{ ids: column('id'), types }],
    refs: tips.length,
    peeled: { tips: tips.flatMap(({ peeled }, at) => (peeled ? at : [])), ids: column('peeled') },
  };
  const tables = stores.map(({ table }) => table);
  const history = { path: 'x', format: 'sha1', grafts: [], partial: false, asked: [], ...rest };
  return withReader((reader) => reader.findNeeds({ ...columns, ...history, tables }), options);
}
const tipsOf = (...objects) => objects.map(({ id }) => ({ id }));
const idsOf = (needs, reason) =>
  new Set(needs.flatMap((need) => (need.reason === reason ? need.oid : [])));

function repositoryOf(objects, tip) {
  const folder = scratch();
  git(folder, 'init', '--template=');
  for (const { id, message } of objects) write(loosePath(folder, id), deflateSync(message));
  write(join(folder, '.git/refs/tags/tip'), `${tip.id}\n`);
  return folder;
}

testWithGit('a missing blob is found in a folder that an earlier walk passed over', async () => {
  const x = blob('x');
  const [old, amended] = ['1', '2'].map((y) => commit(tree({ d: tree({ x, y: blob(y) }) })));
  const top = commit(tree({ d: amended.links[0].links[0], z: blob('z') }), [amended]);
  // The trail to x leads through the abandoned commit, and through every loose tree.
  const packed = [...reachable([old]), ...reachable([amended])].filter((each) => each !== x);
  const folder = repositoryOf([top, top.links[0], blob('z')], top);
  gitBytes(folder, ['index-pack', '--stdin'], writePack(packed).bytes);
  expect(gitAccepts(folder, 'fsck')).toBe(false);
  expect((await verify(folder, { threads: 1 })).problems).toMatchObject([
    { oid: x.id, path: 'd/x' },
  ]);
});

test('each fork lacks just what it needs, whichever forks walked the pool before or beside it', async () => {
  for (let seed = 0; seed < 60; seed++) {
    const bytes = seededBytes(4000, seed);
    let used = 0;
    const below = (count) => bytes[used++] % count;
    const pick = (list) => list[below(list.length)];
    const changed = (folder, depth) => {
      const name = 'abc'[below(3)];
      const old = folder?.files[name];
      const file = depth < 2 && name !== 'a' ? changed(old, depth + 1) : blob(`${below(12)}`);
      const entries = Object.entries({ ...folder?.files, [name]: file });
      const files = Object.fromEntries(entries.toSorted(([a], [b]) => a.localeCompare(b)));
      return { ...tree(files), files };
    };
    const grow = (commits, count) => {
      for (let i = 0; i < count; i++) {
        const parents = [below(3) ? commits.at(-1) : pick(commits)];
        if (below(6) === 0) parents.push(pick(commits));
        commits.push(commit(changed(parents[0].links[0], 0), parents, `${used}`));
      }
      return commits;
    };
    const lossy = (objects) => objects.filter(() => below(40) !== 0);

    const shared = grow([commit(changed(undefined, 0))], 12);
    const pooled = lossy(reachable(shared));
    const pool = await storeOf([
      pooled.filter((_, i) => i % 2),
      pooled.filter((_, i) => i % 2 === 0),
    ]);
    const inPool = new Set(pooled.map(({ id }) => id));
    const fork = async () => {
      const commits = grow(shared.slice(0, 1 + below(13)), below(5));
      const tips = [pick(commits), commits.at(-1)];
      const own = lossy(
        reachable(commits).filter(({ id }) => (inPool.has(id) ? !below(9) : below(4))),
      );
      const held = ({ id }) => inPool.has(id) || own.some((each) => each.id === id);
      const needed = reachable(tips, held);
      const asked = below(3) ? [] : [pick(pooled).id];
      const rest = { asked, refs: below(3) };
      const { needs, findings } = await walk([await storeOf([own]), pool], tipsOf(...tips), rest);
      const lacking = needed.filter((each) => !held(each)).map(({ id }) => id);
      expect([findings, idsOf(needs, 'missing')], `seed ${seed}`).toEqual([[], new Set(lacking)]);
      const placed = needs.filter(({ tip }) => tip !== undefined);
      expect(idsOf(placed, 'asked'), `seed ${seed}`).toEqual(
        new Set(asked.filter((id) => needed.some((each) => each.id === id))),
      );
    };
    await Promise.all([fork(), fork()]);
    await Promise.all([fork(), fork(), fork()]);
  }
});

describe("a fork's walk reads nothing of a pool", () => {
  const base = commit(tree({ d: tree({ x: blob('x') }) }), [commit(tree({ y: blob('y') }))]);
  const abandoned = (name) => [commit(tree({ lost: blob(name) })), tree({ lost: blob(name) })];
  const own = commit(tree({ d: base.links[0].links[0], e: blob('x') }), [base]);
  const fork = () => storeOf([[own, own.links[0], ...abandoned('fork')]]);

  test('that has all that it links to', async () => {
    const pool = await storeOf([reachable([base])]);
    rmSync(pool.paths[0]);
    expect(await walk([await fork(), pool], tipsOf(own))).toMatchObject({
      needs: [],
      findings: [],
    });
  });

  test('whose broken links an earlier fork did not need', async () => {
    const pool = await storeOf([[...reachable([base]), ...abandoned('pool')]]);
    await walk([await storeOf([]), pool], tipsOf(base));
    rmSync(pool.paths[0]);
    expect(await walk([await fork(), pool], tipsOf(own))).toMatchObject({
      needs: [],
      findings: [],
    });
    const { findings } = await walk([await fork(), pool], tipsOf(abandoned('pool')[0]));
    expect(findings).toMatchObject([{ kind: 'vanished' }]);
  });
});

test('a released table or reader is refused, but a task that has begun keeps its table', async () => {
  const store = await storeOf([[tree({ x: blob('x') })]]);
  const walking = walk([store], tipsOf(tree({ x: blob('x') })));
  store.table.release();
  expect((await walking).needs).toMatchObject([{ oid: blob('x').id }]);
  await expect(walk([store], [])).rejects.toThrow('the table has been released');
  const reader = createGitReader(readerSettings({}));
  reader.release();
  expect(() => reader.statistics()).toThrow('the reader has been released');
});

test('a tip must have the type, and peel to the id, that it states', async () => {
  const target = commit(tree({ x: blob('x') }));
  const outer = tag(tag(target));
  const { needs } = await walk(
    [await storeOf([reachable([outer])])],
    [
      { id: outer.id, peeled: target.id },
      { id: outer.id, peeled: tag(target).id },
      { id: target.id, peeled: target.id, type: 'commit' },
      { id: target.id, peeled: outer.id },
      { id: blob('x').id, type: 'blob' },
      { id: blob('x').id, type: 'tree' },
    ],
  );
  expect(needs.map(({ reason, tip }) => `${reason} ${tip}`)).toEqual([
    'mispeeled 1',
    'mispeeled 3',
    'mistyped 5',
  ]);
});

test('a need is put to a ref rather than to a later tip that is nearer', async () => {
  const x = blob('x');
  const [stashed, kept] = ['stashed', 'kept'].map((name) => commit(tree({ [name]: x })));
  const store = await storeOf([reachable([stashed, kept]).filter((each) => each !== x)]);
  const { needs } = await walk([store], tipsOf(kept, stashed, x), { refs: 1 });
  expect(needs).toMatchObject([{ oid: x.id, tip: 0, path: 'kept' }]);
});

testWithGit('an attack at two paths is named by the one in use', async () => {
  const attack = blob(readFileSync(collisionFile('sha-mbles-1.bin'), 'latin1'));
  const old = commit(tree({ old: tree({ file: attack }) }));
  const tip = commit(tree({ used: tree({ renamed: attack }) }), [old]);
  const folder = repositoryOf([], tip);
  const objects = new Set([...reachable([old]), ...reachable([tip])]);
  gitBytes(folder, ['index-pack', '--stdin'], writePack([...objects]).bytes);
  const { problems } = await verify(folder, { contents: true, threads: 1 });
  expect(problems).toMatchObject([{ commit: tip.id, path: 'used/renamed' }]);
});

testWithGit(
  'a commit or tag that is cut anywhere is unparsed just if git cannot parse it',
  async () => {
    const parent = commit(tree({ x: blob('x') }));
    const whole = [commit(parent.links[0], [parent]), tag(parent), tag(blob('x'))];
    const texts = whole.flatMap(({ kind, data }) => {
      const text = data.toString('latin1');
      const ends = [...text.slice(0, 100).matchAll(/\n/g)].map(({ index }) => index);
      const lengths = ends.flatMap((end) => [0, 1, 2, 5, 8].map((more) => end + more));
      const changed = [text.replace('tag name', 'tag '), text.replace('tag name', 'tagger A')];
      return [...lengths.map((length) => text.slice(0, length)), ...changed].map((each) =>
        object(kind, each),
      );
    });
    const objects = [
      ...new Map([...reachable([parent]), ...texts].map((each) => [each.id, each])).values(),
    ];
    const folder = repositoryOf(objects, parent);
    const refused = objects.filter(({ id }) => !gitAccepts(folder, 'rev-list', '--objects', id));
    expect(refused.length).toBeGreaterThan(10);
    const { needs } = await walk([await storeOf([objects])], tipsOf(...objects));
    expect(idsOf(needs, 'unparsed')).toEqual(new Set(refused.map(({ id }) => id)));
  },
);

describe('a pack is lost just if git will not open it', () => {
  const resealed = (change) => (bytes) => sealed(change(bytes.subarray(0, -20)));
  const CASES = {
    'cut short': ['pack', (bytes) => bytes.subarray(0, -30)],
    'with bytes after its end': ['pack', (bytes) => Buffer.concat([bytes, Buffer.of(0)])],
    'with a wrong signature': ['pack', (bytes) => flipped(bytes, 1)],
    'with a wrong version': ['pack', (bytes) => flipped(bytes, 7)],
    'with a wrong count': ['pack', (bytes) => flipped(bytes, 11, 1)],
    'with a wrong trailer': ['pack', (bytes) => flipped(bytes, bytes.length - 1)],
    'with a damaged object': ['pack', (bytes) => flipped(bytes, bytes.length - 25)],
    'whose index is cut short': ['index', (bytes) => bytes.subarray(0, -1)],
    'whose index has a wrong version': ['index', (bytes) => flipped(bytes, 7)],
    'whose index has a wrong fan-out': ['index', (bytes) => flipped(bytes, 8)],
    "whose index is another pack's": [
      'index',
      resealed((bytes) => flipped(bytes, bytes.length - 1)),
    ],
    'whose index has a wrong checksum': ['index', (bytes) => flipped(bytes, bytes.length - 1)],
    'whose index has room for too many large offsets': [
      'index',
      resealed((bytes) => {
        const room = Buffer.alloc(8 * bytes.readUInt32BE(1028));
        return Buffer.concat([bytes.subarray(0, -20), room, bytes.subarray(-20)]);
      }),
    ],
  };
  for (const [name, [victim, spoil]] of Object.entries(CASES)) {
    testWithGit(name, async () => {
      const folder = copyOf(original());
      const files = repack(folder);
      const [ids, tip] = [objectIds(folder), git(folder, 'rev-parse', 'v1')];
      rewrite(files[victim], spoil);
      const table = createObjectTable();
      const pack = { path: files.pack, index: files.index, start: 0, format: 'sha1' };
      const { lost = false, findings } = await withReader((reader) =>
        reader.checkPack({ ...pack, table, inRepository: true }),
      );
      expect(findings.map(({ kind }) => kind)).toContain('corrupt');
      expect(lost).toBe(!gitAccepts(folder, 'cat-file', '-t', tip));
      const asked = findings.flatMap(({ oid }) => oid ?? []);
      const { needs } = await walk([{ table }], [{ id: tip }], { asked });
      const needed = new Set(needs.flatMap((need) => (need.tip === 0 ? need.oid : [])));
      expect(needed).toEqual(new Set(lost ? ids : asked));
    });
  }
});

test('links to more absent ids than the limits allow are not kept, and not passed', async () => {
  const entries = Array.from({ length: 20_000 }, (_, i) => `100644 a\0${`${i}`.padEnd(20)}`);
  const wide = object('tree', entries.join(''));
  const { findings } = await walk(
    [await storeOf([[wide]], { memory: 2 ** 20, maxObjects: 1000 })],
    [],
  );
  expect(findings).toMatchObject([{ kind: 'unchecked', limit: 'maxObjects' }]);
  expect((await walk([await storeOf([[wide]])], [])).findings).toEqual([]);
});

test('a walk keeps only the start of a very long name', async () => {
  const root = tree({ ['a'.repeat(500_000)]: tree({ x: blob('x') }) });
  const { needs } = await walk([await storeOf([[root, root.links[0]]])], tipsOf(root));
  expect(needs).toMatchObject([{ path: `${'a'.repeat(1024)}.../x` }]);
});
