import { type Command, Option } from 'commander';
import { UserError } from '../../engine/errors.ts';
import { writeOutput } from '../../engine/output-file.ts';
import { readPlan } from '../../engine/plan.ts';
import { SIMULATED_CORES, simulatedId } from '../../engine/runs/simulated.ts';
import { loadRun } from '../../engine/runs/store.ts';
import { formatPercent, shareCurve } from '../../engine/runs/meaning/index.ts';
import * as solver from '../../solver/index.ts';
import type { Condition, Isa, IsaPlan, PlanDocument } from '../../solver/index.ts';
import { wholeNumber } from '../arguments.ts';
import { printable, printJson } from '../output.ts';
import { formatTable } from '../table.ts';

function format(plan: PlanDocument): string {
  const cells = (each: Condition): string[] => [solver.formatCondition(each), each.dvs.join(' ')];
  const prefix = plan.groups.flatMap((group, index) =>
    group.flatMap((condition, lane) =>
      condition ? [[`${index}`, `${lane}`, ...cells(condition)]] : [],
    ),
  );
  const ranks = Object.entries(plan.ranks).map(([dv, rank]) => [
    dv,
    `${rank}`,
    `${solver.FULL_RANKS[dv]}`,
    formatPercent(2 ** -rank, 3),
  ]);
  const table = (header: string[], rows: string[][]) =>
    rows.length > 0 ? [formatTable(header, rows)] : [];
  return [
    ...table(['Group', 'Lane', 'Prefix condition', 'Keeps alive'], prefix),
    ...table(['Tail condition', 'Keeps alive'], plan.tail.map(cells)),
    formatTable(['DV', 'Rank', 'Of', 'Survives the prefix'], ranks),
    `${plan.isa}, budget ${plan.budget}: ${prefix.length} conditions in ${plan.groups.length} groups, and ${plan.tail.length} in the tail.`,
    `${formatPercent(plan.tailEntry, 2)} of random blocks enter the tail (the floor is ${formatPercent(solver.FLOOR.tailEntry, 2)}), and ${formatPercent(plan.tailEntryPadded)} of padded last blocks.`,
    `${plan.expectedSurvivors.toFixed(4)} DVs survive the prefix of a random block, on average.\n`,
  ].join('\n');
}

/** Formats a user's plan, and compares its tail entry with that of the shipped plan of the same budget. */
function formatScore(plan: PlanDocument): string {
  const groups = plan.groups.length;
  const { tailEntry } = solver.shippedPlan(plan.isa, groups);
  return `${format(plan)}The shipped plan of budget ${groups} lets ${formatPercent(tailEntry, 2)} of random blocks enter the tail.\n`;
}

async function listBudgets(isa: Isa, json: boolean): Promise<void> {
  const runs = await Promise.all(SIMULATED_CORES.map((core) => loadRun(simulatedId(core, false))));
  const curves = runs.map(shareCurve);
  const budgets = solver.shippedCurve(isa).map((point) => {
    const shares = curves.map((curve) => curve[`armv8+${isa}@${point.budget}`]);
    const byCore = SIMULATED_CORES.map((core, at) => [core, shares[at]] as const);
    return { ...point, ...(shares[0] && { simulatedOfPlain: Object.fromEntries(byCore) }) };
  });
  if (json) return printJson({ isa, lanes: solver.LANES[isa], budgets });
  const simulated = budgets.some(({ simulatedOfPlain }) => simulatedOfPlain);
  const cpus = simulated ? runs.map(({ name }) => name) : [];
  const rows = budgets.map(({ budget, tailEntry, expectedSurvivors, simulatedOfPlain = {} }) => [
    `${budget}`,
    formatPercent(tailEntry, 2),
    expectedSurvivors.toFixed(4),
    ...Object.values(simulatedOfPlain).map((share) => formatPercent(share!)),
  ]);
  process.stdout.write(formatTable(['Budget', 'Tail entry', 'DVs left', ...cpus], rows));
  if (simulated)
    process.stdout.write(`\nSimulated speeds are of armv8+${isa}, as a share of plain SHA-1.\n`);
}

type Flags = { isa?: Isa; budget?: number; output?: string; json?: true };

function show(plan: IsaPlan, { output, json }: Flags, describe: typeof format): void {
  if (output !== undefined) writeOutput(output, solver.serializePlan(plan));
  if (json) printJson(solver.planDocument(plan));
  else if (output !== undefined) process.stdout.write(`Wrote ${printable(output)}\n`);
  else process.stdout.write(describe(solver.planDocument(plan)));
}

export const EXAMPLES = [
  'sha1scope plan --isa neon',
  'sha1scope plan --isa sse2 --budget 26 -o mine.json',
  'sha1scope plan mine.json',
];

export function define(command: Command): void {
  command
    .description("show a budget's prefix and tail, list an ISA's budgets, or score a plan file")
    .argument('[FILE]', 'a plan of your own, to check and score')
    .addOption(new Option('--isa <ISA>', 'for any CPU').choices(solver.ISAS))
    .option('--budget <N>', 'the most groups that the prefix may have', wholeNumber(0))
    .option('-o, --output <FILE>', 'write it as a file to edit, for --plan of tune and export')
    .option('--json', 'print the plan or the list as JSON')
    .action(async (file: string | undefined, flags: Flags) => {
      const { isa, budget, output, json = false } = flags;
      if (file !== undefined) {
        if ((isa ?? budget) !== undefined)
          throw new UserError('a plan file has its own ISA and budget; leave out those flags');
        return show(await readPlan(file), flags, formatScore);
      }
      if (!isa) throw new UserError('no plan is named; give --isa ISA, or a plan file');
      if (budget !== undefined)
        return show({ isa, ...solver.shippedPlan(isa, budget) }, flags, format);
      if (output !== undefined) throw new UserError('-o writes one plan; add --budget N');
      return listBudgets(isa, json);
    });
}
