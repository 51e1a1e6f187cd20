import { randomUUID } from 'node:crypto';
import { access, constants, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describeError, UserError } from '../errors.ts';
import { statIfThere } from './files.ts';
import { Inventory } from './inventory.ts';
import { locate } from './locate.ts';
import { readerSettings, type VerifyOptions } from './options.ts';
import type { VerifyReport } from './report.ts';
import { runVerification } from './verification.ts';

const cannotWrite = (output: string, reason: string): UserError =>
  new UserError(`cannot write ${output}: ${reason}; name another file with -o`);

/** The file to replace, past any symbolic link. A wrong one is refused before the work is done. */
async function checkOutput(output: string, pack: string): Promise<string> {
  try {
    const existing = await statIfThere(output);
    if (existing) {
      const { dev, ino } = await stat(pack);
      if (!existing.isFile()) throw new Error('it is not a regular file');
      if (existing.dev === dev && existing.ino === ino) throw new Error('it is the pack itself');
    }
    const target = existing ? await realpath(output) : output;
    await access(dirname(target), constants.W_OK);
    return target;
  } catch (error) {
    throw cannotWrite(output, describeError(error));
  }
}

/**
 * Verifies a pack and, only if it is sound, writes the version 2 index that git would. The index
 * is complete and on the disk before it takes the place of `output`.
 */
export async function indexPack(
  pack: string,
  output: string,
  options: VerifyOptions = {},
): Promise<VerifyReport> {
  const settings = readerSettings(options);
  const location = await locate(pack);
  if (location.kind !== 'pack') {
    throw new UserError(`${pack} is a ${location.kind}; give a pack file, or use "verify"`);
  }
  const target = await checkOutput(output, location.path);
  // git takes a leftover of this name for its own, and prunes it.
  const newIndex = join(dirname(target), `tmp_idx_${randomUUID()}`);
  const list = async (): Promise<Inventory> => {
    const inventory = new Inventory();
    await inventory.addPack({ path: location.path, start: 0 });
    return inventory;
  };
  try {
    const report = await runVerification({ location, settings, list, newIndex }, options);
    const failedWrite = report.problems.find(({ file }) => file === newIndex);
    if (failedWrite) throw cannotWrite(output, failedWrite.message.replace(/^.*?: /, ''));
    if (report.verdict === 'verified') {
      await rename(newIndex, target).catch((error: unknown) => {
        throw cannotWrite(output, describeError(error));
      });
    }
    return report;
  } finally {
    await rm(newIndex, { force: true });
  }
}
