/** The installed GNU sha1sum is the right answer for stdout and the exit code. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openssl, seededBytes } from '../engine/known-answers.ts';
import { CLI, scratch, testWith } from '../tools.ts';

const test = testWith('GNU sha1sum', 'bash');
const folder = scratch();
const DATA = 'line\r\n\0\xff';
const GOOD = openssl(DATA);
const BAD = openssl('');

/** Names and lists are Latin-1 strings here, one character a byte. */
function write(name, data) {
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, 'latin1')]), data);
}

const ODD_NAMES = ['b\\s', 'l\nf', 'c\rr', 'a\\\n\r', ' s', '*s', 'p) = (q', 'caf\xc3\xa9'];
if (process.platform === 'linux') ODD_NAMES.push('caf\xe9', 'caf\xe8');
mkdirSync(join(folder, 'odd'));
for (const name of ODD_NAMES) write(`odd/${name}`, name);
for (const name of ['a', 'b', ' a', '-b']) write(name, DATA);
write('empty', '');
write('long', seededBytes(300_000));
write('large', seededBytes((24 << 20) + 17));

function expectAgreement(script) {
  const run = (program) => {
    const command = `sum() { ${program} "$@"; }; ${script}`;
    const env = { ...process.env, NODE: process.execPath, CLI };
    const options = { cwd: folder, env, encoding: 'latin1', input: '' };
    const { stdout, status } = spawnSync('bash', ['-c', command], options);
    return { stdout, status };
  };
  expect(run('"$NODE" "$CLI" hash')).toEqual(run('sha1sum'));
}

for (const script of [
  'sum a empty large odd/* /dev/null',
  'sum -t a -b odd/*',
  'sum -b -t a',
  'sum -t --tag odd/*',
  'sum -z odd/*',
  'sum --tag --zero odd/*',
  'sum < large',
  'cat large | sum a - - <(cat a)',
  '(cat a; sleep 0.4; cat large) | sum - -',
  'rm -f late; (sleep 0.3; cp a late) | sum b - late',
  'rm -f late; sum $(yes b | head -99) <(sleep 0.3; cp a late) $(yes late | head -99)',
  'ulimit -n 28; sum $(yes long | head -20)',
  'sum -- -b',
  'sum a odd absent "" b',
  'sum --tag -t a',
  'sum --quiet a',
  'sha1sum odd/* | sum -c',
  'sha1sum --tag odd/* | sum --check -',
  'sha1sum a | sum -c -b',
  'sha1sum a | sum -c -z',
  'sha1sum - < a | sum -c',
  'sum -c <(sha1sum - < a) < b',
  'sum -c absent odd empty <(sha1sum a)',
]) {
  test(`hash agrees with sha1sum on: ${script}`, () => expectAgreement(script));
}

const MIXED = `${GOOD}  a\n${BAD}  b\n${GOOD}  absent\n${GOOD}  odd\nnot a line\n`;
const MALFORMED = [
  ' # not a comment',
  ' ',
  GOOD,
  `${GOOD} `,
  `${GOOD}0  a`,
  `${GOOD.slice(1)}g  a`,
  `\\${GOOD}  a\\q`,
  `\\${GOOD}  a\\`,
  `SHA1  (a) = ${GOOD}`,
  `SHA1 (a) = ${GOOD} `,
  `sha1 (a) = ${GOOD}`,
];

for (const [what, list, ...flagSets] of [
  ['CRLF and upper-case hex', `${GOOD}  a\r\n${GOOD.toUpperCase()} *b\r\n`, '--strict'],
  ['leading blanks and no final newline', ` \t${GOOD}  a\n \\${GOOD}  b`, '--strict'],
  ['one space or a tab', `${GOOD} a\n${GOOD}\tb\n${GOOD}  a\n`, '--strict'],
  ['one space after two', `${GOOD}  a\n${BAD} b\n`, ''],
  ['tagged lines', `SHA1 (a) = ${GOOD}\nSHA1(b)= ${GOOD}\nSHA1 (a)\t=${GOOD}\n`, '--strict'],
  ['blank and # lines', `# made today\n\n\r\n${GOOD}  a\n`, '--strict'],
  ['only comments', '# nothing\n', ''],
  ['malformed lines', [`${GOOD}  b`, ...MALFORMED].join('\n'), '-w', '--strict'],
  ['a name that is only a mark', `${GOOD} *\nSHA1 () = ${GOOD}\n`, ''],
  ['every outcome', MIXED, '', '--quiet', '--status', '--status -w', '--ignore-missing'],
  ['a missing file', `${GOOD}  a\n${GOOD}  absent\n`, '--status', '--ignore-missing'],
  ['only missing files', `${GOOD}  absent\n`, '--ignore-missing'],
]) {
  for (const flags of flagSets) {
    test(`hash -c ${flags} agrees with sha1sum on ${what}`, () => {
      write('list', Buffer.from(list, 'latin1'));
      expectAgreement(`sum -c ${flags} list`);
    });
  }
}
