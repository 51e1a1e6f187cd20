import { types } from 'node:util';
import { pathFromBytes } from '../paths.ts';
import type {
  ServerReport,
  VerifyAllOptions,
  VerifyOptions,
  VerifyReport,
} from '../repository/verify.ts';

type Path = string | Uint8Array;

const named = (path: Path): string => (types.isUint8Array(path) ? pathFromBytes(path) : path);

/**
 * Re-hashes every object that a git repository, pack or bundle stores. Damage, attacks and an abort
 * are in the report. It rejects for a wrong argument, a path that cannot be opened or is of another
 * kind, a kernel or inflater that cannot run, a missing native core, or an exception from `onProgress`.
 */
export async function verify(path: Path, options: VerifyOptions = {}): Promise<VerifyReport> {
  // A program that only hashes does not pay for setting up the reader.
  (await import('../repository/options-schema.ts')).checkArguments([named(path)], options);
  return (await import('../repository/verify.ts')).verify(named(path), options);
}

/** The same for every repository below some folders. A folder that cannot be read is in the report. */
export async function verifyAll(
  folders: Path | readonly Path[],
  options: VerifyAllOptions = {},
): Promise<ServerReport> {
  const names = [folders].flat().map(named);
  (await import('../repository/options-schema.ts')).checkArguments(names, options);
  return (await import('../repository/verify.ts')).verifyAll({ folders: names }, options);
}
