/** Thrown in place of the digest of a message that is one half of a SHA-1 collision. */
export class CollisionError extends Error {
  override readonly name = 'CollisionError';
  readonly code = 'ERR_SHA1_COLLISION';
  /** What would have been returned: the SHA-1, or with `safeHash` the safe hash. */
  readonly digest: Buffer;

  constructor(digest: Buffer) {
    super(`the data is part of a SHA-1 collision attack (digest ${digest.toString('hex')})`);
    this.digest = digest;
  }
}
