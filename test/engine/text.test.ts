import { expect, test } from 'vitest';
import { decodeText } from '../../engine/text.ts';

const TEXT = '{ "name": "café 𝄞" }\r\n';

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-16LE', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(text, 'utf16le').swap16()],
])('%s reads the same with and without a byte-order mark', (_, encode) => {
  expect(decodeText(encode(TEXT))).toBe(TEXT);
  expect(decodeText(encode(`\ufeff${TEXT}`))).toBe(TEXT);
  expect(decodeText(encode(''))).toBe('');
});
