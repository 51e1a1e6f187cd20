/**
 * Under `serve` the engine reads a copy of a dropped file. Its folder means nothing to the user, and
 * is gone when the server stops, so nothing that is shown or saved may name it.
 */
import { COPY_FOLDER_PREFIX } from '../../engine/api/drop.ts';

const COPY = new RegExp(String.raw`[/\\]${COPY_FOLDER_PREFIX}\w{6}[/\\]`);
const folders = new Set<string>();

/** Whether a path names the copy of a dropped file, even one that an earlier server made. */
export const isCopy = (path: string): boolean => COPY.test(path);

export function noteCopy(path: string, name: string): void {
  const folder = path.slice(0, -name.length);
  // The folder is also noted with forward slashes, which the commands in remedies use on every system.
  folders.add(folder).add(folder.replaceAll('\\', '/'));
}

/** The same JSON, with the dropped file's own name wherever a text has the path of its copy. */
export function asDropped<Value>(value: Value): Value {
  if (folders.size === 0 || value === undefined) return value;
  const rename = (_: string, part: unknown): unknown =>
    typeof part === 'string'
      ? [...folders].reduce((text, folder) => text.replaceAll(folder, ''), part)
      : part;
  return JSON.parse(JSON.stringify(value, rename)) as Value;
}
