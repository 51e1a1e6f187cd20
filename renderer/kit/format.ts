/** Numbers and names as the app shows them. The language is fixed, like the rest of its text. */

const WHOLE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** 849,014 */
export function formatCount(count: number): string {
  return WHOLE.format(count);
}

/** Three significant digits, and no whole digit lost: 0.0495, 12.3, 1,532. */
export function formatNumber(value: number): string {
  return (Math.abs(value) >= 100 ? WHOLE : THREE_DIGITS).format(value);
}

/** 1,532 MiB/s */
export function formatSpeed(mibPerSec: number): string {
  return `${formatNumber(mibPerSec)} MiB/s`;
}

/** 4.7%, from 0.047 */
export function formatPercent(fraction: number, decimals = 1): string {
  return `${(fraction * 100).toFixed(decimals)}%`;
}

/** For a CSV file: the number that `formatNumber` shows. */
export function shownNumber(value: number | undefined): number | undefined {
  return value === undefined ? value : Number(formatNumber(value).replaceAll(',', ''));
}

/** For a CSV file: the fraction that `formatPercent` shows. */
export function shownShare(fraction: number | undefined, decimals = 1): number | undefined {
  if (fraction === undefined) return undefined;
  return Number((parseFloat(formatPercent(fraction, decimals)) / 100).toFixed(decimals + 2));
}

/** 1,552–1,574 */
export function formatRange(range: readonly number[]): string {
  return range.map(formatNumber).join('–');
}

/** 64 B, 1 KiB, 14.1 GiB */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${formatNumber(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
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

/** "1 object", "2,048 objects" */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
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
