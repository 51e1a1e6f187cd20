/** Misspelt objects are pushed to a server with us and to one without. git is the judge of both. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { seededBytes } from '../../engine/known-answers.ts';
import {
  copyOf,
  gitBytes,
  lazily,
  testWithGitOnUnix as test,
} from '../../engine/repository/git.ts';
import { delta, insert, packBytes, saved } from '../../engine/repository/pack-writer.ts';
import { bare, packFiles, PLAIN, run, throughUs } from './harness.ts';
import {
  BIG_FILE_THRESHOLD,
  entry,
  FOLDER,
  history,
  idOf,
  MISSPELLINGS,
  randomChanges,
} from './misspellings.ts';

/** Each push starts Node, so `npm test` makes only every so many of them, and CI makes all. */
const CASES = Number(process.env.SHA1SCOPE_TEST_PUSHES ?? 0);
const SEED = Number(process.env.SHA1SCOPE_TEST_SEED ?? 1);

const server = lazily(() =>
  bare({
    'receive.fsckObjects': 'true',
    'receive.unpackLimit': '1',
    'receive.autoGc': 'false',
    'core.bigFileThreshold': BIG_FILE_THRESHOLD,
    'core.fsync': 'none',
  }),
);

/** The server's whole reply, and what it kept. */
async function push({ pack, tip }, env, settings) {
  const cwd = copyOf(server());
  const command = `${'0'.repeat(40)} ${tip} refs/tags/v1\0report-status`;
  const request = `${(command.length + 4).toString(16).padStart(4, '0')}${command}0000`;
  const input = Buffer.concat([Buffer.from(request), pack]);
  const args = [
    ...settings.flatMap((each) => ['-c', each]),
    'receive-pack',
    '--stateless-rpc',
    '.',
  ];
  const result = {
    ...(await run('git', args, { env, cwd, input, open: true })),
    files: packFiles(cwd),
  };
  rmSync(join(cwd, 'objects'), { recursive: true });
  return result;
}

/** Returns whether git took the push, what it said, and who indexed the pack. */
async function compare(changes, settings = [], variables = {}) {
  const [pushed, us] = [history(changes), throughUs()];
  const [ours, theirs] = await Promise.all([
    push(pushed, { ...us.env, ...variables }, settings),
    push(pushed, { ...PLAIN, ...variables }, settings),
  ]);
  expect(ours, pushed.pack.toString('base64')).toEqual(theirs);
  const isAccepted = theirs.stdout.includes('ok refs/tags/v1');
  return { isAccepted, said: theirs.stderr, by: us.log()[0].by };
}

test('we take a sound history, and one whose misspelling git is told to ignore', async () => {
  const taken = { isAccepted: true, said: '', by: 'sha1scope' };
  expect(await compare({})).toEqual(taken);
  expect(await compare(MISSPELLINGS.badFilemode, ['receive.fsck.badFilemode=ignore'])).toEqual(
    taken,
  );
});

test("git's warnings are passed on, and name the real objects", async () => {
  for (const id of ['badFilemode', 'missingTaggerEntry', 'gitignoreSymlink', 'gitmodulesParse']) {
    expect(await compare(MISSPELLINGS[id])).toEqual({
      isAccepted: true,
      said: expect.stringMatching(new RegExp(`^warning: object \\w{40}: ${id}: .*\n$`)),
      by: 'sha1scope',
    });
  }
});

test('a skip list excuses the trees that it names, and no others with their entries', async () => {
  const dotGit = entry(40000, '.git', FOLDER);
  const changes = { tree: (text) => dotGit + text };
  const skipping = (id) => [`receive.fsck.skipList=${saved(`${id}\n`, 'skipped')}`];
  expect(await compare(changes, skipping(idOf('tree', dotGit)))).toMatchObject({
    isAccepted: false,
  });
  expect(await compare(changes, skipping(history(changes).tree))).toEqual({
    isAccepted: true,
    said: '',
    by: 'sha1scope',
  });
});

test('GIT_CONFIG hides no setting from us that index-pack sees', async () => {
  const result = await compare(MISSPELLINGS.gitmodulesLarge, [], { GIT_CONFIG: '/dev/null' });
  expect(result).toMatchObject({ isAccepted: false, by: 'git' });
});

test("nothing is said of a thin pack's base, which git does not judge", async () => {
  const odd = Buffer.from(entry(100664, 'a', idOf('blob', 'text')), 'latin1');
  const mended = Buffer.from(entry(100644, 'a', idOf('blob', 'text')), 'latin1');
  const held = packBytes([{ data: 'text' }, { type: 2, data: odd }]).bytes;
  const data = delta(odd.length, mended.length, insert(mended));
  const input = packBytes([{ baseId: idOf('tree', odd.toString('latin1')), data }]).bytes;
  const [us, cwd] = [throughUs(), bare()];
  gitBytes(cwd, ['index-pack', '--stdin'], held);
  const args = ['index-pack', '--stdin', '--fix-thin', '--strict'];
  for (const [git, env] of [
    [us.git, us.env],
    ['git', PLAIN],
  ]) {
    expect(await run(git, args, { env, cwd: copyOf(cwd), input })).toMatchObject({
      status: 0,
      stderr: '',
    });
  }
  expect(us.takers()).toEqual(['sha1scope']);
});

Object.entries(MISSPELLINGS).forEach(([id, changes], position) => {
  if (CASES === 0 && position % 6 !== 3) return;
  test(`${id}: the server answers as it would without us`, async () => {
    const settings = id === 'extraHeaderEntry' ? [`receive.fsck.${id}=error`] : [];
    const { isAccepted, said, by } = await compare(changes, settings);
    // Only a git that is older than the check lets it pass.
    if (isAccepted && said === '') expect(['largePathname']).toContain(id);
    expect(by).toBe(isAccepted ? 'sha1scope' : 'git');
  });
});

test(
  'seeded mutations get the verdict of git, and the accepted ones are ours',
  async () => {
    const count = Math.max(CASES, 16);
    const verdicts = new Set();
    for (let each = 0; each < count; each++) {
      const numbers = seededBytes(64, SEED * 1_000_000 + each);
      let used = 0;
      const { isAccepted, by } = await compare(
        randomChanges((n) => numbers.readUInt16LE(2 * used++) % n),
      );
      expect(by, `case ${each}`).toBe(isAccepted ? 'sha1scope' : 'git');
      verdicts.add(isAccepted);
    }
    expect(verdicts.size).toBe(2);
  },
  60_000 + 1000 * CASES,
);
