/** The settings whose values git checks before it serves a repository, and dies of. */
import { check } from '../bytes.ts';
import type { ConfigEntry } from './syntax.ts';

// These patterns mean the same to JavaScript and to `grep -E`, which the repair script gives them to.
const INTEGER = '[ \t]*[+-]?(0x[0-9a-f]+|[0-9]+)[kmg]?';
const BOOLEAN = `(true|yes|on|false|no|off|${INTEGER})?`;

/** Those that git itself writes into a repository's config, and those that tune its storage. */
const KINDS = [
  [
    String.raw`core\.(bare|filemode|ignorecase|symlinks|precomposeunicode|trustctime|quotepath|sparsecheckout(cone)?|commitgraph|multipackindex)|extensions\.(preciousobjects|worktreeconfig|relativeworktrees)|index\.(sparse|skiphash)|pack\.(writereverseindex|usebitmaps)|remote\.[^=]*\.promisor`,
    BOOLEAN,
  ],
  [String.raw`core\.logallrefupdates`, `${BOOLEAN}|always`],
  [String.raw`core\.autocrlf`, `${BOOLEAN}|input`],
  [
    String.raw`core\.(repositoryformatversion|compression|loosecompression)|pack\.(compression|window|depth|threads)|index\.version|reftable\.(blocksize|restartinterval)`,
    INTEGER,
  ],
];

/** For `NAME=VALUE` in any case: whether the setting is among those, and whether it may be so. */
export const CHECKED_SETTING = `^(${KINDS.map(([names]) => names).join('|')})=`;
export const SOUND_SETTING = `^(${KINDS.map(([names, values]) => `(${names})=(${values})`).join('|')})$`;
const [CHECKED, SOUND] = [new RegExp(`${CHECKED_SETTING}$`, 'i'), new RegExp(SOUND_SETTING, 'i')];

export function checkValues(config: readonly ConfigEntry[]): void {
  for (const { name, value = 'true' } of config) {
    const isSound = !CHECKED.test(`${name}=`) || SOUND.test(`${name}=${value}`);
    check(isSound, `${name} cannot be ${JSON.stringify(value)}`);
  }
}

export const isTrue = (value: string | undefined): boolean =>
  !/^(false|no|off|0*)$/i.test(value ?? 'true');
