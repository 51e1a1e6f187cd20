/** Misspelt objects are pushed to a server with us and to one without. git is the judge of both. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { seededBytes } from '../../engine/known-answers.ts';
import { copyOf, lazily, testWithGitOnUnix as test } from '../../engine/repository/git.ts';
import { bare, packFiles, PLAIN, run, throughUs } from './harness.ts';
import { BIG_FILE_THRESHOLD, history, MISSPELLINGS, randomChanges } from './misspellings.ts';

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

/** Returns whether git had nothing to say, and who took the pack. */
async function compare(changes, settings = []) {
  const [pushed, us] = [history(changes), throughUs()];
  const [ours, theirs] = await Promise.all([
    push(pushed, us.env, settings),
    push(pushed, PLAIN, settings),
  ]);
  expect(ours, pushed.pack.toString('base64')).toEqual(theirs);
  const isClean = theirs.stderr === '' && theirs.stdout.includes('ok refs/tags/v1');
  return { isClean, said: theirs.stderr, by: us.log()[0].by };
}

test('we take a sound history, and one whose misspelling git is told to ignore', async () => {
  const taken = { isClean: true, said: '', by: 'sha1scope' };
  expect(await compare({})).toEqual(taken);
  expect(await compare(MISSPELLINGS.badFilemode, ['receive.fsck.badFilemode=ignore'])).toEqual(
    taken,
  );
});

Object.entries(MISSPELLINGS).forEach(([id, changes], position) => {
  if (CASES === 0 && position % 6 !== 3) return;
  test(`${id}: the server answers as it would without us`, async () => {
    const settings = id === 'extraHeaderEntry' ? [`receive.fsck.${id}=error`] : [];
    const { isClean, by } = await compare(changes, settings);
    // Only a git that is older than the check lets it pass.
    if (isClean) expect(['largePathname']).toContain(id);
    expect(by).toBe(isClean ? 'sha1scope' : 'git');
  });
});

test(
  'seeded mutations get the verdict of git, and the clean ones are ours',
  async () => {
    const count = Math.max(CASES, 16);
    const verdicts = new Set();
    for (let each = 0; each < count; each++) {
      const numbers = seededBytes(64, SEED * 1_000_000 + each);
      let used = 0;
      const { isClean, by } = await compare(
        randomChanges((n) => numbers.readUInt16LE(2 * used++) % n),
      );
      expect(by, `case ${each}`).toBe(isClean ? 'sha1scope' : 'git');
      verdicts.add(isClean);
    }
    expect(verdicts.size).toBe(2);
  },
  60_000 + 1000 * CASES,
);
