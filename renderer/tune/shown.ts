/** The run that the view shows. A finished one is always read from the saved runs. */
import { create } from 'zustand';
import type { Run } from '../../engine/runs/schema.ts';
import { type KernelPair, KERNEL_PAIRS, pairId } from '../../solver/index.ts';
import { call, type JobResult, onRefresh } from '../api/index.ts';
import { sameCpu, specOf } from '../measurement/index.ts';
import { reportNoise, showView, useMachine } from '../shell/index.ts';
import { type Mode, refersTo, setForMode, useMode, useSettings } from './settings.ts';

export interface Saved {
  id: string;
  run: Run;
}

/** The parts of the view that a running sweep draws one after another. */
export const PARTS = ['text', 'speed', 'time', 'survival'] as const;
type Part = (typeof PARTS)[number];

export const useShown = create<{
  /** Undefined for the moment it takes to look for saved runs. */
  saved?: Partial<Record<Mode, Saved>>;
  /** The simulated runs that come with the app. */
  shipped: Saved[];
  live: Partial<Record<Part, Run>>;
}>(() => ({ shipped: [], live: {} }));

const isArm = (pair: KernelPair): boolean =>
  KERNEL_PAIRS.some((each) => each.architecture === 'arm64' && pairId(each) === pairId(pair));

/** Whether this CPU is an ARM, or the open run's is. */
function armIsAtHand(mode: Mode): boolean {
  const machines = [
    useMachine.getState().list?.machine,
    useShown.getState().saved?.[mode]?.run.machine,
  ];
  return machines.some((machine) => machine?.features.includes('neon'));
}

/** The simulation that stands in for an ARM pair, where there is no better. */
export function standInFor(pair: KernelPair | undefined): Saved | undefined {
  const { mode, simulatedCpu } = useSettings.getState();
  if (!pair || !isArm(pair) || armIsAtHand(mode)) return undefined;
  const ofMode = useShown.getState().shipped.filter(({ run }) => modeOf(run) === mode);
  return ofMode.find(({ run }) => run.machine.cpu === simulatedCpu) ?? ofMode[0];
}

/** The run that was last measured or opened. */
export function useOpened(): Saved | undefined {
  const mode = useMode();
  return useShown(({ saved }) => saved?.[mode]);
}

/** That run, or the simulation that stands in for the selected kernel. */
export function useSaved(): Saved | undefined {
  const opened = useOpened();
  return useSettings((settings) => standInFor(settings[settings.mode].selection)) ?? opened;
}

/** The points of a running sweep, or else the finished run. */
export function useRun(part: Part = 'text'): Run | undefined {
  const mode = useMode();
  const saved = useSaved();
  return useShown(({ live: { [part]: run } }) => (run && modeOf(run) === mode ? run : saved?.run));
}

export const modeOf = (run: Run): Mode => (run.workload.many ? 'many' : 'one');

type Listed = JobResult<'runs.list'>['runs'][number];

/**
 * The run that was opened, until this machine has a newer one. A sweep that was stopped before it
 * could recommend a kernel is shown only if there is nothing else. `runs` come newest first.
 */
function chooseRun(runs: readonly Listed[], mode: Mode): Listed | undefined {
  const { opened } = useSettings.getState()[mode];
  const own = runs.filter(
    (run) => run.kind === 'tune' && run.thisMachine && run.many === (mode === 'many'),
  );
  const newest = own.find(({ recommended }) => recommended);
  if (newest && newest.createdAt > (opened?.newest ?? '')) return newest;
  return runs.find((run) => run.kind === 'tune' && refersTo(opened, run)) ?? newest ?? own[0];
}

const loadSaved = async ({ id }: Listed): Promise<Saved> => ({
  id,
  run: await call('runs.load', { id }),
});

async function readShown(): Promise<Partial<Record<Mode, Saved>>> {
  const { runs, shipped } = await call('runs.list', {});
  if (useShown.getState().shipped.length === 0)
    useShown.setState({ shipped: await Promise.all(shipped.map(loadSaved)) });
  const load = async (mode: Mode): Promise<Saved | undefined> => {
    const listed = chooseRun([...runs, ...shipped], mode);
    if (!listed) return undefined;
    const known = useShown.getState().saved?.[mode];
    if (known?.id === listed.id && known.run.name === listed.name) return known;
    return loadSaved(listed);
  };
  return { one: await load('one'), many: await load('many') };
}

let latest: Promise<unknown> = Promise.resolve();

export function syncShown(): Promise<unknown> {
  return (latest = latest.then(async () => {
    // The Runs view names a file that cannot be read, and the banner a dead engine.
    const saved = await readShown().catch(() => useShown.getState().saved ?? {});
    useShown.setState({ saved });
    const run = saved[useSettings.getState().mode]?.run;
    const { noise, list } = useMachine.getState();
    if (run && !noise && sameCpu(run.machine, list?.machine)) reportNoise(run.noise);
  }));
}

onRefresh('runs.list', () => void syncShown());

/** Makes a saved run the one that its mode shows. */
export async function pin({ id, run }: Saved): Promise<void> {
  const { runs } = await call('runs.list', {}).catch(() => ({ runs: [] }));
  const newest = runs.find(({ thisMachine }) => thisMachine)?.createdAt ?? '';
  setForMode({ opened: { id, newest }, next: undefined }, modeOf(run));
  await syncShown();
}

/** Shows a saved run in Tune. */
export async function showRun(saved: Saved): Promise<void> {
  const { recommended, points } = saved.run;
  const mode = modeOf(saved.run);
  await syncShown();
  // A stand-in leaves the measured run in place, for when another ISA is chosen.
  if (useShown.getState().shipped.some(({ id }) => id === saved.id) && !armIsAtHand(mode))
    useSettings.setState({ simulatedCpu: saved.run.machine.cpu });
  else await pin(saved);
  setForMode({ selection: specOf((recommended ?? points[0]!).kernel) }, mode);
  if (!useShown.getState().live.text) useSettings.setState({ mode });
  showView('tune');
}
