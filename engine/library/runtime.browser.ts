/** runtime.ts for a browser, where a hash is no stream and SHA-1 is the only algorithm. */

// oxlint-disable-next-line no-extraneous-class -- a base with nothing in it
export class LazyTransform {}

const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export const shown = (value: unknown): string =>
  typeof value === 'string' ? JSON.stringify(value.slice(0, 30)) : kindOf(value).toLowerCase();

export const isAnyArrayBuffer = (value: unknown): boolean => kindOf(value).endsWith('ArrayBuffer');

export function nodeCrypto(algorithm: string): never {
  throw new Error(
    `in a browser, sha1scope has only SHA-1, not ${shown(algorithm)}; use crypto.subtle`,
  );
}

export const checkOutputAsNode = (): void => {};
