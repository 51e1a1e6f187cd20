import type { Run } from './schema.ts';

/** A run as indented JSON, with each list of numbers on one line. */
export function serializeRun(run: Run): string {
  const fold = (list: string): string => list.replaceAll(/\s/g, '');
  return `${JSON.stringify(run, null, 2).replaceAll(/\[\n[\d\s.,e+-]+\]/g, fold)}\n`;
}
