/**
 * Reads untrusted JSON files within limits. A few megabytes of brackets take a gigabyte once parsed, and a list
 * of a million wrong items as much again in validation errors, so both are refused early.
 */
import { z } from 'zod';
import { describeError, type UserError } from './errors.ts';
import { readFile, stat } from './file-system.ts';
import { decodeText } from './text.ts';

/** The limits on a JSON file, which are several times what the largest run needs, even in UTF-16. */
const MOST = { mib: 32, depth: 32, values: 2_000_000, parts: 400_000 };

/** Makes the error for a file that cannot be used. Without a remedy, the caller has a general one. */
export type Refusal = (cause: string, remedy?: string) => UserError;

/** `z.array`, which looks at the length first, and gives up at the first wrong item. */
export function listOf<Item extends z.ZodType>(item: Item, max: number, min = 0) {
  const whole = z.custom<unknown[]>(
    (list) => Array.isArray(list) && list.length >= min && list.length <= max,
    `expected a list of ${min} to ${max} items`,
  );
  return whole.transform((list, context): z.output<Item>[] => {
    const items: z.output<Item>[] = [];
    for (const given of list) {
      const parsed = item.safeParse(given);
      if (!parsed.success) {
        const { path, message } = parsed.error.issues[0]!;
        context.addIssue({ code: 'custom', path: [items.length, ...path], message });
        return z.NEVER;
      }
      items.push(parsed.data);
    }
    return items;
  });
}

/** Why this text would cost too much to parse, if it would. Parts are lists, objects and keys. */
function excessOf(text: string): string | undefined {
  let depth = 0;
  let values = 0;
  let parts = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += Number(character === '\\');
    else if (character === ']' || character === '}') depth--;
    else if (character === ',' && ++values > MOST.values) return 'it holds too many values';
    else if (character === '[' || character === '{' || character === ':') {
      if (character !== ':' && ++depth > MOST.depth) return 'it is nested too deeply';
      if (++parts > MOST.parts) return 'it holds too many values';
    }
  }
  return undefined;
}

/** The position of the syntax error, or the text's length if it is valid so far. Undefined if the error gives no position. */
function positionOfFault(text: string): number | undefined {
  try {
    JSON.parse(text);
    return text.length;
  } catch (error) {
    const message = describeError(error);
    const position = /JSON at position (\d+)[^"]*$/.exec(message)?.[1];
    if (position) return Number(position);
    return message.startsWith('Unexpected end') ? text.length : undefined;
  }
}

/** The line of the syntax error. Only if JSON.parse states no position does this bisect for the longest valid start. */
function lineOfFault(text: string): number {
  const stated = positionOfFault(text);
  let valid = stated ?? 0;
  for (let invalid = stated ?? text.length; invalid - valid > 1;) {
    const middle = (valid + invalid) >> 1;
    if (positionOfFault(text.slice(0, middle)) === middle) valid = middle;
    else invalid = middle;
  }
  let line = 1;
  for (let at = 0; at < valid; at++) if (text[at] === '\n') line++;
  return line;
}

export function parseJson(bytes: Uint8Array, refuse: Refusal): unknown {
  const text = decodeText(bytes);
  const problem = text.trim() === '' ? 'it is empty' : excessOf(text);
  if (problem) throw refuse(problem);
  try {
    return JSON.parse(text);
  } catch {
    throw refuse(`it is not JSON, or is cut short (line ${lineOfFault(text.trimEnd())})`);
  }
}

/** The bytes of a file that is small enough to parse. */
export async function readSmallFile(path: string, refuse: Refusal): Promise<Uint8Array> {
  const unreadable = (error: unknown): never => {
    throw refuse(describeError(error), 'check its path and permissions');
  };
  const stats = await stat(path).catch(unreadable);
  if (stats.isDirectory()) throw refuse('it is a folder', 'name the files in it');
  if (!stats.isFile()) throw refuse('it is a device, pipe or socket', 'save it to a file');
  if (stats.size > MOST.mib << 20) throw refuse(`it is over ${MOST.mib} MiB`);
  return readFile(path).catch(unreadable);
}
