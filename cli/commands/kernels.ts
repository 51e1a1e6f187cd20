import { type Command, Option } from 'commander';
import { UserError } from '../../engine/errors.ts';
import { chooseKernel } from '../../engine/kernels.ts';
import { byPair } from '../../engine/measure/candidates.ts';
import { type KernelList, listKernels } from '../../engine/measure/machine.ts';
import { pairId } from '../../solver/kernel-id.ts';
import { examples, printJson } from '../output.ts';
import { formatBudgets, formatTable } from '../table.ts';

function format({ machine, kernels, active, builtIn }: KernelList): string {
  const rows = byPair(kernels).map((pair) => [
    pairId(pair[0]!),
    pair[0]!.supported ? 'yes' : 'no',
    String(pair.find((kernel) => kernel.pairDefault)?.budget),
    formatBudgets(pair.map((kernel) => kernel.budget)),
  ]);
  return [
    `${machine.cpu} (${machine.features.join(', ')}), ${machine.compiler}\n`,
    formatTable(['Pair', 'Runs here', 'Default budget', 'Compiled budgets'], rows),
    `Default kernel: ${active}${active === builtIn ? '' : ` (your choice, in place of ${builtIn})`}\n`,
  ].join('\n');
}

export function define(command: Command): void {
  command
    .description("list the compiled kernels, or choose this machine's default")
    .option('--use <ID>', 'make this kernel the default for hashing and verifying')
    .addOption(new Option('--reset', 'go back to the built-in default').conflicts('use'))
    .option('--json', 'print every kernel as JSON')
    .addHelpText('after', examples('sha1scope kernels', 'sha1scope kernels --use portable+scalar'))
    .action((flags: { use?: string; reset?: true; json?: true }) => {
      const choice = flags.reset ? null : flags.use;
      const notice = choice === undefined ? undefined : chooseKernel(choice);
      if (notice) throw new UserError(notice);
      if (flags.json) printJson(listKernels());
      else process.stdout.write(format(listKernels()));
    });
}
