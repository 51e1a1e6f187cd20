/** What the lab can open: a file, an example, given bytes or a solved witness, with some bytes flipped. */
import { decode } from '../../native/bytes.ts';
import { witnessBlock } from '../../solver/index.ts';
import type { Source } from './block-jobs.ts';
import { changedError, type Content, inMemory, type Work } from './content.ts';
import { withExample, withFile } from './host.ts';

function flipped(content: Content, flips: readonly number[]): Content {
  const fill: Content['fill'] = async (buffer, position) => {
    await content.fill(buffer, position);
    for (const at of flips.map((offset) => offset - position)) {
      if (at >= 0 && at < buffer.length) buffer[at]! ^= 0xff;
    }
  };
  return { ...content, fill };
}

/** Keeps a source open while `work` runs. Rejects if the file was written to meanwhile. */
export function withContent<Result>(source: Source, work: Work<Result>): Promise<Result> {
  const { origin, flips, stamp } = source;
  const checked: Work<Result> = async (content) => {
    if (stamp !== undefined && stamp !== content.stamp) throw changedError(content.name);
    return work(flipped(content, flips));
  };
  if ('path' in origin) return withFile(origin.path, checked);
  if ('example' in origin) return withExample(origin.example, checked);
  if ('base64' in origin) return checked(inMemory(origin.name, decode(origin.base64, 'base64')));
  const block = witnessBlock([origin.witness], origin.seed);
  return checked(inMemory(`Witness for ${origin.witness}`, block));
}
