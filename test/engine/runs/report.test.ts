import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitWords, tuneCommand, withoutFolders } from '../../../engine/runs/command.ts';
import { readRun } from '../../../engine/runs/read.ts';
import { REPORT_FORMATS, writeReport } from '../../../engine/runs/report.ts';
import { testWith } from '../../tools.ts';
import { fixture, madeUpRun, point, throughput } from './made-up-run.ts';

const flowing = (report) => report.replaceAll(/\s+/g, ' ');

function fullRun(text = 'mine') {
  const run = madeUpRun({ 'avx512x16+bitslice@65': 3000, 'shani+bitslice@36': 950 });
  run.points[0].stages = { compress: 12, prefix: 6, tail: 0.1, recompress: 2 };
  Object.assign(run.points[0], { stageNoise: 0.2, nextGroup: { costs: 0.11, saves: 0.09 } });
  run.points.push({ ...point('shani+bitslice@34', 951, 0.01), name: text, plan: { groups: [] } });
  return {
    ...run,
    machine: { ...run.machine, cpu: text, cpuModel: 'family 26 model 2', compiler: text },
    rivals: [{ name: text, detects: true, ...throughput(500) }],
    warnings: [text],
  };
}

test('a report says what was measured where, against what, and how to repeat it', () => {
  const report = flowing(writeReport(fullRun(), 'text'));
  for (const words of [
    'Use avx512x16+bitslice@65: 3000 MiB/s',
    'It is 6.00 times as fast as mine (5.99–6.01 times).',
    'mine (shani+bitslice@34) is 32% as fast as avx512x16+bitslice@65 (31–32%).',
    'CPU: mine (family 26 model 2)',
    'shani+bitslice@36 950 949 to 951 95.0%',
    'avx512x16+bitslice@65 12.00 6.00 0.10 2.00',
    'The largest part is the prefix',
    'The prefix holds every condition',
    'sha1scope tune --quick --message-bytes',
  ]) {
    expect(report).toContain(words);
  }
});

test('whatever the names, no line passes 72 columns or holds a control character or a tag', () => {
  const names = fc.string({
    unit: fc.constantFrom('a', 'W', ' ', '<', '|', '*', '\n', '\x1b'),
    minLength: 1,
    maxLength: 120,
    size: 'max',
  });
  fc.assert(
    fc.property(names, fc.constantFrom(...REPORT_FORMATS), (name, format) => {
      const lines = writeReport(fullRun(name), format).split('\n');
      expect(lines.filter((line) => line.length > 72 || /\p{Cc}/u.test(line))).toEqual([]);
      if (format === 'markdown') expect(lines.join('\n')).not.toMatch(/(^|[^\\])</);
    }),
    { seed: 1 },
  );
});

test('a run that was stopped too soon claims nothing, and says why', () => {
  const report = writeReport({ ...fullRun(), cancelled: true, recommended: null }, 'text');
  expect(report).toMatch(/too few samples[^]*stopped early/);
  expect(report).not.toMatch(/Use |times as fast/);
});

test.each(['tune', 'bench'])('a version 1 %s file has a report too', async (kind) => {
  const run = await readRun(fixture(`${kind}-version-1.json`));
  expect(writeReport(run, 'markdown')).toMatch(new RegExp(`^    sha1scope ${kind} --quick`, 'm'));
});

test("a benchmark's report gives its rows, and not the short sweep that chose its kernels", async () => {
  const run = await readRun(fixture('bench-version-1.json'));
  const row = run.rows.find(({ name, size }) => name === 'SHA-256' && size === 16_384);
  expect(flowing(writeReport(run, 'text'))).toContain(` SHA-256 ${Math.round(row.mibPerSec)} `);
});

testWith('sh')('a shell reads the wrapped command as the words that were given', () => {
  const flags = `-O3 -march=native -DWHO="it's" ${'-fno-tree-reassoc '.repeat(6)}`;
  const run = fullRun();
  const options = { effort: 'thorough', rivals: ['/opt/my $lib.so'], compiler: { flags } };
  const report = writeReport({ ...run, command: tuneCommand(options, run.workload) }, 'text');
  const script = `sha1scope() { printf '%s\\0' "$@"; }\n${report.split('To repeat it:')[1]}`;
  const words = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0');
  expect(words.slice(0, 3)).toEqual(['tune', '--rival', 'PATH/TO/my $lib.so']);
  expect(report).toContain('Put your own path where it has capitals');
  expect(splitWords(words.at(-2))).toEqual(splitWords(flags));
});

test("a Makefile's flags are split as a shell splits them", () => {
  const flags = String.raw` -DA="\"a b.h\""  -DB='"b"' -Ic\ d C:\bin\cc`;
  expect(splitWords(flags)).toEqual(['-DA="a b.h"', '-DB="b"', '-Ic d', 'C:\\bin\\cc']);
});

test('a flag keeps its name and loses its folders', () => {
  const words = [
    '-I/home/me/include/',
    '--sysroot=/a/b',
    '-Wl,-rpath,/a/lib',
    'C:\\a\\cc.exe',
    '-O3',
  ];
  expect(words.map(withoutFolders).join(' ')).toBe(
    '-Iinclude --sysroot=b -Wl,-rpath,lib cc.exe -O3',
  );
});
