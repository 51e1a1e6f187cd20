/** The ways in which a file can fail to be as its format says. `report/flaws.ts` has their words. */

// prettier-ignore
export type FlawCode =
  // Any file
  | 'missing' | 'empty' | 'cut-short' | 'record-cut-short' | 'signature' | 'version' | 'checksum'
  // Config
  | 'syntax' | 'value' | 'no-value' | 'format-version' | 'needs-version-1' | 'extension'
  | 'object-format' | 'ref-storage' | 'include-count' | 'include-depth' | 'include-condition'
  // One ref
  | 'ref-name' | 'no-id' | 'null-id' | 'no-branch' | 'no-target' | 'lost-target' | 'hops'
  | 'inside-ref' | 'replacements' | 'replaced-twice'
  // packed-refs
  | 'packed-unended' | 'packed-line' | 'packed-name' | 'packed-order'
  // Reftables and their list
  | 'unended' | 'no-text' | 'table-elsewhere' | 'hash' | 'footer' | 'block-header' | 'block-index'
  | 'restart-count' | 'restarts' | 'shared-prefix' | 'long-names' | 'name-order' | 'ref-type'
  | 'ref-age' | 'log-entry' | 'log-block'
  // The staging index
  | 'entry-flags' | 'entry-null-id' | 'entry-order' | 'long-paths' | 'path-length' | 'cache-tree'
  | 'index-extension' | 'shared-missing' | 'shared-checksum' | 'shared-entry' | 'shared-replaced'
  // Derived files
  | 'contents' | 'no-chunk' | 'chain-line' | 'layer-missing' | 'layer-other' | 'layer-order'
  | 'commit-list' | 'lost-commit' | 'lost-commits' | 'lost-pack' | 'other-pack' | 'other-index'
  // Bundles
  | 'bundle-start' | 'bundle-line' | 'bundle-unended' | 'bundle-capability';

/** A code, and the names or numbers that its words quote. */
export type Flaw = readonly [code: FlawCode, ...quoted: (string | number)[]];

/** What a parser throws. */
export class Malformed extends Error {
  readonly flaw: Flaw;
  /** Set by a caller that reads several files, such as a config and its includes. */
  file: string | undefined;

  constructor(...flaw: Flaw) {
    super(flaw[0]);
    this.flaw = flaw;
  }
}

export function check(holds: unknown, ...flaw: Flaw): asserts holds {
  if (!holds) throw new Malformed(...flaw);
}
