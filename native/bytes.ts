/** All that hashing needs of `Buffer`, which a browser lacks: see bytes.browser.ts. */

/** Allocates a buffer without clearing it. */
export const allocate = (length: number): Buffer => Buffer.allocUnsafe(length);

/** Makes a Buffer on existing memory in a third of the time that `Buffer.from` takes. */
const BufferView = Reflect.get(Buffer, Symbol.species) as new (
  memory: ArrayBufferLike,
  start: number,
  length: number,
) => Buffer;

export const viewOf = (memory: ArrayBufferLike, offset: number, length: number): Buffer =>
  new BufferView(memory, offset, length);

export const copyOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes);

export const isEncoding = (name: string): name is BufferEncoding => Buffer.isEncoding(name);

export const encode = (bytes: Buffer, encoding: BufferEncoding): string => bytes.toString(encoding);

export const decode = (text: string, encoding?: BufferEncoding): Buffer =>
  Buffer.from(text, encoding);

/** Returns how many bytes the text took. There must be room for them. */
export const writeUtf8 = (into: Buffer, offset: number, text: string): number =>
  into.write(text, offset);
