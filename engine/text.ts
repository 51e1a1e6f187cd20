/** Text files as editors and shells really save them, and counts and times in words. */

/**
 * The encoding of a file that starts with these bytes. UTF-16 without a byte-order mark is known
 * by the zero half of its first two characters, which are ASCII in every format read here.
 */
export function detectEncoding([a, b, c, d]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return 'utf-8';
}

/** Decodes UTF-8 or UTF-16 of either byte order, and drops a byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(detectEncoding(bytes)).decode(bytes);
}

/** Formats 1,234,567 by hand, because the first `toLocaleString` takes as long as Node's start to load its data. */
export const withCommas = (whole: number): string => `${whole}`.replaceAll(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${withCommas(count)} ${count === 1 ? one : many}`;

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
