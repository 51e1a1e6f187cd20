/** Numbers and names as the app shows them. The language is fixed, like the rest of its text. */
import { formatNumber } from '../../engine/runs/meaning/figures.ts';

export * from '../../engine/runs/meaning/figures.ts';
export { counted, formatDuration, formatTimeLeft } from '../../engine/text.ts';

const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** 1,532 MiB/s */
export function formatSpeed(mibPerSec: number): string {
  return `${formatNumber(mibPerSec)} MiB/s`;
}

/** For a CSV file: a value rounded as `format` shows it, with no unit. A percentage stays a fraction. */
export function asShown(
  value: number | undefined,
  format: (value: number) => string = formatNumber,
) {
  return value && parseFloat(format(value).replaceAll(',', '').replace('%', 'e-2'));
}

/** 1,552–1,574 */
export function formatRange(range: readonly number[]): string {
  return range.map(formatNumber).join('–');
}

/** 3 Mar 2026, 14:05, in local time. */
export function formatDate(iso: string): string {
  return DATE.format(new Date(iso));
}

/** Any text as part of a file's name that every system takes: AMD-EPYC, from "AMD EPYC". */
export function fileNameOf(text: string): string {
  const words = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['unnamed'];
  return Array.from(words.join('-')).slice(0, 50).join('');
}

/** The last part of a POSIX or Windows path. */
export function baseName(path: string): string {
  return path.split(path.startsWith('/') ? '/' : /[/\\]/).findLast(Boolean) ?? path;
}

/** Orders names as people do, with app2 before app10. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;
