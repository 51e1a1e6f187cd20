/** A chain is a text file with the checksums of its layers, oldest first, which are files beside it. */
import type { ObjectFormat } from '../../../native/git.ts';
import { check, ID_BYTES } from '../bytes.ts';
import { readText } from '../files.ts';

/** Empty where there is no chain. */
export function layersOf(chain: string, format: ObjectFormat): string[] {
  const lines = (readText(chain) ?? '').split('\n');
  const isChecksum = (line: string): boolean =>
    line.length === 2 * ID_BYTES[format] && /^[\da-f]+$/.test(line);
  check(lines.pop() === '' && lines.every(isChecksum), 'a line of its list holds no checksum');
  return lines;
}
