/**
 * One reftable file. The format is in git's Documentation/technical/reftable.
 *
 * A table has sections of refs, of objects and of logs. Each is a row of blocks with sorted keys,
 * and then perhaps an index of those blocks. git finds a ref through the index, and within a block
 * through its restart points, and no checksum covers either. So both are compared with the records.
 */
import { crc32 } from 'node:zlib';
import type { ObjectFormat } from '../../../native/git.ts';
import { orElse } from '../../errors.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { Cursor, ID_BYTES } from './bytes.ts';
import { check, Malformed } from './flaw.ts';
import type { StoredRef } from './ref.ts';
import type { Change } from './reflog.ts';
import { inflated } from './zlib.ts';

/** Collects the records as they are read, so that those before a fault are not lost. */
export interface Records {
  readonly refs: StoredRef[];
  /** `key` is the ref's name, a NUL and eight bytes that sort the newest entry first. One with no `change` is deleted. */
  readonly logs: { key: string; change?: Change }[];
}

interface Table extends Records {
  readonly bytes: Buffer;
  readonly file: string;
  readonly idBytes: number;
  headerBytes: number;
  /** Where the footer starts. */
  end: number;
  lastUpdate: number;
  /** The budget for keys' bytes, because prefix compression could expand a small file into gigabytes of them. */
  keyBytesLeft: number;
}

/** A block, as an index lists it. The first block starts at 0, and its length includes the file's header. */
type Block = { readonly start: number; readonly lastKey: string };
type ReadBlock = Block & { readonly next: number };

const FOOTER_FIELDS_BYTES = 44;

function typeAt({ bytes, headerBytes, end }: Table, start: number): string | undefined {
  const at = start || headerBytes;
  return at < end ? bytes.toString('latin1', at, at + 1) : undefined;
}

function readRef(table: Table, key: string, valueType: number, records: Cursor): void {
  check(valueType <= 3, 'ref-type');
  const update = records.varint();
  const { file, refs, idBytes } = table;
  const name = pathFromLatin1(key);
  const source = 'reftable';
  if (valueType === 0) {
    refs.push({ name, file, source, deleted: true });
  } else if (valueType === 3) {
    refs.push({ name, file, source, target: pathFromLatin1(records.text(records.varint())) });
  } else {
    const id = records.hex(idBytes);
    const peeled = valueType === 2 ? records.hex(idBytes) : undefined;
    refs.push({ name, file, source, id, peeled });
  }
  check(update <= table.lastUpdate, 'ref-age');
}

function readLog(table: Table, key: string, valueType: number, records: Cursor): void {
  check(valueType <= 1 && key.at(-9) === '\0', 'log-entry');
  if (valueType === 0) return void table.logs.push({ key });
  const [from, to] = [records.hex(table.idBytes), records.hex(table.idBytes)];
  records.skip(records.varint()); // name
  records.skip(records.varint()); // address
  records.varint(); // time
  records.skip(2); // zone
  records.skip(records.varint()); // message
  table.logs.push({ key, change: { from, to, file: table.file } });
}

/** Reads one block, whose keys must sort after `after`. An index block adds its entries to `indexed`. */
function readBlock(table: Table, start: number, after = '', indexed: Block[] = []): ReadBlock {
  const { bytes } = table;
  const type = typeAt(table, start) ?? '';
  const head = (start === 0 ? table.headerBytes : 0) + 4;
  const length = new Cursor(bytes, start + head - 3).integer(3);
  check('riog'.includes(type) && length >= head + 2, 'block-header');
  let body = bytes.subarray(start + head, start + length);
  let next = start + length;
  if (type === 'g') {
    const stream = bytes.subarray(start + head, table.end);
    const size = length - head;
    const block = orElse(undefined, () => inflated(stream, size));
    check(block?.data.length === size, 'log-block');
    body = block.data;
    next = start + head + block.used;
    table.keyBytesLeft += 16 * length;
  } else {
    check(next <= table.end, 'block-header');
    if (bytes[next] === 0) next = Math.max(next, start + bytes.readUIntBE(5, 3));
  }

  const restartCount = body.readUInt16BE(body.length - 2);
  const recordsEnd = body.length - 2 - 3 * restartCount;
  check(restartCount > 0 && recordsEnd > 0, 'restart-count');
  const restarts = new Cursor(body, recordsEnd, body.length - 2);
  const nextRestart = (): number => (restarts.done ? Infinity : restarts.integer(3) - head);
  let key = '';
  let restart = nextRestart();
  let inOrder = true;
  const startsAtFirst = restart === 0;
  for (const records = new Cursor(body, 0, recordsEnd); !records.done;) {
    const isRestart = records.at === restart;
    const shared = records.varint();
    const lengthAndType = records.varint();
    check(shared <= key.length, 'shared-prefix');
    if (isRestart && shared === 0) restart = nextRestart();
    const previous = key || after;
    key = key.slice(0, shared) + records.text(Math.floor(lengthAndType / 8));
    check((table.keyBytesLeft -= key.length) >= 0, 'long-names');
    inOrder &&= key > previous;
    const valueType = lengthAndType % 8;
    check(type !== 'i' || valueType === 0, 'block-index');
    if (type === 'r') readRef(table, key, valueType, records);
    else if (type === 'g') readLog(table, key, valueType, records);
    else if (type === 'i') indexed.push({ start: records.varint(), lastKey: key });
    // An object record lists the blocks whose refs point to the object. No git command uses it, so it is skipped.
    else for (let left = valueType || records.varint(); left > 0; left--) records.varint();
  }
  check(inOrder, 'name-order');
  check(startsAtFirst && restart === Infinity, 'restarts');
  return { start, next, lastKey: key };
}

/** Reads the section that starts `at`, and returns where the next does. The footer says where its blocks and index are. */
function readSection(table: Table, type: string, at: number, first: number, index: number): number {
  const blocks: Block[] = [];
  const indexed: Block[] = [];
  for (const wanted of [type, 'i']) {
    while (typeAt(table, at) === wanted && (wanted === type || blocks.length > 0)) {
      const block = readBlock(table, at, wanted === type ? blocks.at(-1)?.lastKey : '', indexed);
      blocks.push(block);
      at = block.next;
    }
  }
  check(first === (blocks[0]?.start ?? 0), 'block-header');
  // Each level of an index lists the blocks of the one before it, and the footer has the last.
  const top = indexed.length > 0 ? blocks[indexed.length]?.start : 0;
  check(top === index && (top === 0 || typeAt(table, top) === 'i'), 'block-index');
  for (const [i, { start, lastKey }] of indexed.entries())
    check(start === blocks[i]?.start && lastKey === blocks[i].lastKey, 'block-index');
  return at;
}

function readTable(table: Table, format: ObjectFormat): void {
  const { bytes } = table;
  check(bytes.toString('latin1', 0, 4) === 'REFT', 'signature', 'REFT');
  check(bytes[4] === 1 || bytes[4] === 2, 'version');
  const headerBytes = (table.headerBytes = bytes[4] === 1 ? 24 : 28);
  table.end -= headerBytes + FOOTER_FIELDS_BYTES;
  check(table.end >= headerBytes, 'cut-short');
  table.lastUpdate = Number(bytes.readBigUInt64BE(16) - bytes.readBigUInt64BE(8));
  const hash = bytes.toString('latin1', 24, headerBytes) || 'sha1';
  check(hash === (format === 'sha1' ? 'sha1' : 's256'), 'hash');

  const footer = bytes.subarray(table.end);
  check(footer.subarray(0, headerBytes).equals(bytes.subarray(0, headerBytes)), 'footer');
  check(footer.readUInt32BE(footer.length - 4) === crc32(footer.subarray(0, -4)), 'footer');
  const field = (at: number): number => Number(footer.readBigUInt64BE(headerBytes + 8 * at));
  const objects = readSection(table, 'r', 0, 0, field(0));
  const logs = readSection(table, 'o', objects, Math.floor(field(1) / 32), field(2));
  const end = readSection(table, 'g', logs, field(3), field(4));
  check(typeAt(table, end) === undefined, 'block-header');
}

/** Reads every block that can be read, with no regard for the header, the footer or the indexes. */
function salvage(table: Table): void {
  for (let start = 0; typeAt(table, start) !== undefined;) {
    try {
      start = readBlock(table, start).next;
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      start += table.bytes.readUIntBE(5, 3) || Infinity;
    }
  }
}

/** Adds a table's records to `into`. For a damaged table it adds those that can be read, and then throws a `Malformed`. */
export function parseReftable(bytes: Buffer, file: string, format: ObjectFormat, into: Records) {
  // Until its header is read, a table is taken to be as git writes one, with blocks to its end.
  const assumed = { headerBytes: format === 'sha1' ? 24 : 28, end: bytes.length };
  const limits = { lastUpdate: Infinity, keyBytesLeft: 256 * bytes.length };
  const table = { ...into, ...assumed, ...limits, bytes, file, idBytes: ID_BYTES[format] };
  const before = [into.refs.length, into.logs.length] as const;
  try {
    readTable({ ...table }, format);
  } catch (error) {
    [into.refs.length, into.logs.length] = before;
    salvage(table);
    throw error;
  }
}
