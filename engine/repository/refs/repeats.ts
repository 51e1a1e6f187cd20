/**
 * A server may have a million packed refs, and making strings and objects of them all takes ten times
 * as long as `git fsck`. Many only repeat the id of an earlier one, and so need nothing new. This
 * checks those lines as bytes, and leaves the rest to the parser.
 */
import { pathToLatin1 } from '../../paths.ts';
import { isRefName, type StoredRef } from './ref.ts';

const [NEWLINE, SPACE, SLASH, CARET, HASH, ZEROS] = [0x0a, 0x20, 0x2f, 0x5e, 0x23, 0x30303030];
/** Bytes that are allowed anywhere in a name. */
const IS_PLAIN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w\x80-\xff-]/.test(String.fromCharCode(byte))),
);
/** Names that share this many bytes are both branches, or neither is. */
const KIND_BYTES = 'refs/heads/'.length;

/**
 * Where the `loose` refs bear on packed ones, sorted: the first packed ref from each of these names
 * on may be overridden by one, be its target, or be around or inside it.
 */
function namesNear(loose: readonly StoredRef[]): Buffer[] {
  const names = new Set<string>();
  for (const { name, target } of loose) {
    if (target) names.add(target.replace(/^(main-worktree|worktrees\/[^/]+)\//, ''));
    names.add(`${name}/`);
    for (let end = name.length; end > 0; end = name.lastIndexOf('/', end - 1)) {
      names.add(name.slice(0, end));
    }
  }
  return Array.from(names, pathToLatin1)
    .sort()
    .map((name) => Buffer.from(name, 'latin1'));
}

function isBefore(bytes: Buffer, start: number, end: number, other: Buffer): boolean {
  let at = 0;
  while (start + at < end && bytes[start + at] === other[at]) at++;
  return at < other.length && (start + at === end || bytes[start + at]! < other[at]!);
}

/**
 * A `packed-refs` file without the lines that repeat an id of `digits` digits, and their number.
 * Undefined unless all names are allowed, in order, and outside one another.
 */
export function withoutRepeats(
  bytes: Buffer,
  digits: number,
  loose: readonly StoredRef[],
): { rest: Buffer; repeats: number } | undefined {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const near = namesNear(loose);
  const rest = Buffer.allocUnsafe(bytes.length);
  /** Where an id was first seen, by its first digits. */
  const seen = new Map<number, number>();
  /** The lengths of the earlier names that the present one starts with. */
  const starts = [-1];
  let [restBytes, copiedUpTo, repeats, nearAt, previous, previousEnd] = [0, 0, 0, 0, 0, 0];

  for (let line = bytes[0] === HASH ? bytes.indexOf(NEWLINE) + 1 : 0; line < bytes.length;) {
    const name = line + digits + 1;
    if (bytes[name - 1] !== SPACE) return undefined;
    let end = name;
    for (; previous < previousEnd && bytes[end] === bytes[previous]; previous++) end++;
    const shared = end - name;
    const byte = bytes[end] ?? NEWLINE;
    if (byte === NEWLINE || (previous < previousEnd && byte < bytes[previous]!)) return undefined;
    while (starts.at(-1)! > shared) starts.pop();
    if (starts.at(-1) === shared && byte === SLASH) return undefined;

    let isPlain = true;
    for (end = name; end < bytes.length && bytes[end] !== NEWLINE; end++) {
      if (!IS_PLAIN[bytes[end]!])
        isPlain &&= bytes[end] === SLASH && IS_PLAIN[bytes[end + 1]!] === 1;
    }
    if (end === bytes.length) return undefined;
    if (!isPlain && !isRefName(bytes.toString('latin1', name, end))) return undefined;
    starts.push(end - name);
    previous = name;
    previousEnd = end;

    if (shared < KIND_BYTES) seen.clear();
    const isPeeled = bytes[end + 1] === CARET;
    let isNear = false;
    for (; nearAt < near.length && !isBefore(bytes, name, end, near[nearAt]!); nearAt++)
      isNear = true;
    const first = words.getInt32(line);
    if (!isPeeled && !isNear && first !== ZEROS) {
      const key = (first * 16 + words.getInt32(line + 4)) & 0x3fffffff;
      const earlier = seen.get(key);
      let same = 0;
      if (earlier === undefined) seen.set(key, line);
      else
        while (same < digits && words.getInt32(line + same) === words.getInt32(earlier + same))
          same += 4;
      if (same === digits) {
        if (line > copiedUpTo) restBytes += bytes.copy(rest, restBytes, copiedUpTo, line);
        copiedUpTo = end + 1;
        repeats++;
      }
    }
    line = isPeeled ? bytes.indexOf(NEWLINE, end + 1) + 1 || bytes.length : end + 1;
  }
  restBytes += bytes.copy(rest, restBytes, copiedUpTo);
  return { rest: rest.subarray(0, restBytes), repeats };
}
