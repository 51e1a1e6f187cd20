import { plainTable } from '../engine/text-table.ts';
import { printable } from './output.ts';

/** Aligned columns, figures to the right, ending in a newline. Cells may hold users' text. */
export function formatTable(header: readonly string[], rows: readonly string[][]): string {
  const shown = (cells: readonly string[]): string[] => cells.map(printable);
  return `${plainTable(shown(header), rows.map(shown)).join('\n')}\n`;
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
