/** Small pieces of text that the emitters share. */

export const GENERATED_NOTE = 'Emitted by the sha1scope solver (solver/emit). Do not edit.';

export function hex(word: number | string): string {
  return Number(word) === 0 ? '0' : `0x${hexDigits(Number(word))}`;
}

export function hexDigits(word: number): string {
  return (word >>> 0).toString(16).padStart(8, '0');
}

export function indent(line: string): string {
  return line === '' ? line : `  ${line}`;
}
