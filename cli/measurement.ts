/** What `tune` and `bench` share: their flags, and what happens around the measuring. */
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { JobContext } from '../engine/api/job.ts';
import { UserError } from '../engine/errors.ts';
import type { BenchOptions, MeasureProgress } from '../engine/measure/options.ts';
import { type Run, runName } from '../engine/runs/schema.ts';
import { runPath, type SavedRun } from '../engine/runs/store.ts';
import { checkDestination, writeRun } from '../engine/runs/write.ts';
import { wholeNumber } from './arguments.ts';
import { EXIT, raiseExitCode } from './exit-code.ts';
import { printable, printError, printJson } from './output.ts';
import { withProgress } from './progress.ts';

export interface MeasurementFlags {
  quick?: true;
  seconds?: number;
  name?: string;
  output?: string;
  json?: true;
}

function parseName(text: string): string {
  const { data } = runName.safeParse(text);
  if (!data) throw new InvalidArgumentError(`Give 1 to ${runName.maxLength} characters`);
  return data;
}

export function measurementFlags(command: Command, quickSeconds: number): Command {
  return command
    .option('--quick', `take about ${quickSeconds} seconds in place of a minute`)
    .option(
      '--seconds <N>',
      'take about this long, or as long as 8 rounds need',
      wholeNumber(0, 3600),
    )
    .option('--name <NAME>', "the run's name in lists (default: the CPU's)", parseName)
    .option('-o, --output <FILE>', 'also write the run to this file')
    .option('--json', 'print the run as JSON');
}

export function commonOptions({ quick, seconds, name }: MeasurementFlags): BenchOptions {
  return { effort: quick ? 'quick' : 'thorough', seconds, name };
}

export function describeRun({ machine, noise }: Run): string {
  return printable(`${machine.cpu}, ${machine.compiler}, noise ${noise.level}`);
}

/** Ctrl-C ends the measuring early. What it had found is still printed and saved. */
export async function measureAndReport<Result extends Run>(
  flags: MeasurementFlags,
  measure: (
    context: JobContext<MeasureProgress<Result>>,
  ) => SavedRun<Result> | Promise<SavedRun<Result>>,
  format: (run: Result) => string,
): Promise<void> {
  if (flags.output !== undefined) checkDestination(flags.output);
  const { id, run, notice } = await withProgress(async (line, signal) => {
    try {
      return await measure({
        signal,
        progress: ({ fraction, secondsLeft }) =>
          line.update({ label: 'Measuring', fraction, secondsLeft }),
      });
    } catch (error) {
      throw signal.aborted ? new UserError('cancelled before anything was timed') : error;
    }
  });

  if (flags.json) printJson(run);
  else process.stdout.write(format(run));
  for (const warning of run.warnings) printError(warning);
  if (run.cancelled) {
    printError('cancelled; the run holds what was timed until then');
    raiseExitCode(EXIT.incomplete);
  }
  if (notice) printError(notice);
  // With nowhere else to go, the raw samples go to the temporary folder.
  const copy = flags.output ?? (notice && !flags.json ? join(tmpdir(), `${id}.json`) : undefined);
  if (copy !== undefined) writeRun(copy, run);
  if (!flags.json) process.stderr.write(`Saved as ${printable(copy ?? runPath(id))}\n`);
}
