import { printable } from './output.ts';

/** A figure, with its sign, range or unit, or the dash that stands for a missing one. */
const FIGURE = /^([-+]?[\d.,]+( to [\d.,]+)?%?|-|)$/;

/** Aligned columns, figures to the right, ending in a newline. Cells may hold users' text. */
export function formatTable(header: readonly string[], rows: readonly string[][]): string {
  const lines = [header, ...rows].map((cells) => cells.map(printable));
  const columns = header.map((_, column) => ({
    width: lines.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
    figures: rows.every((cells) => FIGURE.test(cells[column] ?? '')),
  }));
  const pad = (cell: string, column: number): string => {
    const { width, figures } = columns[column]!;
    return figures ? cell.padStart(width) : cell.padEnd(width);
  };
  return lines.map((cells) => `${cells.map(pad).join('  ').trimEnd()}\n`).join('');
}

export function percent(fraction: number, digits = 1): string {
  return `${(fraction * 100).toFixed(digits)}%`;
}

/** Rising numbers, with even steps folded: "0-3, 8, 10-30 by 5". */
export function formatBudgets(budgets: readonly number[]): string {
  const parts: string[] = [];
  for (let first = 0; first < budgets.length; first++) {
    const from = budgets[first]!;
    const step = (budgets[first + 1] ?? Number.NaN) - from;
    let last = first;
    while (budgets[last + 1] === budgets[last]! + step) last++;
    if (last - first < (step === 1 ? 2 : 4)) {
      parts.push(String(from));
    } else {
      parts.push(`${from}-${budgets[last]}${step === 1 ? '' : ` by ${step}`}`);
      first = last;
    }
  }
  return parts.join(', ');
}
