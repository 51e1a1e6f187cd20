/**
 * What Tune has on show: the run, the kernel selected in it, and the workload. It is worked out here
 * and nowhere else, from the settings, the runs and the machine.
 */
import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { Run } from '../../engine/runs/schema.ts';
import type { KernelPair, KernelSpec } from '../../solver/index.ts';
import { shippedPair } from '../../solver/shipped.ts';
import { baseName, formatBytes } from '../kit/index.ts';
import { MOST_NAME_LETTERS, specOf } from '../measurement/index.ts';
import { showView, useMachine } from '../shell/index.ts';
import { budgetsOf } from './kernels.ts';
import { modeOf, pin, type Saved, syncRuns, useRuns } from './runs.ts';
import { type Mode, setForMode, useSettings, type Workload } from './settings.ts';

/** A file or repository that a saved run measured, and whose path is not known here. */
type Unlocated = { kind: 'unlocated'; name: string; pick: 'file' | 'folder' };

interface Shown {
  run: Run | undefined;
  /** Undefined while the run is being measured. */
  id: string | undefined;
  /** Whether the run is a simulation that stands in for the selected kernel. */
  standsIn: boolean;
  /** Whether a sweep of this mode is under way. Until its first round, `run` is the one before. */
  measuring: boolean;
  selection: KernelSpec;
  pair: KernelPair;
  /** The workload that Measure would time, and whether it differs from the shown run's. */
  workload: Workload | Unlocated;
  pending: boolean;
}

/** Whether this CPU is an ARM, or the saved run's is. */
function armIsAtHand(mode: Mode): boolean {
  const machines = [useMachine.getState().list, useRuns.getState().saved?.[mode]?.run];
  return machines.some((each) => each?.machine.features.includes('neon'));
}

/** The run to show for a pair: the sweep under way, or a simulation if it needs an ARM and none is at hand, or the saved run. */
export function runFor(pair: KernelPair | undefined): Pick<Shown, 'run' | 'id' | 'standsIn'> {
  const { mode, simulatedCpu } = useSettings.getState();
  const { saved, simulations, live } = useRuns.getState();
  if (live?.mode === mode && live.run) return { run: live.run, id: undefined, standsIn: false };
  const needed = pair && shippedPair(pair)?.architecture === 'arm64' && !armIsAtHand(mode);
  const standIns = needed ? simulations.filter(({ run }) => modeOf(run) === mode) : [];
  const standIn = standIns.find(({ run }) => run.machine.cpu === simulatedCpu) ?? standIns[0];
  const { run, id } = standIn ?? saved?.[mode] ?? {};
  return { run, id, standsIn: standIn !== undefined };
}

/** The nearest kernel that this build has, since a run or a setting may come from another version. */
function nearestKernel(wanted: KernelSpec): KernelSpec {
  const pair = { compress: shippedPair(wanted)?.compress ?? 'portable', isa: wanted.isa };
  const distance = (budget: number): number => Math.abs(budget - wanted.budget);
  return { ...pair, budget: budgetsOf(pair).reduce((a, b) => (distance(b) < distance(a) ? b : a)) };
}

function workloadOf(run: Run, path: string | undefined): Shown['workload'] {
  const { kind, messageBytes, description } = run.workload;
  if (kind === 'random') return { kind, messageBytes };
  if (kind === 'crowded') return { kind };
  if (path !== undefined) return { kind: 'path', path };
  const name = run.name === run.machine.cpu ? description : run.name;
  return { kind: 'unlocated', name, pick: kind === 'file' ? kind : 'folder' };
}

/** Derives what is shown. An unchanged part stays the same object, so that the components that read it are not drawn again. */
function workOut(before: Partial<Shown>): Shown {
  const kept = <Part>(old: Part | undefined, part: Part): Part =>
    shallow(old, part) ? old! : part;
  const { mode, [mode]: set } = useSettings.getState();
  const { saved, live } = useRuns.getState();
  const { list } = useMachine.getState();
  const { run, id, standsIn } = runFor(set.selection);
  const active = mode === 'many' ? list?.activeMany : list?.active;
  const usual = saved?.[mode]?.run.recommended?.kernel ?? active ?? 'portable+scalar@0';
  const { budget, ...pair } = nearestKernel(set.selection ?? specOf(usual));
  const timed: Shown['workload'] = run
    ? workloadOf(run, set.source?.id === (id ?? saved?.[mode]?.id) ? set.source?.path : undefined)
    : { kind: 'random', messageBytes: mode === 'many' ? 16_384 : 2 ** 20 };
  const workload = set.next ?? timed;
  return {
    run,
    id,
    standsIn,
    measuring: live?.mode === mode,
    selection: kept(before.selection, { ...pair, budget }),
    pair: kept(before.pair, pair),
    workload: kept(before.workload, workload),
    pending: !shallow(workload, timed),
  };
}

export const useShown = create(() => workOut({}));
for (const store of [useSettings, useRuns, useMachine])
  store.subscribe(() => useShown.setState(workOut));

export const useRun = (): Run | undefined => useShown(({ run }) => run);
export const useMeasuring = (): boolean => useShown(({ measuring }) => measuring);
export const useSelection = (): KernelSpec => useShown(({ selection }) => selection);
/** The selected pair without its budget, so that a chart is not drawn again when only the budget moves. */
export const useSelectedPair = (): KernelPair => useShown(({ pair }) => pair);

export function workloadName(workload: Shown['workload']): string {
  if (workload.kind === 'random') return `Random, ${formatBytes(workload.messageBytes)}`;
  if (workload.kind === 'crowded') return 'Crowded blocks';
  if (workload.kind === 'unlocated') return workload.name;
  // Every repository's own folder is called .git, so the name is taken from the folder above it.
  const name = baseName(workload.path.replace(/(?<=.)[/\\]\.git[/\\]?$/, ''));
  return name.trim().slice(0, MOST_NAME_LETTERS) || 'Unnamed';
}

/** Shows a saved run in Tune. */
export async function showRun(saved: Saved): Promise<void> {
  const { recommended, points, machine } = saved.run;
  const mode = modeOf(saved.run);
  await syncRuns();
  // A shipped simulation is not pinned, so that the measured run comes back when another ISA is chosen.
  if (useRuns.getState().simulations.some(({ id }) => id === saved.id) && !armIsAtHand(mode))
    useSettings.setState({ simulatedCpu: machine.cpu });
  else await pin(saved);
  setForMode({ selection: specOf((recommended ?? points[0]!).kernel) }, mode);
  useSettings.setState({ mode });
  showView('tune');
}
