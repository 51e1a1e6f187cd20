/** The sweep. Whatever is added to the charts is timed in a whole new one, so all share its rounds. */
import { kernelId, type KernelSpec } from '../../solver/index.ts';
import { call, createTask, type JobInput, sentence } from '../api/index.ts';
import { notify } from '../kit/index.ts';
import { describeProgress, specOf, useRivals } from '../measurement/index.ts';
import { pickPaths, refreshRuns, reportNoise, showView, useMachine } from '../shell/index.ts';
import { keepPlans, type NamedPlan, planFileName, plansFor } from './plan/store.ts';
import { type Settings, setForMode, useSettings, type Workload } from './settings.ts';
import { PARTS, pin, syncShown, useShown } from './shown.ts';
import { nextWorkload, workloadName } from './workload.ts';

/**
 * After each round the parts of the view are drawn one after another, and not while a control is
 * being moved. Otherwise they would hold up the slider.
 */
const PAUSE_MS = 60;
const AT_REST_MS = 250;
const MOST_ASKED_FOR = 32;

let drawing = false;
let touchedAt = 0;
useSettings.subscribe(() => (touchedAt = performance.now()));

function pause(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, PAUSE_MS)));
}

async function drawProgress(): Promise<void> {
  if (drawing) return;
  drawing = true;
  for (const part of PARTS) {
    while (performance.now() - touchedAt < AT_REST_MS) await pause();
    const { status, progress } = sweep.useState.getState();
    if (status !== 'running') break;
    useShown.setState(({ live }) => ({ live: { ...live, [part]: progress?.run } }));
    await pause();
  }
  drawing = false;
}

export const sweep = createTask('measure.tune', {
  label: 'Measuring',
  describe: describeProgress,
  onStart: ({ many }) => useSettings.setState({ mode: many ? 'many' : 'one' }),
  onProgress({ run }) {
    if (!run) return;
    reportNoise(run.noise);
    void drawProgress();
  },
});

// A failure does not stay under another run.
useSettings.subscribe((now, before) => now.mode !== before.mode && sweep.reset());
useShown.subscribe((now, before) => {
  const { mode } = useSettings.getState();
  if (now.saved?.[mode]?.id !== before.saved?.[mode]?.id) sweep.reset();
});

/** True until the sweep's result has taken the place of its live points. */
export function useMeasuring(): boolean {
  const live = useShown((shown) => shown.live.text !== undefined);
  return sweep.useState(({ status }) => status === 'running') || live;
}

export async function pickWorkload(kind: 'file' | 'folder'): Promise<Workload | undefined> {
  const title = kind === 'file' ? 'Tune on a file' : 'Tune on a repository';
  const [path] = await pickPaths({ title, kind });
  return path === undefined ? undefined : { kind: 'path', path };
}

function sweepInput(settings: Settings, workload: Workload): JobInput<'measure.tune'> {
  const { mode, effort, compiler } = settings;
  return {
    effort,
    workload,
    compiler,
    many: mode === 'many',
    stages: true,
    name: workload.kind === 'path' ? workloadName(workload) : undefined,
    rivals: useRivals.getState().paths,
  };
}

/** What is new in a sweep stays in later ones, but only once it has been timed. */
interface Additions {
  kernel?: KernelSpec;
  plan?: NamedPlan;
  compiler?: Settings['compiler'];
}

export async function measure({ kernel, plan, compiler }: Additions = {}): Promise<void> {
  if (!useShown.getState().saved) await syncShown();
  const settings = { ...useSettings.getState(), ...(compiler && { compiler }) };
  const { mode } = settings;
  const before = useShown.getState().saved?.[mode];
  const wanted = nextWorkload(settings, before);
  const workload = wanted.kind === 'unlocated' ? await pickWorkload(wanted.pick) : wanted;
  if (!workload) return;
  const asked = [...(settings[mode].also ?? []), ...(kernel ? [kernelId(kernel)] : [])];
  const built = useMachine.getState().list?.kernels.filter(({ supported }) => supported) ?? [];
  const also = [...new Set(asked)]
    .filter((id) => built.some((each) => each.id === id))
    .slice(-MOST_ASKED_FOR);
  const plans = plansFor(mode, plan);

  const result = await sweep.start({
    ...sweepInput(settings, workload),
    also,
    plans: plans.map((each) => ({ ...each, file: planFileName(each) })),
  });
  if (result) {
    const { id, run, notice } = result;
    if (compiler) useSettings.setState({ compiler });
    if (run.recommended || !before) {
      if (workload.kind === 'path') setForMode({ source: { id, path: workload.path } }, mode);
      setForMode({ also }, mode);
      keepPlans(mode, plans);
      await pin(result);
    } else {
      notify('Stopped too early for a recommendation, so the last result stays on show.', 'info');
    }
    // Someone who has a kernel in view, or moved the slider meanwhile, does not lose it.
    const unmoved = useSettings.getState()[mode].selection === settings[mode].selection;
    if (run.recommended && unmoved && !kernel && !plan) {
      setForMode({ selection: specOf(run.recommended.kernel) }, mode);
    }
    refreshRuns();
    reportNoise(run.noise);
    if (notice) notify(sentence(notice), 'warning');
  }
  if (sweep.useState.getState().status !== 'running') useShown.setState({ live: {} });
}

/** A repository is hashed as many messages, so that is how it is timed unless the user says not. */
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
