/** Tune's sweep. Adding a kernel or a plan to the charts starts a whole new sweep, so that all are timed in the same rounds. */
import { shallow } from 'zustand/shallow';
import { existsIn, kernelId, type KernelSpec } from '../../solver/index.ts';
import { call, createTask } from '../api/index.ts';
import { notify } from '../kit/index.ts';
import { announceRun, describeProgress, specOf, useRivals } from '../measurement/index.ts';
import { pickPaths, reportNoise, showView, useMachine } from '../shell/index.ts';
import { keepPlans, type NamedPlan, planFileName, plansFor, usePlans } from './plan/store.ts';
import { pin, syncRuns, useRuns } from './runs.ts';
import { type Settings, setForMode, useSettings, type Workload } from './settings.ts';
import { useShown, workloadName } from './shown.ts';

/** A round is not drawn within this time of a change to a control, since drawing it would hold up the slider. */
const AT_REST_MS = 250;
const MOST_ASKED_FOR = 32;

let touchedAt = 0;
useSettings.subscribe(() => (touchedAt = performance.now()));

export const sweep = createTask('measure.tune', {
  label: 'Measuring',
  describe: describeProgress,
  onStart: ({ many }) => useRuns.setState({ live: { mode: many ? 'many' : 'one' } }),
  onProgress({ run }) {
    if (!run || performance.now() - touchedAt < AT_REST_MS) return;
    reportNoise(run.noise);
    useRuns.setState(({ live }) => ({ live: live && { ...live, run } }));
  },
});

// Showing another run or mode clears the last sweep's error.
useRuns.subscribe(({ saved }, before) => shallow(saved, before.saved) || sweep.reset());
useSettings.subscribe((now, before) => now.mode !== before.mode && sweep.reset());

export async function pickWorkload(kind: 'file' | 'folder'): Promise<Workload | undefined> {
  const title = kind === 'file' ? 'Tune on a file' : 'Tune on a repository';
  const [path] = await pickPaths({ title, kind });
  return path === undefined ? undefined : { kind: 'path', path };
}

/** What a sweep adds to the one before. An addition is kept for later sweeps only once it has been timed. */
interface Additions {
  kernel?: KernelSpec;
  plan?: NamedPlan;
  compiler?: Settings['compiler'];
}

export async function measure({ kernel, plan, compiler }: Additions = {}): Promise<void> {
  if (!useRuns.getState().saved) await syncRuns();
  const settings = useSettings.getState();
  const { mode } = settings;
  const before = useRuns.getState().saved?.[mode];
  const wanted = useShown.getState().workload;
  const workload = wanted.kind === 'unlocated' ? await pickWorkload(wanted.pick) : wanted;
  if (!workload) return;
  // Go and Rust hash one message at a time, and are not timed in stages.
  const chosen = compiler ?? settings.compiler;
  const lang = (mode === 'one' && chosen?.lang) || 'c';
  const asked = [...(settings[mode].also ?? []), ...(kernel ? [kernelId(kernel)] : [])];
  const built = useMachine.getState().list?.kernels.filter(({ supported }) => supported) ?? [];
  const also = [...new Set(asked)]
    .filter((id) => built.some((each) => each.id === id && existsIn(lang, each)))
    .slice(-MOST_ASKED_FOR);
  const plans = plansFor(mode, plan);

  const result = await sweep.start({
    effort: settings.effort,
    workload,
    compiler: (chosen?.lang ?? 'c') === lang ? chosen : undefined,
    many: mode === 'many',
    stages: lang === 'c',
    name: workload.kind === 'path' ? workloadName(workload) : undefined,
    rivals: useRivals.getState().paths,
    also,
    plans: plans.map((each) => ({ ...each, file: planFileName(each) })),
  });
  if (result) {
    const { id, run } = result;
    if (compiler) useSettings.setState({ compiler });
    if (run.recommended || !before) {
      if (workload.kind === 'path') setForMode({ source: { id, path: workload.path } }, mode);
      setForMode({ also }, mode);
      keepPlans(mode, plans);
      await pin(result);
    } else {
      notify('Stopped too early for a recommendation, so the last result stays on show.', 'info');
    }
    // The recommended kernel is selected, unless the user asked for a kernel or plan, is editing one, or moved the slider.
    const now = useSettings.getState();
    const editing = now.tab === 'own-plan' && usePlans.getState()[mode].draft;
    const unmoved = now[mode].selection === settings[mode].selection;
    if (run.recommended && unmoved && !kernel && !plan && !editing) {
      setForMode({ selection: specOf(run.recommended.kernel) }, mode);
    }
    const choice = mode === 'many' ? 'Many' : 'One';
    if (now.mode !== mode) notify(`The sweep has ended. Choose “${choice}” to see it.`, 'info');
    announceRun(result);
  }
  if (sweep.useState.getState().status !== 'running') useRuns.setState({ live: undefined });
}

/** Sets the next workload. A repository switches Tune to many messages, since that is how its objects are hashed. */
export async function chooseWorkload(next: Workload): Promise<void> {
  if (next.kind === 'path') {
    const found = await call('shell.classify', { paths: [next.path] }).catch(() => []);
    if (found[0]?.kind === 'repository') useSettings.setState({ mode: 'many' });
  }
  setForMode({ next });
}

/** Shows Tune and sweeps on this repository. */
export function tuneOn(path: string): void {
  useSettings.setState({ mode: 'many' });
  setForMode({ next: { kind: 'path', path } });
  showView('tune');
  void measure();
}
