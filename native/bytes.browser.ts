/** bytes.ts for a browser, with `Uint8Array` for `Buffer`. */

export const allocate = (length: number): Uint8Array => new Uint8Array(length);

export const viewOf = (memory: ArrayBufferLike, offset: number, length: number): Uint8Array =>
  new Uint8Array(memory, offset, length);

export const copyOf = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes);

/** Only digests and chaining values are encoded, so all of this is written for a few bytes. */
interface Codec {
  encode(bytes: Uint8Array): string;
  decode(text: string): Uint8Array;
}

function codeUnits<Units extends Uint8Array | Uint16Array>(text: string, units: Units): Units {
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return units;
}

const latin1: Codec = {
  encode: (bytes) => String.fromCharCode(...bytes),
  decode: (text) => codeUnits(text, new Uint8Array(text.length)),
};
/** `TextEncoder` and `TextDecoder` come from Node if possible, as Jest's jsdom hides them. */
const texts = globalThis.process?.getBuiltinModule?.('node:util') ?? globalThis;
const utf8: Codec = {
  encode: (bytes) => new texts.TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes),
  decode: (text) => new texts.TextEncoder().encode(text),
};
const utf16: Codec = {
  encode: (bytes) => String.fromCharCode(...new Uint16Array(copyOf(bytes).buffer)),
  decode: (text) => new Uint8Array(codeUnits(text, new Uint16Array(text.length)).buffer),
};
const base64: Codec = {
  encode: (bytes) => btoa(latin1.encode(bytes)),
  decode: (text) => latin1.decode(atob(text.replaceAll('-', '+').replaceAll('_', '/'))),
};

const CODECS = new Map<string, Codec>(
  Object.entries({
    hex: {
      encode: (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''),
      // As in Node, it ends at the first pair that is not hex.
      decode: (text) =>
        Uint8Array.from(text.match(/[\da-f]{2}/giy) ?? [], (pair) => Number.parseInt(pair, 16)),
    },
    base64,
    base64url: {
      ...base64,
      encode: (bytes) =>
        base64.encode(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
    },
    ascii: { ...latin1, encode: (bytes) => latin1.encode(bytes.map((byte) => byte & 127)) },
    latin1,
    binary: latin1,
    utf8,
    'utf-8': utf8,
    utf16le: utf16,
    'utf-16le': utf16,
    ucs2: utf16,
    'ucs-2': utf16,
  } satisfies Record<BufferEncoding, Codec>),
);

export const isEncoding = (name: unknown): boolean =>
  typeof name === 'string' && CODECS.has(name.toLowerCase());

export const encode = (bytes: Uint8Array, encoding: string): string =>
  CODECS.get(encoding.toLowerCase())!.encode(bytes);

export const decode = (text: string, encoding = 'utf8'): Uint8Array =>
  CODECS.get(encoding.toLowerCase())!.decode(text);

export const writeUtf8 = (into: Uint8Array, offset: number, text: string): number =>
  new texts.TextEncoder().encodeInto(text, into.subarray(offset)).written;
