/** The settings whose values git checks before it serves a repository, and dies of. */
import { check } from '../bytes.ts';
import type { ConfigEntry } from './syntax.ts';

const INTEGER = String.raw`\s*[+-]?(0x[\da-f]+|\d+)[kmg]?`;
const BOOLEAN = `true|yes|on|false|no|off||${INTEGER}`;
const whole = (pattern: string): RegExp => new RegExp(`^(${pattern})$`, 'i');

/** Those that git itself writes into a repository's config, and those that tune its storage. */
const KINDS = [
  [
    String.raw`core\.(bare|filemode|ignorecase|symlinks|precomposeunicode|trustctime|quotepath|sparsecheckout(cone)?|commitgraph|multipackindex)|extensions\.(preciousobjects|worktreeconfig|relativeworktrees)|index\.(sparse|skiphash)|pack\.(writereverseindex|usebitmaps)|remote\..*\.promisor`,
    BOOLEAN,
  ],
  [String.raw`core\.logallrefupdates`, `${BOOLEAN}|always`],
  [String.raw`core\.autocrlf`, `${BOOLEAN}|input`],
  [
    String.raw`core\.(repositoryformatversion|compression|loosecompression)|pack\.(compression|window|depth|threads)|index\.version|reftable\.(blocksize|restartinterval)`,
    INTEGER,
  ],
].map((patterns) => patterns.map(whole) as [names: RegExp, values: RegExp]);

export function checkValues(config: readonly ConfigEntry[]): void {
  for (const { name, value = 'true' } of config) {
    const values = KINDS.find(([names]) => names.test(name))?.[1];
    check(!values || values.test(value), `${name} cannot be ${JSON.stringify(value)}`);
  }
}

export const isTrue = (value: string | undefined): boolean =>
  !/^(false|no|off|0*)$/i.test(value ?? 'true');
