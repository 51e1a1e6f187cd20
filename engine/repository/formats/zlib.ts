import { inflateSync } from 'node:zlib';

/** Inflates the zlib stream at the start of `bytes`, and says how many of them it `used`. */
export function inflated(bytes: Buffer, maxOutputLength?: number): { data: Buffer; used: number } {
  const result: unknown = inflateSync(bytes, { info: true, maxOutputLength });
  const { buffer, engine } = result as { buffer: Buffer; engine: { bytesWritten: number } };
  return { data: buffer, used: engine.bytesWritten };
}
