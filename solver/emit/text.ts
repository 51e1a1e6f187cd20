/** Numbers and templates, as all emitters write them. */

export const GENERATED_NOTE = 'Emitted by the sha1scope solver (solver/emit). Do not edit.';

export function hex(word: number | string): string {
  return Number(word) === 0 ? '0' : `0x${hexDigits(Number(word))}`;
}

export function hexDigits(word: number): string {
  return (word >>> 0).toString(16).padStart(8, '0');
}

export type Text = string | number | boolean | undefined | readonly Text[];

function linesOf(text: Text): string[] {
  if (typeof text === 'object') return text.flatMap(linesOf);
  return text === false || text === undefined ? [] : `${text}`.split('\n');
}

/**
 * Replaces each {{name}} by its value. Within a line, a list is joined with commas. On a line of its own, a value
 * is written line by line after that line's margin, such as a comment's, and false or undefined leaves no line.
 */
export function fill(template: string, values: Readonly<Record<string, Text>>): string {
  const place = /^([ \t*]*)\{\{(\w+)\}\}\n|\{\{(\w+)\}\}/gm;
  return template.replaceAll(place, (_, margin: string, alone: string, within?: string) => {
    if (within) return [values[within]].flat().join(', ');
    const lines = linesOf(values[alone]).map((line) => `${(margin + line).trimEnd()}\n`);
    return lines.join('');
  });
}

/** Tags a template of source text that begins on the next line. Its indentation in our own source is removed. */
export function source(parts: TemplateStringsArray, ...values: Text[]): string {
  const template = String.raw({ raw: parts }, ...values.map((_, at) => `{{${at}}}`));
  const lines = `${template.replaceAll(/^\n */.exec(template)![0], '\n')}\n`;
  return fill(lines, Object.fromEntries(values.entries())).slice(1, -1);
}

/** A whole file: its last line is ended, and no two empty lines follow each other. */
export const asFile = (text: string): string => `${text.trimEnd()}\n`.replaceAll(/\n{3,}/g, '\n\n');
