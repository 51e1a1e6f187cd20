/** One of git's progress lines, such as "Receiving objects:  45% (9/20), 1.20 MiB | 3.00 MiB/s". */
import type { Reading } from '../../native/receiver.ts';
import { say } from './launcher.ts';

const REDRAW_MILLISECONDS = 100;

function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  const amount = (bytes / 1024 ** power).toFixed(power === 0 ? 0 : 2);
  return `${amount} ${['bytes', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** Shows the line while `work` runs, if it has a title, and ends it with the words that `ending` gives. */
export async function metered<Result>(
  title: string | undefined,
  read: () => Reading,
  work: Promise<Result>,
  ending: (result: Result) => string = () => 'done',
): Promise<Result> {
  if (title === undefined) return work;
  const started = performance.now();
  let shown = '';
  const draw = (words: string, end: string): void => {
    const [done, total, bytes] = read();
    if (total === 0) return;
    const percent = String(Math.floor((100 * done) / total)).padStart(3);
    const seconds = (performance.now() - started) / 1000;
    const speed = bytes === undefined ? '' : `, ${size(bytes)} | ${size(bytes / seconds)}/s`;
    const line = `${title}: ${percent}% (${done}/${total})${speed}${words}`;
    if (line !== shown) say(line.padEnd(shown.length) + end);
    shown = line;
  };
  const timer = setInterval(draw, REDRAW_MILLISECONDS, '', '\r');
  try {
    const result = await work;
    draw(`, ${ending(result)}.`, '\n');
    return result;
  } catch (error) {
    // The progress line is erased, so that the next message starts on an empty line.
    if (shown) say(`${' '.repeat(shown.length)}\r`);
    throw error;
  } finally {
    clearInterval(timer);
  }
}
