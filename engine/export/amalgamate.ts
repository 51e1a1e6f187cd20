/** Joins C files into one text, by doing what their `#include "..."` lines ask and nothing else. */

const LOCAL_INCLUDE = /^#include "(.+)"\n/gm;
const INCLUDE_GUARD = /^#pragma once\n|^#ifndef (\w+_H)\n#define \1\n([^]*)#endif\n$/m;

export const heading = (title: string, rule: string): string =>
  `/* ${`${rule.repeat(4)} ${title} `.padEnd(94, rule)} */`;

/**
 * Writes out `units`, which are among `files`. A header with an include guard comes once, before the
 * first file that needs it, unless it is `written` already; it is then added to that set. Any other
 * is a template, and stands wherever it is included.
 */
export function amalgamate(
  units: readonly string[],
  files: ReadonlyMap<string, string>,
  written: Set<string>,
): string {
  const sections: string[] = [];
  const expand = (path: string): string =>
    files.get(path)!.replace(INCLUDE_GUARD, '$2').replaceAll(LOCAL_INCLUDE, include).trim();
  const write = (path: string): void => {
    written.add(path);
    const text = expand(path);
    sections.push(`${heading(path, '=')}\n${text}\n`);
  };
  const include = (_: string, path: string): string => {
    if (written.has(path)) return '';
    const text = files.get(path);
    if (text === undefined) throw new Error(`${path} is included, but is no source`);
    if (!INCLUDE_GUARD.test(text)) return `/* ---- ${path} */\n${expand(path)}\n/* ---- */\n`;
    write(path);
    return '';
  };
  units.forEach(write);
  return sections.join('\n').replaceAll(/\n{3,}/g, '\n\n');
}
