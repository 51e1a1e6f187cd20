/** Tables in fixed-width text, plain or Markdown. */

/** A figure, with its sign, range or unit, or the dash that stands for a missing one. */
const FIGURE = /^([-+]?[\d.,]+( to [\d.,]+)?%?|-|)$/;

/** The header and then each row, with every cell padded to its column: figures to the right. */
function alignColumns(
  header: readonly string[],
  rows: readonly string[][],
): { lines: string[][]; figures: boolean[] } {
  const all = [header, ...rows];
  const figures = header.map((_, column) =>
    rows.every((cells) => FIGURE.test(cells[column] ?? '')),
  );
  const widths = header.map((_, column) =>
    all.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    figures[column] ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!);
  return { lines: all.map((cells) => header.map((_, at) => pad(cells[at] ?? '', at))), figures };
}

export function plainTable(header: readonly string[], rows: readonly string[][]): string[] {
  return alignColumns(header, rows).lines.map((cells) => cells.join('  ').trimEnd());
}

/** Escapes text for Markdown, which renders HTML. An imported run's text is untrusted. */
export function markdownText(text: string): string {
  return text.replaceAll(/[\\`*_[\]<>|&#]/g, '\\$&').replaceAll(/[\s\p{Cc}]+/gu, ' ');
}

/** The cells must have been through `markdownText`. */
export function markdownTable(header: readonly string[], rows: readonly string[][]): string[] {
  const { lines, figures } = alignColumns(header, rows);
  const rule = lines[0]!.map((cell, at) => (figures[at] ? ':' : '-').padStart(cell.length, '-'));
  return lines.toSpliced(1, 0, rule).map((cells) => `| ${cells.join(' | ')} |`);
}
