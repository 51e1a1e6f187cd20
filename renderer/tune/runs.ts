/** The runs that Tune can show. A finished one is always read from the saved runs. */
import { create } from 'zustand';
import type { Run } from '../../engine/runs/schema.ts';
import { call, type JobResult, onRefresh } from '../api/index.ts';
import { sameCpu } from '../measurement/index.ts';
import { reportNoise, useMachine } from '../shell/index.ts';
import { type Mode, setForMode, useSettings } from './settings.ts';

export type Saved = { id: string; run: Run };

export const useRuns = create<{
  /** Undefined for the moment it takes to look for saved runs. */
  saved?: Partial<Record<Mode, Saved>>;
  /** The simulated runs that come with the app. */
  simulations: Saved[];
  /** The sweep under way, until its result is saved. It has a run from its first round on. */
  live?: { mode: Mode; run?: Run };
}>(() => ({ simulations: [] }));

export const modeOf = (run: Run): Mode => (run.workload.many ? 'many' : 'one');

export function simulationsOf(mode: Mode): Saved[] {
  return useRuns.getState().simulations.filter(({ run }) => modeOf(run) === mode);
}

type Listed = JobResult<'runs.list'>['runs'][number];

const load = async ({ id }: Listed) => ({ id, run: await call('runs.load', { id }) });

/**
 * Loads the run to show: the one that the user opened, until this machine has a newer one. A sweep that was stopped
 * before it could recommend a kernel is shown only if there is nothing else. `runs` come newest first.
 */
async function loadFor(mode: Mode, runs: readonly Listed[]): Promise<Saved | undefined> {
  const { opened } = useSettings.getState()[mode];
  const sweeps = runs.filter(({ kind, many }) => kind === 'tune' && many === (mode === 'many'));
  const own = sweeps.filter(({ thisMachine }) => thisMachine);
  const newest = own.find(({ recommended }) => recommended);
  const isNewer = newest && newest.createdAt > (opened?.newest ?? '');
  const pinned = isNewer ? undefined : sweeps.find(({ id }) => id === opened?.id);
  const listed = pinned ?? newest ?? own[0];
  if (!listed) return undefined;
  const known = useRuns.getState().saved?.[mode];
  return known?.id === listed.id && known.run.name === listed.name ? known : load(listed);
}

async function readRuns(): Promise<void> {
  const { runs, shipped } = await call('runs.list', {});
  if (useRuns.getState().simulations.length === 0)
    useRuns.setState({ simulations: await Promise.all(shipped.map(load)) });
  const all = [...runs, ...shipped];
  const saved = { one: await loadFor('one', all), many: await loadFor('many', all) };
  useRuns.setState({ saved });
  const run = saved[useSettings.getState().mode]?.run;
  const { noise, list } = useMachine.getState();
  if (run && !noise && sameCpu(run.machine, list?.machine)) reportNoise(run.noise);
}

let latest = Promise.resolve();

/** Reloads the saved runs. It never rejects: the Runs view reports an unreadable file, and the banner a dead engine. */
export function syncRuns(): Promise<void> {
  const keepOld = (): void => useRuns.setState(({ saved = {} }) => ({ saved }));
  return (latest = latest.then(readRuns).catch(keepOld));
}

onRefresh('runs.list', () => void syncRuns());

/** Makes a saved run the one that its mode shows. */
export async function pin({ id, run }: Saved): Promise<void> {
  const { runs } = await call('runs.list', {}).catch(() => ({ runs: [] }));
  const newest = runs.find(({ thisMachine }) => thisMachine)?.createdAt ?? '';
  setForMode({ opened: { id, newest }, next: undefined }, modeOf(run));
  await syncRuns();
}
