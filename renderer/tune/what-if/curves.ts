/** The curves of the what-if panel: which are wanted, and what the solver has found of them. */
import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { LANES, type ModelPoint, type SearchOptions } from '../../../solver/index.ts';
import { errorText, useRunningTask } from '../../api/index.ts';
import { notify, type SeriesStyle } from '../../kit/index.ts';
import { largestBudget } from '../charts/scales.ts';
import { useSelectedPair } from '../selection.ts';
import { useSettings } from '../settings.ts';
import type { Answer, Question } from './worker.ts';

interface Step {
  label: string;
  search: SearchOptions;
  style: SeriesStyle;
}

export interface Curve extends Step {
  points: ModelPoint[];
  done: boolean;
}

const REDRAW_MS = 150;
const STEP_STYLES: SeriesStyle[] = [
  { colour: 'var(--series-8)', dash: '2 2' },
  { colour: 'var(--series-5)', dash: '7 3' },
];
const WANTED_STYLE = { colour: 'var(--series-7)', dash: '9 2 2 2' };

const useAnswers = create<Record<string, Answer>>(() => ({}));

const keyOf = ({ lanes, shape, effort }: SearchOptions, limit: number): string =>
  [lanes, shape, effort, limit].join();

/** From the plainest search to the wanted one, a step at a time. */
function stepsTo(wanted: SearchOptions): Step[] {
  const { lanes, shape, effort } = wanted;
  const steps: Omit<Step, 'style'>[] = [
    { label: 'Greedy', search: { lanes, shape: 'shared-bits', effort: 'greedy' } },
  ];
  if (effort !== 'greedy') {
    steps.push({ label: '+ local search', search: { lanes, shape: 'shared-bits', effort } });
  }
  if (shape === 'per-lane-bits') steps.push({ label: '+ per-lane bits', search: wanted });
  return steps.map((step, index) => ({
    ...step,
    style: (index < steps.length - 1 && STEP_STYLES[index]) || WANTED_STYLE,
  }));
}

export function useWantedSearch(): SearchOptions {
  const whatIf = useSettings((settings) => settings.whatIf);
  const { isa } = useSelectedPair();
  // Bit planes have a search of their own, and budgets on about the scale of four vector lanes.
  const lanes = whatIf.lanes ?? LANES[isa === 'bitslice' ? 'sse2' : isa];
  return useMemo(() => ({ ...whatIf, lanes }), [whatIf, lanes]);
}

/** None unless the what-if panel is open. */
export function useWhatIfCurves(): Curve[] {
  const open = useSettings(({ tab }) => tab === 'what-if');
  const wanted = useWantedSearch();
  const limit = largestBudget(useSelectedPair().isa);
  const answers = useAnswers();
  return (open ? stepsTo(wanted) : []).map((step) => ({
    points: [],
    done: false,
    ...answers[keyOf(step.search, limit)],
    ...step,
  }));
}

function solve(question: Question): () => void {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  let drawnAt = 0;
  worker.onmessage = ({ data: answer }: MessageEvent<Answer>) => {
    if (!answer.done && performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    useAnswers.setState({ [keyOf(answer.search, question.largestBudget)]: answer });
  };
  worker.onerror = ({ message }) => notify(errorText(`the solver failed: ${message}`), 'bad');
  worker.postMessage(question);
  return () => worker.terminate();
}

/** Solves the wanted curves, except while a job runs, whose timing that would spoil. */
export function useSolver(): { paused: boolean } {
  const wanted = useWantedSearch();
  const limit = largestBudget(useSelectedPair().isa);
  const paused = useRunningTask(({ running }) => running !== undefined);
  useEffect(() => {
    const searches = stepsTo(wanted)
      .map(({ search }) => search)
      .filter((search) => !useAnswers.getState()[keyOf(search, limit)]?.done);
    if (!paused && searches.length > 0) return solve({ searches, largestBudget: limit });
  }, [wanted, limit, paused]);
  return { paused };
}
