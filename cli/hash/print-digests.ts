import type { FileHasher } from '../../engine/checksums/file-hasher.ts';
import { inputNamed } from '../../engine/checksums/input.ts';
import { formatEntry, type LineStyle } from '../../engine/checksums/list-format.ts';
import { type Found, walk } from '../../engine/checksums/walk.ts';
import { describeError, errorCode } from '../../engine/errors.ts';
import type { Report } from './report.ts';

export interface PrintOptions extends LineStyle {
  readonly recursive?: boolean;
}

function* filesNamed(names: readonly Buffer[], { recursive }: PrintOptions): Generator<Found> {
  for (const path of names) {
    if (recursive && inputNamed(path) !== 'stdin') yield* walk(path);
    else yield { kind: 'file', path };
  }
}

export async function printDigests(
  names: readonly Buffer[],
  options: PrintOptions,
  hasher: FileHasher,
  report: Report,
): Promise<void> {
  for (const found of filesNamed(names, options)) {
    const name = found.path;
    if (found.kind !== 'file') {
      if (found.kind === 'skipped') report.note(`${name.toString()}: skipped, ${found.reason}`);
      else report.failure(`${name.toString()}: ${found.reason}`);
      continue;
    }
    const digest = await hasher.hash(inputNamed(name)).catch((error: unknown) => {
      const folder = errorCode(error) === 'EISDIR' && 'is a folder; give -r to hash its files';
      report.failure(`${name.toString()}: ${folder || describeError(error)}`);
    });
    if (!digest) continue;
    await report.result(name, formatEntry({ name, sha1: digest.sha1 }, options), digest);
  }
}
