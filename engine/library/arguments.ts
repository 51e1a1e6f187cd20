/** Checks what a caller passes, and throws the kinds and codes of error that node:crypto does. */
import { type Data, DIGEST_BYTES } from '../../native/binding.ts';
import { decode, isEncoding } from '../../native/bytes.ts';
import { isAnyArrayBuffer, shown } from './runtime.ts';

/** A string is read as UTF-8 unless an encoding is given. */
export type HashInput = string | ArrayBufferView | ArrayBufferLike;

export function coded(error: Error, code: string): Error {
  return Object.assign(error, { code });
}

export function wrongType(name: string, expected: string, actual: unknown): Error {
  const message = `${name} must be ${expected}; received ${shown(actual)}`;
  return coded(new TypeError(message), 'ERR_INVALID_ARG_TYPE');
}

const wrongValue = (message: string): Error =>
  coded(new TypeError(message), 'ERR_INVALID_ARG_VALUE');

/** Whether a value can be options. Bytes, a Promise or a Blob cannot, so a call never mistakes its data for options. */
export const isOptions = (value: unknown): value is object =>
  typeof value === 'object' && Object.prototype.toString.call(value) === '[object Object]';

export function checkOptional(name: string, value: unknown, type: 'boolean' | 'string'): void {
  if (value !== undefined && typeof value !== type) throw wrongType(name, `a ${type}`, value);
}

export function checkOutputLength(length: unknown): void {
  if (length === undefined || length === DIGEST_BYTES) return;
  if (typeof length !== 'number') throw wrongType('options.outputLength', 'a number', length);
  const message = `options.outputLength must be ${DIGEST_BYTES} for SHA-1; received ${length}`;
  throw length === length >>> 0
    ? coded(new Error(message), 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH')
    : coded(new RangeError(message), 'ERR_OUT_OF_RANGE');
}

/** Undefined for "buffer". Node's `hash` refuses an unknown encoding, though its `digest` does not. */
export function outputEncoding(name: unknown): BufferEncoding | undefined {
  if (typeof name !== 'string') throw wrongType('outputEncoding', 'a string', name);
  if (isEncoding(name)) return name;
  if (name === '') return 'utf8';
  if (name.toLowerCase() === 'buffer') return undefined;
  throw wrongValue(`outputEncoding ${shown(name)} is unknown`);
}

/** As in Node, an unknown encoding means UTF-8. */
function bytesOfText(text: string, encoding: string | undefined): Buffer {
  if (encoding === undefined || !isEncoding(encoding)) return decode(text);
  if (text.length % 2 === 1 && encoding.toLowerCase() === 'hex') {
    throw wrongValue(`hex data must have an even number of digits; received ${text.length}`);
  }
  return decode(text, encoding);
}

export function toBytes(data: unknown, encoding?: string): Uint8Array {
  if (ArrayBuffer.isView(data) && data instanceof Uint8Array && data.length > 0) return data;
  if (typeof data === 'string') return bytesOfText(data, encoding);
  try {
    if (ArrayBuffer.isView(data))
      return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    if (isAnyArrayBuffer(data)) return new Uint8Array(data);
  } catch (cause) {
    // Detached memory looks empty, and hashing it as such would give a plausible wrong digest.
    throw coded(new TypeError('data is in a detached ArrayBuffer', { cause }), 'ERR_INVALID_STATE');
  }
  throw wrongType('data', 'a string, Buffer, TypedArray, DataView or ArrayBuffer', data);
}

/** The core reads UTF-8 from a string itself, which saves a copy. */
export const toData = (data: unknown, encoding = 'utf8'): Data =>
  typeof data === 'string' && encoding === 'utf8' ? data : toBytes(data, encoding);

/** Like `toData`, but refuses a bare ArrayBuffer, as node:crypto does. */
export function toDataAsNode(data: unknown, encoding?: string): Data {
  if (typeof data === 'string' || ArrayBuffer.isView(data)) return toData(data, encoding);
  throw wrongType('data', 'a string, Buffer, TypedArray or DataView', data);
}
