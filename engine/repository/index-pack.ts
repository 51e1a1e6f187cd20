import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { ObjectFormat } from '../../native/git.ts';
import { describeError, UserError } from '../errors.ts';
import { access, chmod, constants, realpath, rename, rm, stat } from '../file-system.ts';
import { unlessMissing } from './files.ts';
import { Inventory, storeOfPack } from './inventory.ts';
import { locate } from './locate.ts';
import { readerSettings, type VerifyOptions } from './options.ts';
import type { VerifyReport } from './report.ts';
import { runVerification } from './verification.ts';

export interface IndexPackOptions extends VerifyOptions {
  /** By default, whichever the pack's checksum is of. */
  objectFormat?: ObjectFormat | undefined;
  /** Also write the reverse index, whose name has ".rev" for the index's ".idx". */
  revIndex?: boolean | undefined;
}

/** git gives an index this mode whatever the umask. */
const READ_ONLY = 0o444;

/** A file that is complete and on the disk before it takes the place of `name`. */
interface Output {
  readonly name: string;
  /** Where `name` leads, past any symbolic link. */
  readonly target: string;
  readonly temporary: string;
}

const cannotWrite = (name: string, reason: string): UserError =>
  new UserError(`cannot write ${name}: ${reason}; name another file with -o`);

/** A wrong output is refused before the work is done. */
async function prepare(name: string, pack: string): Promise<Output> {
  try {
    // Windows numbers its files with more bits than a double holds.
    const existing = await unlessMissing(stat(name, { bigint: true }));
    if (existing) {
      const { dev, ino } = await stat(pack, { bigint: true });
      if (!existing.isFile()) throw new Error('it is not a regular file');
      if (existing.dev === dev && existing.ino === ino) throw new Error('it is the pack itself');
    }
    const target = existing ? await realpath(name) : name;
    await access(dirname(target), constants.W_OK);
    // git takes a leftover of this name for its own, and prunes it.
    return { name, target, temporary: join(dirname(target), `tmp_idx_${randomUUID()}`) };
  } catch (error) {
    throw cannotWrite(name, describeError(error));
  }
}

/** Windows does not replace a read-only file, and every index is one. */
async function replace(from: string, to: string): Promise<void> {
  const old = process.platform === 'win32' ? await unlessMissing(stat(to)) : undefined;
  if (old) await chmod(to, 0o666);
  try {
    await rename(from, to);
  } catch (error) {
    if (old) await chmod(to, old.mode);
    throw error;
  }
}

async function commit({ name, target, temporary }: Output): Promise<void> {
  try {
    await chmod(temporary, READ_ONLY);
    await replace(temporary, target);
  } catch (error) {
    throw cannotWrite(name, describeError(error));
  }
}

/** Verifies a pack and, only if it is sound, writes the version 2 index that git would. */
export async function indexPack(
  pack: string,
  output: string,
  options: IndexPackOptions = {},
): Promise<VerifyReport> {
  const settings = readerSettings(options);
  const location = locate(pack);
  const { kind, path } = location;
  if (kind !== 'pack')
    throw new UserError(`${pack} is a ${kind}; give a pack file, or use "verify"`);
  if (options.revIndex && !output.endsWith('.idx')) {
    throw cannotWrite(output, 'a reverse index needs an index whose name ends in .idx');
  }
  const index = await prepare(output, path);
  const reverse = options.revIndex ? await prepare(output.replace(/idx$/, 'rev'), path) : undefined;
  // The index comes last, because it is what makes git see the pack.
  const outputs = reverse ? [reverse, index] : [index];
  const newIndex = { path: index.temporary, reversePath: reverse?.temporary };
  const store = storeOfPack({ path, start: 0, format: options.objectFormat });
  const discover = (): Inventory => new Inventory().addStore(store);
  try {
    const report = await runVerification({ location, discover, newIndex }, settings, options);
    for (const { name, temporary } of outputs) {
      const failure = report.problems.find(({ file }) => file === temporary);
      if (failure) throw cannotWrite(name, failure.message.replace(/^.*?: /, ''));
    }
    if (report.verdict === 'verified') for (const each of outputs) await commit(each);
    return report;
  } finally {
    for (const { temporary } of outputs) await rm(temporary, { force: true });
  }
}
