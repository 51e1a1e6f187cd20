/** All that the library needs of Node beside `Buffer`: see runtime.browser.ts. */
import type * as NodeCrypto from 'node:crypto';
import { Transform, type TransformOptions } from 'node:stream';
import { inspect, types } from 'node:util';

/**
 * A `Transform` that is set up only once it is used as a stream, or given options. Most hashes never
 * are, and setting one up takes longer than hashing a short message.
 */
export const LazyTransform = function (this: Transform, options?: TransformOptions) {
  if (options !== undefined) Transform.call(this, options);
} as unknown as typeof Transform;
Object.setPrototypeOf(LazyTransform, Transform);
Object.setPrototypeOf(LazyTransform.prototype, Transform.prototype);

// Every method of a stream starts by reading one of these.
for (const name of ['_readableState', '_writableState']) {
  Object.defineProperty(LazyTransform.prototype, name, {
    get(this: Transform): unknown {
      Transform.call(this);
      return Reflect.get(this, name);
    },
    set(this: Transform, value: unknown) {
      Object.defineProperty(this, name, { value, writable: true, configurable: true });
    },
  });
}

/** A value, briefly, for an error's message. */
export const shown = (value: unknown): string =>
  inspect(value, { depth: -1, maxStringLength: 30, maxArrayLength: 0 });

export const { isAnyArrayBuffer } = types;

/** For any algorithm but SHA-1. A program that uses none does not pay for loading it. */
export const nodeCrypto = (_algorithm: string): typeof NodeCrypto =>
  process.getBuiltinModule('node:crypto');

/** Has node:crypto validate `hash`'s third argument, since which objects it accepts depends on Node's version. */
export const checkOutputAsNode = (output: object): void =>
  void nodeCrypto('sha1').hash('sha1', '', output as never);
