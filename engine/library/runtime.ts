/** All that the library needs of Node beside `Buffer`: see runtime.browser.ts. */
import type * as NodeCrypto from 'node:crypto';
import { inspect, types } from 'node:util';

export { Transform } from 'node:stream';

/** A value, briefly, for an error's message. */
export const shown = (value: unknown): string =>
  inspect(value, { depth: -1, maxStringLength: 30, maxArrayLength: 0 });

export const { isAnyArrayBuffer } = types;

/** For any algorithm but SHA-1. A program that uses none does not pay for loading it. */
export const nodeCrypto = (_algorithm: string): typeof NodeCrypto =>
  process.getBuiltinModule('node:crypto');

/** Which objects `hash` takes for its third argument depends on Node's version, so Node is asked. */
export const checkOutputAsNode = (output: object): void =>
  void nodeCrypto('sha1').hash('sha1', '', output as never);
