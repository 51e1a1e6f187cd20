import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { ObjectFormat } from '../../native/git.ts';
import { describeError, UserError } from '../errors.ts';
import { chmod, rename, rm } from '../file-system.ts';
import { checkDestination } from '../output-file.ts';
import { Verification } from './check/verification.ts';
import type { VerifyOptions } from './options.ts';
import { isSameFile, statIfThere } from './snapshot/files.ts';
import { locate } from './snapshot/locate.ts';
import { verifyAt, type VerifyReport } from './verify.ts';

export interface IndexPackOptions extends VerifyOptions {
  /** By default, the format is inferred from the pack's checksum. */
  objectFormat?: ObjectFormat | undefined;
  /** Also write the reverse index, named like the index but ending in ".rev". */
  revIndex?: boolean | undefined;
}

/** git gives an index this mode whatever the umask. */
const READ_ONLY = 0o444;

/** A file to write. The user's `name` leads to `target`, which `temporary` replaces once it is whole and synced. */
type Output = Record<'name' | 'target' | 'temporary', string>;

const cannotWrite = (name: string, reason: string): UserError =>
  new UserError(`cannot write ${name}: ${reason}; name another file with -o`);

/** Chooses an output's temporary name, and refuses an unusable output before the work starts. */
function prepare(name: string, pack: string): Output {
  const target = checkDestination(name);
  if (isSameFile(target, pack)) throw cannotWrite(name, 'it is the pack itself');
  // The name is like git's own temporary files, so `git prune` removes a leftover.
  return { name, target, temporary: join(dirname(target), `tmp_idx_${randomUUID()}`) };
}

/** Renames an output into place. Windows does not replace a read-only file, so there the old one is made writable. */
async function commit({ name, target, temporary }: Output): Promise<void> {
  const old = process.platform === 'win32' ? statIfThere(target) : undefined;
  try {
    await chmod(temporary, READ_ONLY);
    if (old) await chmod(target, 0o666);
    await rename(temporary, target);
  } catch (error) {
    if (old) await chmod(target, old.mode).catch(() => {});
    throw cannotWrite(name, describeError(error));
  }
}

/** Verifies a pack and, only if it is sound, writes the version 2 index that git would. */
export async function indexPack(
  pack: string,
  output: string,
  options: IndexPackOptions = {},
): Promise<VerifyReport> {
  const { kind, path } = locate(pack);
  if (kind !== 'pack')
    throw new UserError(`${pack} is a ${kind}; give a pack file, or use "verify"`);
  if (options.revIndex && !output.endsWith('.idx')) {
    throw cannotWrite(output, 'a reverse index needs an index whose name ends in .idx');
  }
  const index = prepare(output, path);
  const reverse = options.revIndex ? prepare(output.replace(/idx$/, 'rev'), path) : undefined;
  // The index comes last, because it is what makes git see the pack.
  const outputs = reverse ? [reverse, index] : [index];
  const verification = new Verification(options);
  verification.newIndex = { path: index.temporary, reversePath: reverse?.temporary };
  try {
    const report = await verifyAt(verification, { kind, path, format: options.objectFormat });
    for (const { name, temporary } of outputs) {
      const failure = report.problems.find(({ file }) => file === temporary);
      if (failure) throw cannotWrite(name, failure.message);
    }
    if (report.verdict === 'verified') for (const each of outputs) await commit(each);
    return report;
  } finally {
    for (const { temporary } of outputs) await rm(temporary, { force: true });
  }
}
