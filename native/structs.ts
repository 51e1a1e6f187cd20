/** Reads the core's structs from their bytes, which spares each core a conversion of its own. */
import { type Context, DIGEST_BYTES, type HasherBinding } from './binding.ts';
import { allocate, copyOf, encode } from './bytes.ts';
import { core } from './core.ts';

/** Offsets in `sha1scope_ctx`, counted back from its end, since the pointer at its start varies in size. */
const CONTEXT = { counters: -120, chaining: -88 };
/** Offsets in `sha1scope_report`, `sha1scope_partner` and `feed_tally`. */
const REPORT = { chainingOut: 0, prefixMask: 20 };
const PARTNER = { dv: 0, block: 4, chainingIn: 68, chainingOut: 88, attack: 108, size: 112 };
const TALLY = { counters: 0, attacked: 24, lastDigest: 32, end: 52 };

const isLittleEndian = (): boolean => !core().binding.bigEndian;
const viewOf = ({ buffer, byteOffset }: Uint8Array): DataView => new DataView(buffer, byteOffset);
const wordAt = (view: DataView, at: number): number => view.getUint32(at, isLittleEndian());
const countAt = (view: DataView, at: number): number =>
  Number(view.getBigUint64(at, isLittleEndian()));

const digest = allocate(DIGEST_BYTES);
const digestView = viewOf(digest);

/** A chaining value, written as a digest is: five big-endian words in hex. */
function chainingAt(view: DataView, at: number): string {
  for (let i = 0; i < DIGEST_BYTES; i += 4) digestView.setUint32(i, wordAt(view, at + i));
  return encode(digest, 'hex');
}

export type Counters = ReturnType<typeof countersAt>;

const countersAt = (view: DataView, at: number) => ({
  /** Padding blocks included. */
  blocks: countAt(view, at),
  /** Blocks in which a DV survived the prefix. */
  tailEntries: countAt(view, at + 8),
  /** Pairs of a block and a DV that survived the whole check. */
  recompressions: countAt(view, at + 16),
});

export const readCounters = (context: Context): Counters =>
  countersAt(viewOf(context), context.length + CONTEXT.counters);

export const readChaining = (context: Context): string =>
  chainingAt(viewOf(context), context.length + CONTEXT.chaining);

export function writeChaining(context: Context, hex: string): void {
  for (let i = 0; i < DIGEST_BYTES; i += 4) {
    const word = Number.parseInt(hex.slice(2 * i, 2 * i + 8), 16);
    viewOf(context).setUint32(context.length + CONTEXT.chaining + i, word, isLittleEndian());
  }
}

const report = new Uint8Array(4096);
const reportView = viewOf(report);

/** What detection makes of a block, were it the context's next. */
export function inspect(hasher: HasherBinding, context: Context, block: Uint8Array) {
  const length = hasher.inspect(context, block, report);
  const partners = [];
  // The partners end the report, and what precedes them is shorter than one.
  for (let at = length % PARTNER.size; at < length; at += PARTNER.size) {
    partners.push({
      dv: wordAt(reportView, at + PARTNER.dv),
      block: copyOf(report.subarray(at + PARTNER.block, at + PARTNER.chainingIn)),
      chainingIn: chainingAt(reportView, at + PARTNER.chainingIn),
      chainingOut: chainingAt(reportView, at + PARTNER.chainingOut),
      attack: report[at + PARTNER.attack] !== 0,
    });
  }
  const chainingOut = chainingAt(reportView, REPORT.chainingOut);
  return { chainingOut, prefixMask: wordAt(reportView, REPORT.prefixMask), partners };
}

export const readTally = (tally: Uint8Array) => ({
  ...countersAt(viewOf(tally), TALLY.counters),
  /** How many messages were flagged. */
  attacked: countAt(viewOf(tally), TALLY.attacked),
  lastDigest: encode(copyOf(tally), 'hex').slice(2 * TALLY.lastDigest, 2 * TALLY.end),
});
