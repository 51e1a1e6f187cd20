/** Making and dividing the lists of messages that the timing loop hashes. */
import { createCipheriv } from 'node:crypto';
import type { Messages } from '../../native/timing.ts';
import { raggedLengths } from '../../solver/index.ts';
import { blockCount } from '../lab/message.ts';
import { formatCount } from '../runs/meaning/index.ts';
import { MIB } from './options.ts';

/** Formats a size without rounding, so that workloads with the same description have the same size. */
export function describeSize(bytes: number): string {
  if (bytes % MIB === 0) return `${bytes / MIB} MiB`;
  return bytes % 1024 === 0
    ? `${bytes / 1024} KiB`
    : `${bytes < 10_000 ? bytes : formatCount(bytes)} B`;
}

/** The same incompressible bytes on every machine, so that all meet the same rare slow blocks. */
export function randomData(bytes: number): Uint8Array {
  const zero = new Uint8Array(16);
  return createCipheriv('aes-128-ctr', zero, zero).update(new Uint8Array(bytes));
}

/** Cuts data into messages of one size, and a shorter last one if need be. */
export function cut(data: Uint8Array, messageBytes: number): Messages {
  const lengths = new Uint32Array(Math.ceil(data.length / messageBytes)).fill(messageBytes);
  lengths[lengths.length - 1] = data.length % messageBytes || messageBytes;
  return { data, lengths };
}

/** Cuts data into messages of ragged lengths about `mean`, each a whole number of `unit`s. */
export function cutRagged(data: Uint8Array, mean: number, unit = 1): Messages {
  const turns = raggedLengths(mean / unit);
  const lengths: number[] = [];
  for (let left = data.length; left > 0; left -= lengths.at(-1)!) {
    lengths.push(Math.min(turns[lengths.length % turns.length]! * unit, left));
  }
  return { data, lengths: Uint32Array.from(lengths) };
}

/** A short warm-up input, which pages in a kernel's code and fills its lanes just before it is timed. */
export function primer({ data }: Messages): Messages {
  return cut(data.subarray(0, 16 * 1024), 512);
}

export const countBlocks = ({ lengths }: Messages): number =>
  lengths.reduce((sum, length) => sum + blockCount(length), 0);

export const repeat = ({ data, lengths }: Messages, times: number): Messages => ({
  data: Buffer.alloc(data.length * times, data),
  lengths: new Uint32Array(lengths.length * times).map((_, at) => lengths[at % lengths.length]!),
});

/** Up to `count` stretches of whole messages, of about equal size, that together are the whole. */
export function divide({ data, lengths }: Messages, count: number): Messages[] {
  const parts: Messages[] = [];
  let start = { message: 0, byte: 0 };
  let byte = 0;
  lengths.forEach((length, index) => {
    byte += length;
    const full = byte - start.byte >= data.length / count && byte < data.length;
    if (!full && index < lengths.length - 1) return;
    parts.push({
      data: data.subarray(start.byte, byte),
      lengths: lengths.subarray(start.message, index + 1),
    });
    start = { message: index + 1, byte };
  });
  return parts;
}
