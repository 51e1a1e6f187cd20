import { type Command, Option } from 'commander';
import { UserError } from '../../engine/errors.ts';
import { chooseKernel, type Use } from '../../engine/kernels.ts';
import { byPair } from '../../engine/measure/candidates.ts';
import { type KernelList, listKernels } from '../../engine/measure/machine.ts';
import { pairId } from '../../solver/kernel-id.ts';
import { printJson } from '../output.ts';
import { formatBudgets, formatTable } from '../table.ts';

function format(list: KernelList): string {
  const { machine, kernels } = list;
  const choice = (active: string, builtIn: string): string =>
    active === builtIn ? active : `${active} (your choice, in place of ${builtIn})`;
  const rows = byPair(kernels).map((pair) => [
    pairId(pair[0]!),
    String(pair[0]!.width),
    pair[0]!.supported ? 'yes' : 'no',
    String(pair.find((kernel) => kernel.pairDefault)?.budget),
    formatBudgets(pair.map((kernel) => kernel.budget)),
  ]);
  return [
    `${machine.cpu} (${[machine.cpuModel ?? [], machine.features].flat().join(', ')}), ${machine.compiler}\n`,
    formatTable(['Pair', 'Width', 'Runs here', 'Default budget', 'Compiled budgets'], rows),
    list.core === 'native'
      ? 'Core: native'
      : `Core: WebAssembly, which is slower, because ${list.coreNotice}`,
    `Default kernel: ${choice(list.active, list.builtIn)}`,
    `For many messages: ${choice(list.activeMany, list.builtInMany)}\n`,
  ].join('\n');
}

export const EXAMPLES = [
  'sha1scope kernels',
  'sha1scope kernels --use portable+scalar',
  'sha1scope kernels --use avx2x8+bitslice --many',
];

export function define(command: Command): void {
  command
    .description("list the compiled kernels, or choose this machine's default")
    .option('--use <ID>', 'make this kernel the default for one message')
    .option('--many', 'with --use or --reset: the default for many messages, as when verifying')
    .addOption(new Option('--reset', 'go back to the built-in defaults').conflicts('use'))
    .option('--json', 'print every kernel as JSON')
    .action((flags: { use?: string; many?: true; reset?: true; json?: true }) => {
      const choice = flags.reset ? null : flags.use;
      const unflagged: Use[] = flags.reset ? ['one', 'many'] : ['one'];
      for (const use of flags.many ? (['many'] as const) : unflagged) {
        const notice = choice === undefined ? undefined : chooseKernel(choice, use);
        if (notice) throw new UserError(notice);
      }
      if (flags.json) printJson(listKernels());
      else process.stdout.write(format(listKernels()));
    });
}
