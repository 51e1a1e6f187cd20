/** The one way in for a run file, whoever wrote it and whatever editor last saved it. */
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { describeError, UserError } from '../errors.ts';
import { recommend } from '../measure/recommend.ts';
import { decodeText } from '../text.ts';
import { type Run, RUN_FORMAT, RUN_VERSION, runSchema } from './schema.ts';

/** Several times the largest run that a sweep can make, even in UTF-16. */
export const MOST_RUN_MIB = 32;

const REMEDY = '"sha1scope tune -o FILE" makes one';

const envelope = z.looseObject({ format: z.literal(RUN_FORMAT), version: z.int().positive() });
type Envelope = z.output<typeof envelope>;

/**
 * Entry N turns version N + 1 into the next. A change that old files would fail adds one to
 * RUN_VERSION, one entry here, and a file of the new version to the tests' fixtures.
 */
const UPGRADERS: readonly ((older: Envelope) => Envelope)[] = [];

function unusable(label: string, cause: string, remedy = REMEDY): UserError {
  return new UserError(`cannot use ${label} as a run: ${cause}; ${remedy}`);
}

function parseJson(text: string, label: string): unknown {
  if (text.trim() === '') throw unusable(label, 'it is empty');
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(describeError(error))?.[1];
    const line = position && text.slice(0, Number(position)).split('\n').length;
    throw unusable(label, `it is not JSON, or is cut short${line ? ` (line ${line})` : ''}`);
  }
}

/** A file cut down to some of its points, as with jq, may have lost the one it recommends. */
function withItsOwnAdvice(run: Run): Run {
  const { kernel } = run.recommended;
  if (run.points.some((point) => point.kernel === kernel)) return run;
  return { ...run, recommended: recommend(run.points, kernel) };
}

/** `label` is how errors name the file. */
export function parseRun(bytes: Uint8Array, label: string): Run {
  const { data: document } = envelope.safeParse(parseJson(decodeText(bytes), label));
  if (!document) throw unusable(label, `it lacks the format "${RUN_FORMAT}" and a version number`);
  if (document.version > RUN_VERSION) {
    const cause = `its format version, ${document.version}, is newer than the ${RUN_VERSION} that this release reads`;
    throw unusable(label, cause, 'upgrade sha1scope');
  }
  const upgrades = UPGRADERS.slice(document.version - 1);
  const parsed = runSchema.safeParse(upgrades.reduce((older, step) => step(older), document));
  if (parsed.success) return withItsOwnAdvice(parsed.data);
  const { path, message } = parsed.error.issues[0]!;
  const cause = `it is damaged at ${z.core.toDotPath(path)} (${message})`;
  throw unusable(label, cause, 'copy it again or measure afresh');
}

export async function readRun(path: string, label = path): Promise<Run> {
  const unreadable = (error: unknown): never => {
    throw unusable(label, describeError(error), 'check its path and permissions');
  };
  const stats = await stat(path).catch(unreadable);
  if (stats.isDirectory()) throw unusable(label, 'it is a folder', 'name the files in it');
  if (!stats.isFile()) throw unusable(label, 'it is a device, pipe or socket', 'save it to a file');
  if (stats.size > MOST_RUN_MIB << 20) throw unusable(label, `it is over ${MOST_RUN_MIB} MiB`);
  return parseRun(await readFile(path).catch(unreadable), label);
}
