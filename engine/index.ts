/** The library: what `import … from 'sha1scope'` gives. */
import { CollisionError } from './library/collision-error.ts';
import { core } from './library/core.ts';
import { createHash } from './library/create-hash.ts';
import { hashMany } from './library/hash-many.ts';
import { hash } from './library/hash.ts';
import { verify, verifyAll } from './library/verify.ts';

export { CollisionError, core, createHash, hash, hashMany, verify, verifyAll };
/** For code that began as `import crypto from 'node:crypto'`. */
export default { CollisionError, core, createHash, hash, hashMany, verify, verifyAll };

export type { HashInput } from './library/arguments.ts';
export type { CoreInUse } from './library/core.ts';
export type { Hash } from './library/create-hash.ts';
export type { HashOptions } from './library/hashers.ts';
export type { VerifyProgress } from './repository/check/progress.ts';
export type { ServerReport, SharedDamage } from './repository/report/server.ts';
export type { Notice, Problem, Verdict, VerifyReport } from './repository/report/shape.ts';
export type { ServerProgress, VerifyAllOptions, VerifyOptions } from './repository/verify.ts';
