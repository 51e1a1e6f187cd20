/** host.ts for a page. The examples are in the bundle, and a path is the key of a file that it was given. */
import { createSHA256 } from 'hash-wasm';
import { decode } from '../../native/bytes.ts';
import { UserError } from '../errors.ts';
import { type Content, type ExampleFile, inMemory, type Work } from './content.ts';

/** Each example's bytes, in base64. scripts/build/lesson.mjs defines it. */
declare const EXAMPLE_BYTES: Readonly<Record<ExampleFile, string>>;

const PIECE_BYTES = 1 << 20;

export const startSha256 = createSHA256;

export const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, at) => byte === b[at]);

export async function* inPieces<Piece>(
  readNext: (buffer: Uint8Array) => Promise<Piece | undefined>,
): AsyncGenerator<Piece> {
  const buffer = new Uint8Array(PIECE_BYTES);
  for (let piece; (piece = await readNext(buffer)) !== undefined;) yield piece;
}

const given: File[] = [];

/** Keeps a file that the page was given, and returns the path by which the lab can open it. */
export const adopt = (file: File): string => String(given.push(file) - 1);

export function withFile<Result>(path: string, work: Work<Result>): Promise<Result> {
  const file = given[Number(path)]!;
  const { name, size } = file;
  const fill: Content['fill'] = async (buffer, position) => {
    // The browser itself refuses a file that has changed since it was given.
    const part = await file
      .slice(position, position + buffer.length)
      .arrayBuffer()
      .catch(() => {
        throw new UserError(`cannot read ${name}: it has changed, or is not a file; open it again`);
      });
    buffer.set(new Uint8Array(part));
  };
  return work({ name, size, stamp: '', fill });
}

const examples: Partial<Record<ExampleFile, Content>> = {};

export function withExample<Result>(name: ExampleFile, work: Work<Result>): Promise<Result> {
  return work((examples[name] ??= inMemory(name, decode(EXAMPLE_BYTES[name], 'base64'))));
}
