/**
 * Saved runs: one file each, replaced atomically, with no index to keep in step. So a kill can
 * harm no run but the one being written, and processes need no lock between them.
 */
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { describeError, errorCode, UserError } from '../errors.ts';
import { existsSync, readdir, renameSync, rmSync } from '../file-system.ts';
import { replaceFile } from '../replace-file.ts';
import { dataFolder, dataFolderProblem } from '../settings.ts';
import { readRun } from './read.ts';
import type { Run } from './schema.ts';
import { SIMULATED_IDS, simulatedPath } from './simulated.ts';

export interface SavedRun<Kind extends Run = Run> {
  readonly id: string;
  readonly run: Kind;
  /** Set if the run could only be kept in memory. */
  readonly notice?: string;
}

type ImportedRun = SavedRun & { readonly outcome: 'added' | 'present' | 'repaired' };

/** By id: runs that the data folder refused. They stay usable until the process ends. */
const unsaved = new Map<string, Run>();

export const runsFolder = (): string => join(dataFolder(), 'runs');

export function runPath(id: string): string {
  if (/[/\\\0]/.test(id)) throw new UserError(`${id} is not a saved run's id; list the runs again`);
  if (SIMULATED_IDS.includes(id))
    throw new UserError('a simulated run is part of sha1scope; export a copy to change');
  return join(runsFolder(), `${id}.json`);
}

/** A run's id, hashed from its figures so that two measurements never share one and two copies of a run always do. */
function runId({ createdAt, kind, machine, points }: Run): string {
  const figures = JSON.stringify([machine.cpu, points.map((at) => [at.mibPerSec, at.samples])]);
  const time = createdAt.slice(0, 19).replaceAll(':', '');
  return `${time}-${kind}-${hash('sha256', figures).slice(0, 12)}`;
}

/** A run as indented JSON, with each list of numbers on one line. */
export function serializeRun(run: Run): string {
  const fold = (list: string): string => list.replaceAll(/\s/g, '');
  return `${JSON.stringify(run, null, 2).replaceAll(/\[\n[\d\s.,e+-]+\]/g, fold)}\n`;
}

function write<Kind extends Run>(id: string, run: Kind): SavedRun<Kind> {
  const path = runPath(id);
  try {
    replaceFile(path, serializeRun(run));
    unsaved.delete(id);
    return { id, run };
  } catch (error) {
    unsaved.set(id, run);
    return { id, run, notice: `the run was not saved: ${dataFolderProblem(error)}` };
  }
}

/** Saves a run. If the data folder refuses it, it is kept in memory and a notice is returned, so this never throws. */
export function saveRun<Kind extends Run>(run: Kind): SavedRun<Kind> {
  return write(runId(run), run);
}

/**
 * A run that is here already keeps the name it has been given. If its file is damaged, that is set
 * aside as `ID.json.damaged`, and the imported copy takes its place.
 */
export async function importRun(run: Run): Promise<ImportedRun> {
  const id = runId(run);
  const path = runPath(id);
  if (!unsaved.has(id) && !existsSync(path)) return { ...write(id, run), outcome: 'added' };
  const present = await loadRun(id).catch(() => undefined);
  if (present) return { id, run: present, outcome: 'present' };
  try {
    renameSync(path, `${path}.damaged`);
  } catch (error) {
    throw new UserError(`the damaged ${id}.json was not replaced: ${dataFolderProblem(error)}`);
  }
  return { ...write(id, run), outcome: 'repaired' };
}

export async function loadRun(id: string): Promise<Run> {
  if (SIMULATED_IDS.includes(id)) return readRun(simulatedPath(id));
  return unsaved.get(id) ?? readRun(runPath(id), `${id}.json`);
}

export async function renameRun(id: string, name: string): Promise<SavedRun> {
  return write(id, { ...(await loadRun(id)), name });
}

export function deleteRun(id: string): void {
  const path = runPath(id);
  unsaved.delete(id);
  try {
    if (existsSync(path)) rmSync(path);
  } catch (error) {
    throw new UserError(`the run was not deleted: ${dataFolderProblem(error)}`);
  }
}

/** `summarize` of every run. They are read one at a time, so that many need little memory. */
export async function listRuns<Summary>(summarize: (id: string, run: Run) => Summary) {
  const runs: Summary[] = [];
  const damaged: { file: string; message: string }[] = [];
  const files = await readdir(runsFolder()).catch((error: unknown) => {
    if (!['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) {
      const message = `cannot read ${runsFolder()}: ${describeError(error)}; check its permissions`;
      damaged.push({ file: 'runs', message });
    }
    return [];
  });
  const ids = files.flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []);
  for (const id of new Set([...ids, ...unsaved.keys()])) {
    try {
      runs.push(summarize(id, await loadRun(id)));
    } catch (error) {
      damaged.push({ file: `${id}.json`, message: describeError(error) });
    }
  }
  return { runs, damaged };
}
