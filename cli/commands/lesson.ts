import type { Command } from 'commander';
import { lessonPage } from '../../engine/lab/lesson.ts';
import { writeOutput } from '../../engine/output-file.ts';
import { printable } from '../output.ts';

export const EXAMPLES = ['sha1scope lesson -o lesson.html'];

export function define(command: Command): void {
  command
    .summary('write the Collisions lesson as one web page')
    .description(
      'Write the Collisions lesson as one HTML page. It works from disk or any static host, ' +
        'makes no request, and keeps dropped files in the browser.',
    )
    .requiredOption('-o, --output <file>', 'the page to write')
    .option('--json', 'print one JSON document')
    .action(async ({ output, json }: { output: string; json?: boolean }) => {
      const page = await lessonPage();
      writeOutput(output, page);
      const report = json
        ? JSON.stringify({ path: output, bytes: Buffer.byteLength(page) })
        : `Wrote ${printable(output)}. Open it in a browser.`;
      process.stdout.write(`${report}\n`);
    });
}
