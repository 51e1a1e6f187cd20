import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRun, readRun } from '../../../engine/runs/read.ts';
import { scratch, sha1scope, testWith } from '../../tools.ts';
import { fixture } from './made-up-run.ts';

const text = readFileSync(fixture('tune-version-1.json'), 'utf8');
const parse = (content) => parseRun(Buffer.from(content), 'a.json');

const anHourEast = (time) => new Date(Date.parse(time) + 3_600_000).toJSON().replace('Z', '+01:00');

function edited(edit) {
  const run = JSON.parse(text);
  edit(run);
  return JSON.stringify(run);
}

test.each(['tune', 'bench'])('a version 1 %s file reads with nothing lost', async (kind) => {
  const path = fixture(`${kind}-version-1.json`);
  const stored = JSON.parse(readFileSync(path, 'utf8'));
  expect(await readRun(path)).toEqual({
    ...stored,
    kind,
    command: expect.stringMatching(`^sha1scope ${kind} --quick`),
    warnings: stored.warnings.map((each) => each.replace('This machine is', 'The machine was')),
  });
});

test.each([
  ['a BOM', `\ufeff${text}`],
  ['CRLF', text.replaceAll('\n', '\r\n')],
  ['UTF-16LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['UTF-16 and no BOM', Buffer.from(text, 'utf16le')],
  ['its time in another zone', edited((run) => (run.createdAt = anHourEast(run.createdAt)))],
  ['a field from a later release', edited((run) => (run.governor = 'performance'))],
])('a run saved with %s reads the same', (_, content) => {
  expect(parse(content)).toEqual(parse(text));
});

test.each([
  ['', /a\.json.*empty/],
  [text.slice(0, -20), /a\.json.*cut short/],
  [text.replace('"tune",', '"tune",,'), /not JSON.*line 4/],
  [edited((run) => (run.createdAt = 'yesterday')), /damaged at createdAt/],
  ['{"name": "a package"}', /a\.json.*lacks the format/],
  ['{"format": "sha1scope-run", "version": 2}', /a\.json.*2, is newer.*upgrade sha1scope/],
  [edited((run) => (run.points[1].mibPerSec = -1)), /damaged at points\[1\]\.mibPerSec/],
  [edited((run) => (run.points[0].kernel = '<b>')), /damaged at points\[0\]\.kernel/],
  [edited((run) => (run.points[0].budget += 1)), /damaged at points\[0\]/],
])('unusable file %# is refused with its name and the cause', (content, message) => {
  expect(() => parse(content)).toThrow(message);
});

test('a run cut down to some of its points recommends one of those', () => {
  const portable = (point) => point.kernel.startsWith('portable');
  const run = parse(edited((whole) => (whole.points = whole.points.filter(portable))));
  // The other is 39% slower.
  expect(run.recommended).toEqual({ kernel: 'portable+sse2@20', plateau: ['portable+sse2@20'] });
});

test('intervals and advice that an older release drew from four samples are taken back', () => {
  const cutShort = ({ plain, points }) => [plain, ...points].forEach((at) => at.samples.splice(4));
  const { recommended, plain, points } = parse(edited(cutShort));
  expect(recommended).toBeNull();
  expect([plain, ...points].filter(({ interval }) => interval)).toEqual([]);
});

const many = (item, count) => `[${`${item},`.repeat(count)}${item}]`;
const replacing = (field, list) => () => edited((run) => (run[field] = '?')).replace('"?"', list());

test.each([
  [
    '3 MB of wrong warnings',
    replacing('warnings', () => many(0, 1_500_000)),
    'damaged at warnings',
  ],
  [
    'wrong samples in every point',
    replacing('points', () =>
      many(JSON.stringify({ ...JSON.parse(text).points[0], samples: Array(900).fill(0) }), 1999),
    ),
    'damaged at points',
  ],
  ['32 MB of brackets', () => '['.repeat(32e6), 'nested too deeply'],
  ['30 MB of objects', () => many('{}', 1e7), 'too many values'],
  ['30 MB of numbers', () => many(0.5, 7.5e6), 'too many values'],
  ['16 MB of line breaks', () => `{${'\n'.repeat(16e6)}x`, 'line 16000001'],
])('%s are refused in one line, within a small heap', (_, content, cause) => {
  const path = join(scratch(), 'hostile.json');
  writeFileSync(path, content());
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' };
  const { status, stderr } = sha1scope(['compare', path], { env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`^sha1scope: .*${cause}.*\n$`)]);
});

test('brackets and quotes inside a name are only text', () => {
  const name = `\\"${'['.repeat(100)}\\`;
  expect(parse(edited((run) => (run.name = name))).name).toBe(name);
});

testWith('mkfifo')('a pipe, a device, a folder and a huge file are refused unread', async () => {
  const [pipe, huge] = [join(scratch(), 'pipe'), join(scratch(), 'huge')];
  execFileSync('mkfifo', [pipe]);
  writeFileSync(huge, '');
  truncateSync(huge, 5 * 2 ** 30);
  await expect(readRun(pipe)).rejects.toThrow('device, pipe or socket');
  await expect(readRun('/dev/zero')).rejects.toThrow('device, pipe or socket');
  await expect(readRun(scratch())).rejects.toThrow('it is a folder');
  await expect(readRun(huge)).rejects.toThrow('over 32 MiB');
});
