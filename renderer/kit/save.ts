import { stringify } from 'csv-stringify/browser/esm/sync';

/** A header row, then the data. Numbers stay numbers. */
export type CsvRows = (string | number | boolean | undefined)[][];

/** The bytes of a text that has one character for each, as `atob` gives it. */
export const latin1Bytes = (text: string) => Uint8Array.from(text, (byte) => byte.charCodeAt(0));

/** Saves through the browser's download, for which Electron shows its Save dialog. */
export function saveText(fileName: string, text: string | Uint8Array<ArrayBuffer>): void {
  const link = document.createElement('a');
  link.download = fileName;
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Text that a spreadsheet would run as a formula is written so that it stays text. */
export function saveCsv(fileName: string, rows: CsvRows): void {
  saveText(fileName, stringify(rows, { escape_formulas: true, cast: { boolean: String } }));
}
