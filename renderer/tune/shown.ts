/**
 * What Tune has on show: the run, the kernel selected in it, and the workload. It is worked out here
 * and nowhere else, from the settings, the runs and the machine.
 */
import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { Run } from '../../engine/runs/schema.ts';
import type { KernelPair, KernelSpec } from '../../solver/index.ts';
import { shippedPair } from '../../solver/shipped.ts';
import { baseName, formatBytes } from '../kit/format.ts';
import { MOST_NAME_LETTERS, pointOf, specOf } from '../measurement/index.ts';
import { showView, useMachine } from '../shell/index.ts';
import { budgetsOf } from './kernels.ts';
import { type Model, modelOf } from './model.ts';
import { modeOf, pin, type Saved, simulationsOf, syncRuns, useRuns } from './runs.ts';
import { type Mode, setForMode, useSettings, type Workload } from './settings.ts';

/** A file or repository that a saved run measured, and whose path is not known here. */
type Unlocated = { kind: 'unlocated'; name: string; pick: 'file' | 'folder' };

interface Shown {
  mode: Mode;
  run: Run | undefined;
  /** Undefined while the run is being measured. */
  id: string | undefined;
  /** Whether the run is a simulation that stands in for the selected kernel. */
  standsIn: boolean;
  /** Whether a sweep of this mode is under way. Until its first round, `run` is the one before. */
  measuring: boolean;
  /** Whether a sweep of either mode is under way. */
  busy: boolean;
  pair: KernelPair;
  model: Model;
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
  const { saved, live } = useRuns.getState();
  if (live?.mode === mode && live.run) return { run: live.run, id: undefined, standsIn: false };
  const needed = pair && shippedPair(pair)?.architecture === 'arm64' && !armIsAtHand(mode);
  const standIns = needed ? simulationsOf(mode) : [];
  const standIn = standIns.find(({ run }) => run.machine.cpu === simulatedCpu) ?? standIns[0];
  const { run, id } = standIn ?? saved?.[mode] ?? {};
  return { run, id, standsIn: standIn !== undefined };
}

/** The selected kernel, or the nearest that this build has, since a run or a setting may come from another version. */
function selection(): KernelSpec {
  const { mode, [mode]: set } = useSettings.getState();
  const { list } = useMachine.getState();
  const active = mode === 'many' ? list?.activeMany : list?.active;
  const usual = useRuns.getState().saved?.[mode]?.run.recommended?.kernel ?? active;
  const wanted = set.selection ?? specOf(usual ?? 'portable+scalar@0');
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

/** Keeps the old object if the new one is equal, so that the components that read it are not drawn again. */
const kept = <Part>(old: Part | undefined, part: Part): Part => (shallow(old, part) ? old! : part);

function workOut(before?: Shown): Shown {
  const { mode, [mode]: set } = useSettings.getState();
  const { saved, live } = useRuns.getState();
  const { run, id, standsIn } = runFor(set.selection);
  const timed: Shown['workload'] = run
    ? workloadOf(run, set.source?.id === (id ?? saved?.[mode]?.id) ? set.source?.path : undefined)
    : { kind: 'random', messageBytes: mode === 'many' ? 16_384 : 2 ** 20 };
  const workload = kept(before?.workload, set.next ?? timed);
  const measuring = live?.mode === mode;
  const busy = live !== undefined;
  const pair = shippedPair(useSelection.getState())!;
  const model = modelOf(run);
  const pending = !shallow(workload, timed);
  return kept(before, { mode, run, id, standsIn, measuring, busy, pair, model, workload, pending });
}

/** The budget is kept out of `useShown`, so that a chart is not drawn again when only the slider moves. */
export const useSelection = create(selection);
export const useShown = create(() => workOut());
for (const store of [useSettings, useRuns, useMachine]) {
  store.subscribe(() => {
    useSelection.setState((before) => kept(before, selection()));
    useShown.setState(workOut);
  });
}

/** What is shown, with the selected kernel and its point in the run. */
export function useSelected() {
  const shown = useShown();
  const spec = useSelection();
  return { ...shown, spec, point: pointOf(shown.run, spec) };
}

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
