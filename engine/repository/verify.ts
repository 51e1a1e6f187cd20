import { discover } from './discover.ts';
import { locate } from './locate.ts';
import { checkPath, readerSettings, type VerifyOptions } from './options.ts';
import type { VerifyReport } from './report.ts';
import { runVerification } from './verification.ts';

export type { VerifyOptions } from './options.ts';
export type { VerifyProgress } from './progress.ts';
export type { Notice, Problem, Verdict, VerifyReport } from './report.ts';

/**
 * Re-hashes every object that a repository, pack or bundle stores, and checks every checksum and
 * CRC. Damage is in the report; this rejects only for a wrong argument or a path of another kind.
 */
export async function verify(path: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  checkPath('path', path);
  const settings = readerSettings(options);
  const location = await locate(path);
  const list = (): ReturnType<typeof discover> => discover(location, options.signal);
  return runVerification({ location, settings, list }, options);
}
