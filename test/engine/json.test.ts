import { expect, test } from 'vitest';
import { parseJson } from '../../engine/json.ts';

const lines = JSON.stringify(
  { isa: 'sse2', groups: [[null, { a: [35, 1], dvs: ['at position 1'] }], [true]] },
  null,
  2,
).split('\n');
const parsing = (all) => () =>
  parseJson(Buffer.from(all.join('\r\n')), (cause) => new Error(cause));

test.each(['x', 'nul ', "'a'", '// note', '<<<<<<<', '\u00a0', '“a”'])(
  'the line that starts with %j is named',
  (fault) => {
    for (const [at, line] of lines.entries()) {
      expect(parsing(lines.with(at, fault + line))).toThrow(`(line ${at + 1})`);
    }
  },
);

test('a fault is not blamed on an earlier number, escape or word', () => {
  const values = ['-1.5e+10', '"\\u00e9\\n\\""', 'false', 'null', '{"a": []}'];
  for (let spaces = 0; spaces < 64; spaces++) {
    const all = ['[', ...values.map((value) => `${value},`), `${' '.repeat(spaces)}]`];
    expect(parsing(all)).toThrow(`(line ${all.length})`);
  }
});

test('a file that is cut short names its last line', () => {
  for (let kept = 1; kept < lines.length; kept++) {
    expect(parsing([...lines.slice(0, kept), ''])).toThrow(`(line ${kept})`);
  }
});
