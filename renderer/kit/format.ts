/** Numbers and names as the app shows them. The language is fixed, like the rest of its text. */
import { formatNumber } from '../../engine/runs/meaning/figures.ts';

export * from '../../engine/runs/meaning/figures.ts';
export { counted } from '../../engine/text.ts';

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

/** 40 ms, 3.2 s, 45 s, 2 min 5 s, 1 h 12 min */
export function formatDuration(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

/** "12 s left". Whole seconds, since an estimate is no finer than that. */
export function formatTimeLeft(seconds: number): string {
  return `${seconds < 10 ? `${Math.max(1, Math.ceil(seconds))} s` : formatDuration(seconds)} left`;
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
