/** The library: what `import … from 'sha1scope'` gives. */
export { CollisionError } from './library/collision-error.ts';
export { createHash, hash, type Hash, type HashInput, type HashOptions } from './library/hash.ts';
