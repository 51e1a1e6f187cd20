import type { Command } from 'commander';
import { indexPack } from '../../engine/repository/index-pack.ts';
import { examples, printable } from '../output.ts';
import { addReaderOptions, type ReaderFlags } from '../repository/options.ts';
import { runAndReport } from '../repository/report.ts';

export function define(command: Command): void {
  addReaderOptions(command)
    .summary('verify a pack and write its index')
    .description(
      'Verify a pack and write its version 2 index, byte for byte as git would. ' +
        'Nothing is written unless the verdict is "verified".',
    )
    .argument('<pack>', 'a pack file')
    .option('-o, --output <file>', "the index to write (default: the pack's name, with .idx)")
    .addHelpText('after', examples('sha1scope index-pack incoming.pack -o incoming.idx'))
    .action(async (pack: string, flags: ReaderFlags & { output?: string }) => {
      const { output = `${pack.replace(/\.pack$/, '')}.idx`, ...rest } = flags;
      const { verdict } = await runAndReport(rest, (options) => indexPack(pack, output, options));
      if (flags.json) return;
      console.log(verdict === 'verified' ? `Wrote ${printable(output)}` : 'No index was written.');
    });
}
