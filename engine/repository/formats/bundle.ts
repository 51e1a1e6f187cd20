/** A bundle is lines of text, an empty line, and a pack. See gitformat-bundle(5). */
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { type Bytes, isId, piecesOf } from './bytes.ts';
import type { Flaw } from './flaw.ts';
import type { Root } from './ref.ts';

export interface BundleHeader {
  format: ObjectFormat;
  readonly tips: Root[];
  /** How many commits it builds on, and does not hold. */
  prerequisites: number;
  isFiltered?: true;
  /** Where the pack starts, or where the flaw is. */
  offset: number;
  flaw?: Flaw;
}

export function parseBundleHeader(bytes: Bytes, file: string): BundleHeader {
  const header: BundleHeader = { format: 'sha1', tips: [], prerequisites: 0, offset: 0 };
  const tip = { source: 'bundle', file } as const;

  function take(line: string): Flaw | undefined {
    const [, minus, id = '', name = ''] = /^(-?)(\w+)(?: (.*))?$/s.exec(line) ?? [];
    if (header.offset === 0)
      return /^# v[23] git bundle$/.test(line) ? undefined : ['bundle-start'];
    if (line === '@object-format=sha1') header.format = 'sha1';
    else if (line === '@object-format=sha256') header.format = 'sha256';
    else if (line.startsWith('@filter=')) header.isFiltered = true;
    else if (line.startsWith('@')) return ['bundle-capability', line.slice(0, 80)];
    else if (!isId(id, header.format)) return ['bundle-line'];
    else if (minus) header.prerequisites++;
    else header.tips.push({ ...tip, name: pathFromLatin1(name), id: id.toLowerCase() });
    return undefined;
  }

  for (const { text } of piecesOf(bytes)) {
    if (!text.endsWith('\n')) break;
    for (const [, line = ''] of text.matchAll(/([^\n]*)\n/g)) {
      if (line === '' && header.offset > 0) return { ...header, offset: header.offset + 1 };
      const flaw = take(line);
      if (flaw) return { ...header, flaw };
      header.offset += line.length + 1;
    }
  }
  return { ...header, offset: bytes.size, flaw: ['bundle-unended'] };
}
