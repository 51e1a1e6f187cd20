/** Hashing on the module. Each call copies its contexts in and out, and its data in by slices. */
import {
  type BlockReport,
  type Context,
  type Counters,
  type Data,
  DIGEST_BYTES,
  type HasherBinding,
} from '../binding.ts';
import { allocate, copyOf, decode, encode } from '../bytes.ts';
import type { Instance } from './instance.ts';

const BLOCK_BYTES = 64;
/** Slices stay in the cache between the copy and the hash. ROUND_BYTES of them fill the lanes. */
const SLICE_BYTES = 32 * 1024;
const ROUND_BYTES = 512 * 1024;
/** Room for a digest that keeps what follows it aligned. */
const DIGEST_ROOM = 32;

export class WasmHasher implements HasherBinding {
  readonly #core: Instance;

  constructor(core: Instance) {
    this.#core = core;
  }

  start(kernel: string, modes: number, chaining?: Uint8Array): Context {
    const core = this.#core;
    const at = core.reserve(core.layout.contextBytes);
    core.call.sha1scope_init(at, core.runnableKernel(kernel), modes);
    // Each word goes from big-endian to little-endian.
    chaining?.forEach((byte, i) => (core.bytes[at + core.layout.chaining + (i ^ 3)] = byte));
    return core.bytes.slice(at, at + core.layout.contextBytes);
  }

  update(context: Context, data: Data): number {
    const at = this.#enter(context, data);
    this.#copyOut(at, context);
    return this.#core.count(at + this.#core.layout.attacks);
  }

  finish(context: Context, digest: Uint8Array): boolean {
    const at = this.#enter(context);
    const attacked = this.#end(at, digest);
    this.#copyOut(at, context);
    return attacked;
  }

  finishCopy(context: Context, data: Data, digest: Uint8Array): boolean {
    return this.#end(this.#enter(context, data), digest);
  }

  finishCopyAsHex(context: Context, data: Data): string | undefined {
    const digest = allocate(DIGEST_BYTES);
    return this.finishCopy(context, data, digest) ? undefined : encode(digest, 'hex');
  }

  finishCopies(context: Context, digests: Uint8Array, ...messages: Uint8Array[]): number[] {
    const core = this.#core;
    const { contextBytes, attacks } = core.layout;
    const first = this.#updateMany(messages, true, (at) => core.bytes.set(context, at));
    this.#copyOut(first + messages.length * contextBytes, digests);
    return [...messages.keys()].filter(
      (index) => core.count(first + index * contextBytes + attacks) > 0,
    );
  }

  updateEach(kernel: string, ...contextsAndData: Uint8Array[]): void {
    const core = this.#core;
    const [contexts, data] = [0, 1].map((half) => contextsAndData.filter((_, i) => i % 2 === half));
    const first = this.#updateMany(data!, false, (at, index) => {
      core.bytes.set(contexts![index]!, at);
      core.view.setUint32(at + core.layout.kernel, core.runnableKernel(kernel), true);
    });
    contexts!.forEach((context, index) => this.#copyOut(first + index * context.length, context));
  }

  chaining(context: Context): string {
    return this.#core.hex(this.#enter(context) + this.#core.layout.chaining);
  }

  counters(context: Context): Counters {
    const [core, at] = [this.#core, this.#enter(context)];
    return {
      blocks: core.count(at + core.layout.blocks),
      tailEntries: core.count(at + core.layout.tailEntries),
      recompressions: core.count(at + core.layout.recompressions),
    };
  }

  inspect(context: Context, block: Uint8Array): BlockReport {
    if (block.length !== BLOCK_BYTES) throw new RangeError('wrong number of bytes');
    const [core, { layout }, at] = [this.#core, this.#core, this.#enter(context)];
    const blockAt = at + layout.contextBytes;
    const report = blockAt + BLOCK_BYTES;
    core.bytes.set(block, blockAt);
    core.call.inspect(at, blockAt, report);
    const partners = Array.from({ length: core.word(report + layout.partnerCount) }, (_, index) => {
      const partner = report + layout.partners + index * layout.partnerBytes;
      const bytes = partner + layout.partnerBlock;
      return {
        dv: core.word(partner + layout.partnerDv),
        block: copyOf(core.bytes.subarray(bytes, bytes + BLOCK_BYTES)),
        chainingIn: core.hex(partner + layout.partnerIn),
        chainingOut: core.hex(partner + layout.partnerOut),
        attack: core.bytes[partner + layout.partnerAttack] !== 0,
      };
    });
    return {
      chainingOut: core.hex(report + layout.chainingOut),
      prefixMask: core.word(report + layout.prefixMask),
      partners,
    };
  }

  /** Copies a context in and has it take the data. A slice's worth of room follows it. */
  #enter(context: Context, given?: Data): number {
    const data = typeof given === 'string' ? decode(given) : given;
    const core = this.#core;
    const at = core.reserve(context.length + SLICE_BYTES);
    core.bytes.set(context, at);
    for (let done = 0; data && done < data.length; done += SLICE_BYTES) {
      const slice = data.length > SLICE_BYTES ? data.subarray(done, done + SLICE_BYTES) : data;
      core.bytes.set(slice, at + context.length);
      core.call.sha1scope_update(at, at + context.length, slice.length);
    }
    return at;
  }

  #end(context: number, digest: Uint8Array): boolean {
    const at = context + this.#core.layout.contextBytes;
    const attacked = this.#core.call.sha1scope_final(context, at) !== 0;
    this.#copyOut(at, digest);
    return attacked;
  }

  #copyOut(at: number, to: Uint8Array): void {
    to.set(this.#core.bytes.subarray(at, at + to.length));
  }

  /**
   * Hashes the messages, and returns the address of their contexts, which `place` writes. With
   * `end`, their digests follow the contexts.
   */
  #updateMany(
    messages: readonly Uint8Array[],
    end: boolean,
    place: (at: number, index: number) => void,
  ): number {
    const core = this.#core;
    const { contextBytes, pieceBytes } = core.layout;
    const count = messages.length;
    const contexts = core.reserve(
      count * (contextBytes + DIGEST_ROOM + pieceBytes) + ROUND_BYTES + SLICE_BYTES,
    );
    const digests = contexts + count * contextBytes;
    const pieces = digests + count * DIGEST_ROOM;
    const data = pieces + count * pieceBytes;

    let open: { index: number; done: number }[] = [];
    for (let next = 0; next < count || open.length > 0;) {
      let used = 0;
      // A message that is still open had a whole slice in the last call, so all of them fit again.
      for (let n = 0; n < open.length || (next < count && used < ROUND_BYTES); n++) {
        if (n === open.length) {
          place(contexts + next * contextBytes, next);
          open.push({ index: next++, done: 0 });
        }
        const { index, done } = open[n]!;
        const message = messages[index]!;
        const slice =
          message.length > SLICE_BYTES ? message.subarray(done, done + SLICE_BYTES) : message;
        const ends = (open[n]!.done += slice.length) === message.length && end;
        core.bytes.set(slice, data + used);
        core.call.setPiece(
          pieces + n * pieceBytes,
          contexts + index * contextBytes,
          data + used,
          slice.length,
          ends ? digests + index * DIGEST_BYTES : 0,
        );
        used += slice.length;
      }
      core.call.updateMany(pieces, open.length);
      open = open.filter(({ index, done }) => done < messages[index]!.length);
    }
    return contexts;
  }
}
