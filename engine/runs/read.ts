/** Parses, upgrades and validates a run file, whoever wrote it and whatever editor last saved it. */
import { z } from 'zod';
import { UserError } from '../errors.ts';
import { parseJson, readSmallFile, type Refusal } from '../json.ts';
import { FEWEST_USEFUL_SAMPLES } from '../measure/statistics.ts';
import { benchCommand, tuneCommand } from './command.ts';
import { recommend, recommendedPoint, shippedPoints } from './meaning/index.ts';
import { type Run, RUN_FORMAT, RUN_VERSION, runSchema } from './schema.ts';

const envelope = z.looseObject({ format: z.literal(RUN_FORMAT), version: z.int().positive() });

function refusal(label: string): Refusal {
  return (cause, remedy = '"sha1scope tune -o FILE" makes one') =>
    new UserError(`cannot use ${label} as a run: ${cause}; ${remedy}`);
}

/** Updates the earliest runs, which hold no command and whose warnings say "This machine is". */
function withLaterFields(run: Run): Run {
  const { kind, effort, workload } = run;
  run.command ||= kind === 'bench' ? benchCommand({ effort }) : tuneCommand({ effort }, workload);
  run.warnings = run.warnings.map((text) => text.replace(/^This machine is/, 'The machine was'));
  return run;
}

/**
 * Drops the intervals and advice that a file's samples do not support. The earliest runs have both from any
 * number of samples, and a file cut down with jq may have lost the point that it recommends.
 */
function withFoundedClaims(run: Run): Run {
  const rows = run.kind === 'bench' ? run.rows : [];
  for (const speed of [run.plain, ...run.points, ...rows]) {
    if (speed.samples.length < FEWEST_USEFUL_SAMPLES) speed.interval = null;
  }
  const sampled = run.machine.simulated || shippedPoints(run).every(({ interval }) => interval);
  const founded = recommendedPoint(run) && sampled;
  if (founded || !run.recommended) return run;
  return { ...run, recommended: recommend(shippedPoints(run), run.recommended.kernel) };
}

/** `label` is how errors name the file. */
export function parseRun(bytes: Uint8Array, label: string): Run {
  const unusable = refusal(label);
  const document = envelope.safeParse(parseJson(bytes, unusable)).data;
  if (!document) throw unusable(`it lacks the format "${RUN_FORMAT}" and a version number`);
  const { version, command = '' } = document;
  if (version > RUN_VERSION) {
    const cause = `its format version, ${version}, is newer than the ${RUN_VERSION} that this release reads`;
    throw unusable(cause, 'upgrade sha1scope');
  }
  const parsed = runSchema.safeParse({ ...document, command });
  if (parsed.success) return withFoundedClaims(withLaterFields(parsed.data));
  const { path, message } = parsed.error.issues[0]!;
  const cause = `it is damaged at ${z.core.toDotPath(path)} (${message})`;
  throw unusable(cause, 'copy it again or measure afresh');
}

export async function readRun(path: string, label = path): Promise<Run> {
  return parseRun(await readSmallFile(path, refusal(label)), label);
}
