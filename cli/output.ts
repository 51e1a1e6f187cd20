/** Makes text from outside, such as a file name, safe to show on one line of a terminal. */
export function printable(text: string): string {
  // Control characters, and the surrogates that stand for bytes which are not UTF-8.
  return text.replaceAll(/[\p{Cc}\udc80-\udcff]/gu, (character) => {
    const byte = character.charCodeAt(0) & 0xff;
    return character === '\n' ? ' ' : `\\x${byte.toString(16).padStart(2, '0')}`;
  });
}

export function printError(message: string): void {
  process.stderr.write(`sha1scope: ${printable(message)}\n`);
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}
