/** What `tune` and `bench` share: their flags, and what happens around the measuring. */
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { JobContext } from '../engine/api/job.ts';
import { UserError } from '../engine/errors.ts';
import { type BenchOptions, type MeasureProgress, MOST_RIVALS } from '../engine/measure/options.ts';
import { checkDestination, writeOutput } from '../engine/output-file.ts';
import { tmpdir } from '../engine/paths.ts';
import { type Run, runName } from '../engine/runs/schema.ts';
import { runPath, type SavedRun, serializeRun } from '../engine/runs/store.ts';
import { wholeNumber } from './arguments.ts';
import { EXIT, raiseExitCode } from './exit-code.ts';
import { printable, printError, printJson } from './output.ts';
import { withProgress } from './progress.ts';

export interface CommonFlags {
  quick?: true;
  seconds?: number;
  name?: string;
  rival?: string[];
  output?: string;
  json?: true;
}

function parseName(text: string): string {
  const { data } = runName.safeParse(text);
  if (!data) throw new InvalidArgumentError(`Give 1 to ${runName.maxLength} characters`);
  return data;
}

export function addFlags(command: Command, quickSeconds: number): Command {
  return command
    .option('--quick', `take about ${quickSeconds} seconds in place of a minute`)
    .option(
      '--seconds <N>',
      'take about this long, or as long as 8 rounds need',
      wholeNumber(0, 3600),
    )
    .option('--rival <LIBRARY...>', "time these too: shared libraries, or the reference's sources")
    .option('--name <NAME>', "the run's name in lists (default: the CPU's)", parseName)
    .option('-o, --output <FILE>', 'also write the run to this file')
    .option('--json', 'print the run as JSON');
}

export function atMost(most: number, flag: string, values: string[] = []): string[] {
  if (values.length <= most) return values;
  throw new UserError(`${flag} takes up to ${most} files; time the others in another run`);
}

type Measure<Result extends Run> = (
  common: BenchOptions,
  context: JobContext<MeasureProgress<Result>>,
) => SavedRun<Result> | Promise<SavedRun<Result>>;

/** Measures, and then prints and saves the run. After Ctrl-C, the run holds what was timed until then. */
export async function measureAndReport<Result extends Run>(
  flags: CommonFlags,
  measure: Measure<Result>,
  format: (run: Result) => string,
): Promise<void> {
  const { quick, seconds, name } = flags;
  const rivals = atMost(MOST_RIVALS, '--rival', flags.rival);
  const common = { effort: quick ? 'quick' : 'thorough', seconds, name, rivals } as const;
  if (flags.output !== undefined) checkDestination(flags.output);
  const { id, run, notice } = await withProgress(async (line, signal) => {
    const progress = ({ step, stepSeconds, fraction, secondsLeft }: MeasureProgress<Result>) => {
      if (step) line.update({ label: step, detail: `${stepSeconds} s` });
      else line.update({ label: 'Measuring', fraction, secondsLeft });
    };
    try {
      return await measure(common, { signal, progress });
    } catch (error) {
      throw signal.aborted ? new UserError('cancelled before anything was timed') : error;
    }
  });

  if (flags.json) printJson(run);
  else process.stdout.write(format(run));
  for (const warning of run.warnings) printError(warning);
  for (const { name, reason } of run.failures ?? []) {
    printError(`not timed: ${name}, since ${reason}`);
    raiseExitCode(EXIT.incomplete);
  }
  if (run.cancelled) {
    printError('cancelled; the run holds what was timed until then');
    raiseExitCode(EXIT.incomplete);
  }
  if (notice) printError(notice);
  // If the data folder refused the run and there is no -o or --json, it is saved in the temporary folder.
  const copy = flags.output ?? (notice && !flags.json ? join(tmpdir(), `${id}.json`) : undefined);
  if (copy !== undefined) writeOutput(copy, serializeRun(run));
  if (!flags.json) process.stderr.write(`Saved as ${printable(copy ?? runPath(id))}\n`);
}
