/**
 * One reftable file. The format is in git's Documentation/technical/reftable.
 *
 * A table has sections of refs, of objects and of logs. Each is a row of blocks with sorted keys,
 * and then perhaps an index of those blocks. git finds a ref through the index, and within a block
 * through its restart points, and no checksum covers either. So both are compared with the records.
 */
import { crc32, inflateSync } from 'node:zlib';
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { Cursor, ID_BYTES } from './bytes.ts';
import { check, Malformed } from './flaw.ts';
import type { StoredRef } from './ref.ts';
import type { Change } from './reflog.ts';

/** `key` is the ref's name, a NUL and eight bytes that sort the newest entry first. */
export interface LogRecord {
  readonly key: string;
  /** Undefined for a record that deletes the entry. */
  readonly change?: Change;
}

/** Collects the records as they are read, so that those before a fault are not lost. */
export interface Records {
  readonly refs: StoredRef[];
  readonly logs: LogRecord[];
}

interface Block {
  /** The first block starts at 0, and counts the file's header as its own. */
  readonly start: number;
  readonly next: number;
  readonly lastKey: string;
}

const FOOTER_FIELDS_BYTES = 44;

function inflated(stream: Buffer, size: number): { data: Buffer; used: number } {
  try {
    const { buffer, engine } = inflateSync(stream, {
      info: true,
      maxOutputLength: size,
    }) as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
    if (buffer.length === size) return { data: buffer, used: engine.bytesWritten };
  } catch {
    // zlib's own error adds nothing to the flaw below.
  }
  throw new Malformed('log-block');
}

class Table {
  readonly #bytes: Buffer;
  readonly #file: string;
  readonly #into: Records;
  readonly #idBytes: number;
  readonly #headerBytes: number;
  /** Where the footer starts. */
  readonly #end: number;
  readonly #lastUpdate: number;
  /** The budget for keys' bytes, because prefix compression could expand a small file into gigabytes of them. */
  #keyBytesLeft: number;

  constructor(bytes: Buffer, file: string, format: ObjectFormat, into: Records) {
    check(bytes.toString('latin1', 0, 4) === 'REFT', 'signature', 'REFT');
    check(bytes[4] === 1 || bytes[4] === 2, 'version');
    this.#bytes = bytes;
    this.#file = file;
    this.#into = into;
    this.#idBytes = ID_BYTES[format];
    this.#headerBytes = bytes[4] === 1 ? 24 : 28;
    this.#end = bytes.length - this.#headerBytes - FOOTER_FIELDS_BYTES;
    this.#keyBytesLeft = 256 * bytes.length;
    check(this.#end >= this.#headerBytes, 'cut-short');
    this.#lastUpdate = Number(bytes.readBigUInt64BE(16) - bytes.readBigUInt64BE(8));
    const hash = bytes.toString('latin1', 24, this.#headerBytes) || 'sha1';
    check(hash === (format === 'sha1' ? 'sha1' : 's256'), 'hash');
  }

  read(): void {
    const [bytes, headerBytes] = [this.#bytes, this.#headerBytes];
    const footer = bytes.subarray(this.#end);
    check(
      footer.subarray(0, headerBytes).equals(bytes.subarray(0, headerBytes)) &&
        footer.readUInt32BE(footer.length - 4) === crc32(footer.subarray(0, -4)),
      'footer',
    );
    const field = (at: number): number => Number(footer.readBigUInt64BE(headerBytes + 8 * at));
    const objects = this.#section('r', 0, 0, field(0));
    const logs = this.#section('o', objects, Math.floor(field(1) / 32), field(2));
    const end = this.#section('g', logs, field(3), field(4));
    check(this.#typeAt(end) === undefined, 'block-header');
  }

  /** Reads every block that can be read, with no regard for the footer or the indexes. */
  salvage(): void {
    const blockBytes = this.#bytes.readUIntBE(5, 3);
    for (let start = 0; this.#typeAt(start) !== undefined;) {
      try {
        start = this.#block(start, '', []).next;
      } catch (error) {
        if (!(error instanceof Malformed)) throw error;
        if (blockBytes === 0) return;
        start += blockBytes;
      }
    }
  }

  #typeAt(start: number): string | undefined {
    const at = start || this.#headerBytes;
    return at < this.#end ? this.#bytes.toString('latin1', at, at + 1) : undefined;
  }

  /** Reads one section, and returns where the next starts. `position` and `indexPosition` are what the footer says. */
  #section(type: string, start: number, position: number, indexPosition: number): number {
    const blocks: Block[] = [];
    const indexed: Omit<Block, 'next'>[] = [];
    let at = start;
    for (const wanted of [type, 'i']) {
      while (this.#typeAt(at) === wanted && (wanted === type || blocks.length > 0)) {
        const after = wanted === type ? (blocks.at(-1)?.lastKey ?? '') : '';
        blocks.push(this.#block(at, after, indexed));
        at = blocks.at(-1)!.next;
      }
    }
    check(position === (blocks[0]?.start ?? 0), 'block-header');
    // Each level of an index lists the blocks of the one before it, and the footer has the last.
    const top = indexed.length > 0 ? blocks[indexed.length]?.start : 0;
    check(
      top === indexPosition &&
        (top === 0 || this.#typeAt(top) === 'i') &&
        indexed.every(
          (entry, i) => entry.start === blocks[i]?.start && entry.lastKey === blocks[i].lastKey,
        ),
      'block-index',
    );
    return at;
  }

  /** Reads one block, whose keys must sort after `after`. An index block adds its entries to `indexed`. */
  #block(start: number, after: string, indexed: Omit<Block, 'next'>[]): Block {
    const bytes = this.#bytes;
    const type = this.#typeAt(start) ?? '';
    const head = (start === 0 ? this.#headerBytes : 0) + 4;
    const length = bytes.readUIntBE(start + head - 3, 3);
    check('riog'.includes(type) && length >= head + 2, 'block-header');
    let body = bytes.subarray(start + head, start + length);
    let next = start + length;
    if (type === 'g') {
      const { data, used } = inflated(bytes.subarray(start + head, this.#end), length - head);
      [body, next] = [data, start + head + used];
      this.#keyBytesLeft += 16 * length;
    } else {
      check(next <= this.#end, 'block-header');
      if (bytes[next] === 0) next = Math.max(next, start + bytes.readUIntBE(5, 3));
    }

    const restartCount = body.readUInt16BE(body.length - 2);
    const recordsEnd = body.length - 2 - 3 * restartCount;
    check(restartCount > 0 && recordsEnd > 0, 'restart-count');
    const restarts = new Cursor(body, recordsEnd, body.length - 2);
    const nextRestart = (): number => (restarts.done ? Infinity : restarts.integer(3) - head);
    let [key, restart, inOrder] = ['', nextRestart(), true];
    const startsAtFirst = restart === 0;
    for (const records = new Cursor(body, 0, recordsEnd); !records.done;) {
      const isRestart = records.at === restart;
      const [shared, lengthAndType] = [records.varint(), records.varint()];
      check(shared <= key.length, 'shared-prefix');
      if (isRestart && shared === 0) restart = nextRestart();
      const previous = key || after;
      key = key.slice(0, shared) + records.text(Math.floor(lengthAndType / 8));
      check((this.#keyBytesLeft -= key.length) >= 0, 'long-names');
      inOrder &&= key > previous;
      const valueType = lengthAndType % 8;
      check(type !== 'i' || valueType === 0, 'block-index');
      if (type === 'r') this.#ref(key, valueType, records);
      else if (type === 'g') this.#log(key, valueType, records);
      else if (type === 'i') indexed.push({ start: records.varint(), lastKey: key });
      // An object record lists the blocks whose refs point to the object. No git command uses it, so it is skipped.
      else for (let left = valueType || records.varint(); left > 0; left--) records.varint();
    }
    check(inOrder, 'name-order');
    check(startsAtFirst && restart === Infinity, 'restarts');
    return { start, next, lastKey: key };
  }

  #ref(key: string, valueType: number, records: Cursor): void {
    check(valueType <= 3, 'ref-type');
    const update = records.varint();
    const [name, file, source] = [pathFromLatin1(key), this.#file, 'reftable'] as const;
    if (valueType === 0) {
      this.#into.refs.push({ name, file, source, deleted: true });
    } else if (valueType === 3) {
      const target = pathFromLatin1(records.text(records.varint()));
      this.#into.refs.push({ name, file, source, target });
    } else {
      const id = records.hex(this.#idBytes);
      const peeled = valueType === 2 ? records.hex(this.#idBytes) : undefined;
      this.#into.refs.push({ name, file, source, id, peeled });
    }
    check(update <= this.#lastUpdate, 'ref-age');
  }

  #log(key: string, valueType: number, records: Cursor): void {
    check(valueType <= 1 && key.at(-9) === '\0', 'log-entry');
    if (valueType === 0) return void this.#into.logs.push({ key });
    const [from, to] = [records.hex(this.#idBytes), records.hex(this.#idBytes)];
    records.skip(records.varint()); // name
    records.skip(records.varint()); // address
    records.varint(); // time
    records.skip(2); // zone
    records.skip(records.varint()); // message
    this.#into.logs.push({ key, change: { from, to, file: this.#file } });
  }
}

/** Throws a `Malformed` for a damaged table, after it has given `into` all that can be read. */
export function parseReftable(
  bytes: Buffer,
  file: string,
  format: ObjectFormat,
  into: Records,
): void {
  const [refs, logs] = [into.refs.length, into.logs.length];
  try {
    new Table(bytes, file, format, into).read();
  } catch (error) {
    [into.refs.length, into.logs.length] = [refs, logs];
    if (bytes.length > 28) new Table(withSoundEnds(bytes, format), file, format, into).salvage();
    throw error;
  }
}

/** A copy to salvage from, with the signature, version and hash id restored, and with room for a footer. */
function withSoundEnds(bytes: Buffer, format: ObjectFormat): Buffer {
  const mended = Buffer.concat([bytes, Buffer.alloc(28 + FOOTER_FIELDS_BYTES)]);
  mended.write(format === 'sha1' ? 'REFT\x01' : 'REFT\x02');
  if (format === 'sha256') mended.write('s256', 24);
  return mended.fill(0, 8, 16).fill(0xff, 16, 24);
}
