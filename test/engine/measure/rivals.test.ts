import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { byShortestNames, installedRivals } from '../../../engine/measure/outside/rivals.ts';
import { inWorkshop } from '../../../engine/measure/outside/workshop.ts';
import { runSchema } from '../../../engine/runs/schema.ts';
import { REFERENCE } from '../../reference.ts';
import { scratch, sha1scope, testWith, write } from '../../tools.ts';
import { cc, folder, rivalThat } from './rival.ts';

const test = testWith('cc', REFERENCE);
const SHORT_TUNE = ['tune', '--seconds', '0', '--kernel', 'portable+scalar', '--json'];

const prepare = (path, signal = new AbortController().signal, choice = {}) =>
  inWorkshop(choice, 0, { signal, progress() {} }, (workshop) => workshop.rivals([path]));

test('installed rivals are timed in the same rounds, and the run holds no path', async () => {
  const paths = (await installedRivals()).map(({ path }) => path);
  expect(paths[0]).toBe(REFERENCE);
  const env = { ...process.env, TMPDIR: scratch() };
  const { status, stdout } = sha1scope([...SHORT_TUNE, '--rival', ...paths], { env });
  const { rivals, plain } = runSchema.parse(JSON.parse(stdout));
  expect(status).toBe(0);
  expect(rivals.map(({ detects }) => detects)).toEqual(paths.map((at) => !at.includes('crypto')));
  for (const { samples } of rivals) expect(samples).toHaveLength(plain.samples.length);
  expect(stdout).not.toContain('/');
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('a rival that crashes or exits costs only its own line, and one that prints spoils no JSON', () => {
  const libraries = ['crashes', 'exits', 'crashes-later', 'blind'].map(rivalThat);
  const { status, stdout, stderr } = sha1scope([...SHORT_TUNE, '--rival', ...libraries]);
  expect(status).toBe(4);
  expect(stderr).toContain('not timed: exits.so, since it ended the process');
  expect(JSON.parse(stdout)).toMatchObject({
    recommended: { kernel: expect.stringContaining('portable+scalar') },
    rivals: [{ name: 'blind.so', detects: false }],
    failures: [
      { name: 'crashes.so', reason: expect.stringMatching(/crashed \(Abort/) },
      { name: 'exits.so' },
      { name: 'crashes-later.so', reason: expect.stringMatching(/crashed \(Segmentation/) },
    ],
  });
});

test('every digest that is timed is checked', () => {
  for (const [fault, bytes] of [
    ['skips-long', 1 << 20],
    ['skips-one', 256],
  ]) {
    const flags = ['--message-bytes', `${bytes}`, '--rival', rivalThat(fault)];
    const { status, stdout } = sha1scope([...SHORT_TUNE, ...flags]);
    const { rivals, failures } = JSON.parse(stdout);
    const reason = `its digest of a message of ${bytes} bytes is wrong`;
    expect([status, rivals, failures]).toEqual([4, [], [{ name: `${fault}.so`, reason }]]);
  }
});

test('an installed rival is found by the name that a command gives it', async () => {
  expect(await byShortestNames([REFERENCE, '/opt/x.so'])).toEqual([
    basename(REFERENCE),
    '/opt/x.so',
  ]);
  const ready = await prepare(basename(REFERENCE), undefined, { flags: '-O0' });
  expect(ready).toMatchObject([{ detects: true }]);
});

test('a rival that hangs can be cancelled', async () => {
  const library = rivalThat('hangs');
  await expect(prepare(library, AbortSignal.timeout(100))).rejects.toThrow('timeout');
});

test('what is not a sound SHA-1 library is refused by cause', async () => {
  write(join(folder, 'text.so'), 'not a library');
  write(join(folder, 'empty.c'), 'int nothing;');
  cc('-shared', 'empty.c', '-o', 'empty.so');
  for (const [path, cause] of [
    [rivalThat('wrong'), 'its digest of a message of 56 bytes is wrong'],
    [rivalThat('alarmist'), 'reports an attack'],
    [join(folder, 'empty.so'), 'exports neither SHA1DCInit'],
    [join(folder, 'text.so'), 'cannot time'],
    [join(folder, 'gone.so'), 'no such file'],
    [folder, 'holds no sha1.c'],
    ['/dev/null', 'it is not a file'],
  ]) {
    await expect(prepare(path)).rejects.toThrow(cause);
  }
});

test('without the native core, a rival is refused with that one remedy', () => {
  const env = { ...process.env, SHA1SCOPE_CORE: 'wasm' };
  const { status, stderr } = sha1scope(['tune', '--quick', '--rival', 'libcrypto.so.3'], { env });
  expect(stderr).toMatch(/^sha1scope: timing .* a rival needs .* unset it for the native core\n$/);
  expect(status).toBe(1);
});
