import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { measureJobs } from '../../engine/measure/jobs.ts';
import {
  MESSAGE_BYTES,
  MOST_PLANS,
  type PlanChoice,
  type SweepOptions,
  type WorkloadChoice,
} from '../../engine/measure/options.ts';
import { SWEEP_SECONDS } from '../../engine/measure/sweep.ts';
import { writeOutput } from '../../engine/output-file.ts';
import { readPlan } from '../../engine/plan.ts';
import { REPORT_FORMATS, writeReport, writeSweep } from '../../engine/runs/report.ts';
import { runName, type TuneRun } from '../../engine/runs/schema.ts';
import { SIMULATED_CORES, type SimulatedCore, simulatedId } from '../../engine/runs/simulated.ts';
import { loadRun, serializeRun } from '../../engine/runs/store.ts';
import { COMPRESSIONS, ISAS, type Language, LANGUAGES } from '../../solver/kernel-id.ts';
import { wholeNumber } from '../arguments.ts';
import { addFlags, atMost, type CommonFlags, measureAndReport } from '../measurement.ts';
import { printJson } from '../output.ts';

/** The options that a flag of the same name gives as they are. */
type SameNamed = Pick<SweepOptions, 'isa' | 'compress' | 'also' | 'many' | 'stages'>;

interface Flags extends CommonFlags, SameNamed {
  kernel?: string[];
  workload?: string;
  crowded?: true;
  messageBytes?: number;
  plan?: string[];
  lang?: Language;
  cc?: string;
  cflags?: string;
  format?: (typeof REPORT_FORMATS)[number];
  simulated?: SimulatedCore;
}

function workloadOf({ workload, crowded, messageBytes }: Flags): WorkloadChoice {
  if (workload !== undefined) return { kind: 'path', path: workload };
  return crowded ? { kind: 'crowded' } : { kind: 'random', messageBytes };
}

async function planChoice(path: string): Promise<PlanChoice> {
  const name = basename(path, '.json').slice(0, runName.maxLength!).trim() || 'plan';
  return { name, file: basename(path), plan: await readPlan(path) };
}

async function optionsOf(flags: Flags): Promise<Omit<SweepOptions, 'effort'>> {
  const { isa, compress, kernel: kernels, also, many, stages, lang = 'c', cc, cflags } = flags;
  const plans = await Promise.all(atMost(MOST_PLANS, '--plan', flags.plan).map(planChoice));
  const builtIn = lang === 'c' && (cc ?? cflags) === undefined;
  const compiler = builtIn ? undefined : { lang, command: cc, flags: cflags };
  const workload = workloadOf(flags);
  return { workload, many, stages, isa, compress, kernels, also, plans, compiler };
}

/** The only flags that go with --simulated. It prints a shipped run, so flags that shape a sweep would have no effect. */
const FLAGS_OF_SIMULATED = ['many', 'format', 'output', 'json'];

async function showSimulated(core: SimulatedCore, flags: Flags): Promise<void> {
  const run = await loadRun(simulatedId(core, flags.many ?? false));
  if (flags.output !== undefined) writeOutput(flags.output, serializeRun(run));
  if (flags.json) printJson(run);
  else process.stdout.write(writeReport(run, flags.format ?? 'text'));
}

export const EXAMPLES = [
  'sha1scope tune --quick',
  'sha1scope tune --quick --lang go',
  'sha1scope tune --workload . -o this-server.json',
  'sha1scope tune --quick --stages --plan mine.json --rival libcrypto.so.3 --format text',
];

export function define(command: Command): void {
  command
    .description('time the kernels on this CPU and recommend one')
    .addOption(new Option('--isa <ISA>', 'time every budget of just this ISA').choices(ISAS))
    .addOption(new Option('--compress <NAME>', 'just this compression').choices(COMPRESSIONS))
    .option('--kernel <ID...>', 'just these kernels')
    .option('--also <ID...>', 'these kernels as well, such as a budget that --quick skips')
    .option('--workload <PATH>', "time on a file or on a repository's objects")
    .addOption(new Option('--crowded', 'time on the worst-case input').conflicts('workload'))
    .addOption(
      new Option(
        '--message-bytes <N>',
        'time on random messages of this size (default: 1 MiB, or 16 KiB with --many)',
      )
        .argParser(wholeNumber(MESSAGE_BYTES.min, MESSAGE_BYTES.one.max))
        .conflicts(['workload', 'crowded']),
    )
    .option('--many', 'time many messages at once (the default for a repository, pack or bundle)')
    .option('--no-many', 'time one message at a time')
    .option('--stages', "split each kernel's time into compression, prefix, tail and recompression")
    .option('--plan <FILE...>', 'compile these plans, and time them beside the kernels')
    .addOption(
      new Option('--lang <NAME>', 'time them as exported in this language').choices(LANGUAGES),
    )
    .option('--cc <COMMAND>', 'time the kernels as this compiler builds them')
    .option('--cflags <FLAGS>', 'with these flags');
  addFlags(command, SWEEP_SECONDS.quick);
  const others = command.options.map((option) => option.attributeName());
  command
    .addOption(
      new Option('--format <FORMAT>', 'print a report of 72 columns, to send')
        .choices(REPORT_FORMATS)
        .conflicts('json'),
    )
    .addOption(
      new Option('--simulated <CORE>', 'time nothing, and give the shipped run of this ARM core')
        .choices(SIMULATED_CORES)
        .conflicts(others.filter((name) => !FLAGS_OF_SIMULATED.includes(name))),
    )
    .action(async (flags: Flags) => {
      if (flags.simulated) return showSimulated(flags.simulated, flags);
      const options = await optionsOf(flags);
      await measureAndReport<TuneRun>(
        flags,
        (common, context) => measureJobs['measure.tune'].run({ ...common, ...options }, context),
        (run) => (flags.format ? writeReport(run, flags.format) : writeSweep(run)),
      );
    });
}
