import type { Command } from 'commander';
import { writeOutput } from '../../engine/output-file.ts';
import { witnessSet } from '../../solver/witness-set.ts';
import { printJson } from '../output.ts';

export const EXAMPLES = ['sha1scope witnesses -o witnesses.json'];

export function define(command: Command): void {
  command
    .description('write test data for a collision detector, for each of the 32 DVs')
    .option('-o, --output <FILE>', 'the file to write (default: stdout)')
    .option('--json', 'the same: the data is always JSON')
    .action(({ output }: { output?: string }) => {
      if (output === undefined) printJson(witnessSet());
      else writeOutput(output, `${JSON.stringify(witnessSet(), null, 2)}\n`);
    });
}
