/** Hashing on the module. Each call copies its contexts in and out, and its data in by slices. */
import { type Context, type Data, DIGEST_BYTES, type HasherBinding } from '../binding.ts';
import { decode } from '../bytes.ts';
import type { Instance } from './instance.ts';

const CONTEXT_BYTES = 136;
const PIECE_BYTES = 16;
const BLOCK_BYTES = 64;
/** A slice is short enough to stay in the cache between the copy and the hash. */
const SLICE_BYTES = 32 * 1024;
/** A call for many messages takes slices up to this total, which is enough to fill the lanes. */
const CALL_BYTES = 512 * 1024;

const sliceOf = (data: Uint8Array, start: number): Uint8Array =>
  data.length > SLICE_BYTES ? data.subarray(start, start + SLICE_BYTES) : data;

export function wasmHasher(core: Instance): HasherBinding {
  const { call } = core;
  const copyOut = (at: number, to: Uint8Array): void =>
    to.set(core.bytes.subarray(at, at + to.length));

  /** Copies a context into the module, and hashes the data into it. Returns its address. SLICE_BYTES after it are free to use. */
  function enter(context: Context, given?: Data): number {
    const data = typeof given === 'string' ? decode(given) : given;
    const at = core.reserve(CONTEXT_BYTES + SLICE_BYTES);
    core.bytes.set(context, at);
    for (let done = 0; data && done < data.length; done += SLICE_BYTES) {
      const slice = sliceOf(data, done);
      core.bytes.set(slice, at + CONTEXT_BYTES);
      call.sha1scope_update(at, at + CONTEXT_BYTES, slice.length);
    }
    return at;
  }

  function end(at: number, digest: Uint8Array): boolean {
    const attacked = call.sha1scope_final(at, at + CONTEXT_BYTES) !== 0;
    copyOut(at + CONTEXT_BYTES, digest);
    return attacked;
  }

  /**
   * Hashes the messages, each into the context that `place` writes. Given `digests`, it also ends them. Returns the
   * address of the first context, which the others follow.
   */
  function updateMany(
    messages: readonly Uint8Array[],
    place: (at: number, index: number) => void,
    digests?: Uint8Array,
  ): number {
    const count = messages.length;
    const tables = count * (PIECE_BYTES + CONTEXT_BYTES + DIGEST_BYTES);
    const data = core.reserve(CALL_BYTES + SLICE_BYTES + tables);
    const pieces = data + CALL_BYTES + SLICE_BYTES;
    const contexts = pieces + count * PIECE_BYTES;
    const digestsAt = contexts + count * CONTEXT_BYTES;
    for (let index = 0; index < count; index++) place(contexts + index * CONTEXT_BYTES, index);

    let open: { index: number; done: number }[] = [];
    for (let next = 0; next < count || open.length > 0;) {
      let used = 0;
      // A message that is still open had a whole slice in the last call, so all of them fit again.
      for (let n = 0; n < open.length || (next < count && used < CALL_BYTES); n++) {
        const { index, done } = (open[n] ??= { index: next++, done: 0 });
        const slice = sliceOf(messages[index]!, done);
        open[n]!.done += slice.length;
        const ends = digests && open[n]!.done === messages[index]!.length;
        const digest = ends ? digestsAt + index * DIGEST_BYTES : 0;
        const context = contexts + index * CONTEXT_BYTES;
        core.bytes.set(slice, data + used);
        call.set_piece(pieces + n * PIECE_BYTES, context, data + used, slice.length, digest);
        used += slice.length;
      }
      call.update_many(pieces, open.length);
      open = open.filter(({ index, done }) => done < messages[index]!.length);
    }
    if (digests) copyOut(digestsAt, digests);
    return contexts;
  }

  return {
    start(kernel, modes) {
      const at = core.reserve(CONTEXT_BYTES);
      call.sha1scope_init(at, core.runnableKernel(kernel), modes);
      return core.bytes.slice(at, at + CONTEXT_BYTES);
    },
    update(context, data) {
      const at = enter(context, data);
      copyOut(at, context);
      return call.attacks(at);
    },
    finish(context, digest) {
      const at = enter(context);
      const attacked = end(at, digest);
      copyOut(at, context);
      return attacked;
    },
    finishCopy: (context, data, digest) => end(enter(context, data), digest),
    finishCopies(context, digests, ...messages) {
      const first = updateMany(messages, (at) => core.bytes.set(context, at), digests);
      return [...messages.keys()].filter((i) => call.attacks(first + i * CONTEXT_BYTES) > 0);
    },
    updateEach(kernel, ...contextsAndData) {
      const contexts = contextsAndData.filter((_, i) => i % 2 === 0);
      const data = contextsAndData.filter((_, i) => i % 2 === 1);
      const first = updateMany(data, (at, index) => {
        core.bytes.set(contexts[index]!, at);
        call.set_kernel(at, core.runnableKernel(kernel));
      });
      contexts.forEach((context, i) => copyOut(first + i * CONTEXT_BYTES, context));
    },
    inspect(context, block, into) {
      if (block.length !== BLOCK_BYTES) throw new RangeError('wrong number of bytes');
      const at = enter(context);
      const report = at + CONTEXT_BYTES + BLOCK_BYTES;
      core.bytes.set(block, at + CONTEXT_BYTES);
      const length = call.inspect(at, at + CONTEXT_BYTES, report) - report;
      copyOut(report, into.subarray(0, length));
      return length;
    },
  };
}
