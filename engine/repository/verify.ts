import { discover } from './discover.ts';
import { locate, type Location } from './locate.ts';
import { checkPath, readerSettings, type VerifyOptions } from './options.ts';
import type { VerifyReport } from './report.ts';
import type { StoreOptions } from './store-check.ts';
import { type Plan, runVerification } from './verification.ts';

export type { VerifyOptions } from './options.ts';
export type { VerifyProgress } from './progress.ts';
export type { Problem } from './problem.ts';
export type { Notice, Verdict, VerifyReport } from './report.ts';

export function planFor(
  location: Location,
  { storedOnly, signal }: VerifyOptions,
): Plan & StoreOptions {
  // git has checked the links of a push before it runs a hook.
  const hasRefs =
    location.kind === 'bundle' || (location.kind === 'repository' && !location.quarantine);
  const links = hasRefs && !storedOnly;
  return { location, links, discover: () => discover(location, { links, signal }) };
}

async function run(path: string | undefined, options: VerifyOptions): Promise<VerifyReport> {
  const settings = readerSettings(options);
  return runVerification(planFor(locate(path), options), settings, options);
}

/**
 * Re-hashes every object that a repository, pack or bundle stores, checks every checksum and CRC,
 * and looks for every object that its refs need. Damage is in the report; this rejects only for a
 * wrong argument or a path of another kind.
 */
export async function verify(path: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  checkPath('path', path);
  return run(path, options);
}

/** The same for the repository that git would work on here, or in a hook for the pushed objects. */
export const verifyHere = (options: VerifyOptions): Promise<VerifyReport> =>
  run(undefined, options);
