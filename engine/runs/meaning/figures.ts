/** How figures are rounded and written, in the app, in the terminal and in saved files. */

const WHOLE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** Formats a count, as in 849,014. */
export const formatCount = (count: number): string => WHOLE.format(count);

/** Three significant digits, and no whole digit lost: 0.0495, 12.3, 1,532. */
export function formatNumber(value: number): string {
  return (Math.abs(value) >= 100 ? WHOLE : THREE_DIGITS).format(value);
}

/** The same number with no separators, for a table of text or a CSV file. */
export const figure = (value: number): string => formatNumber(value).replaceAll(',', '');

/** Formats 0.047 as 4.7%. */
export function formatPercent(fraction: number, decimals = 1): string {
  return `${(fraction * 100).toFixed(decimals)}%`;
}

/** A change in a share, in percentage points: +2.0, from 0.02. One that rounds to zero has no sign. */
export function formatChange(change: number, decimals = 1): string {
  const size = Math.abs(change * 100).toFixed(decimals);
  return `${Number(size) === 0 ? '' : change < 0 ? '−' : '+'}${size}`;
}

export function formatNanoseconds(time: number): string {
  return `${time < 10 ? time.toFixed(2) : formatNumber(time)}\u00a0ns`;
}

/** Formats a size, as in 64 B, 1 KiB or 14.1 GiB. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${formatNumber(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}
