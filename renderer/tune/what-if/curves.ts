/** The curves of the what-if panel: which are wanted, and what the solver has found of them. */
import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { LANES, type SearchOptions } from '../../../solver/index.ts';
import { errorText, useRunningTask } from '../../api/index.ts';
import { notify, type SeriesStyle } from '../../kit/index.ts';
import { largestBudget } from '../charts/scales.ts';
import { useBasis } from '../model.ts';
import { useSettings } from '../settings.ts';
import { useRun, useSelectedPair } from '../shown.ts';
import type { Answer, Question } from './worker.ts';

interface Step {
  label: string;
  search: SearchOptions;
  style: SeriesStyle;
}

export interface Curve extends Step {
  points: Answer['points'];
  done: boolean;
}

const STEP_STYLES: SeriesStyle[] = [
  { colour: 'var(--series-8)', dash: '2 2' },
  { colour: 'var(--series-8)', dash: '7 3' },
];
const WANTED_STYLE = { colour: 'var(--ink)', dash: '9 2 2 2' };

const useAnswers = create<Record<string, Answer>>(() => ({}));

/** What a curve depends on, besides its search. */
type Scope = Omit<Question, 'searches'>;

const keyOf = ({ lanes, shape, effort }: SearchOptions, scope: Scope): string =>
  JSON.stringify([lanes, shape, effort, scope.largestBudget, scope.basis]);

function useScope(): Scope {
  const limit = largestBudget(useSelectedPair().isa);
  const basis = useBasis(useRun());
  return useMemo(() => ({ largestBudget: limit, basis }), [limit, basis]);
}

/** The searches to compare, from the plainest to the wanted one, with one option changed at each step. */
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

/** The what-if curves to draw. There are none unless the what-if panel is open. */
export function useWhatIfCurves(): Curve[] {
  const open = useSettings(({ tab }) => tab === 'what-if');
  const wanted = useWantedSearch();
  const scope = useScope();
  const answers = useAnswers();
  return (open ? stepsTo(wanted) : []).map((step) => ({
    points: [],
    done: false,
    ...answers[keyOf(step.search, scope)],
    ...step,
  }));
}

function solve(question: Question): () => void {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data: answer }: MessageEvent<Answer>) => {
    useAnswers.setState({ [keyOf(answer.search, question)]: answer });
  };
  worker.onerror = ({ message }) => notify(errorText(`the solver failed: ${message}`), 'bad');
  worker.postMessage(question);
  return () => worker.terminate();
}

/** Solves the wanted curves. It pauses while a task runs, so as not to spoil that task's timing. */
export function useSolver(): { paused: boolean } {
  const wanted = useWantedSearch();
  const scope = useScope();
  const paused = useRunningTask(({ running }) => running !== undefined);
  useEffect(() => {
    const searches = stepsTo(wanted)
      .map(({ search }) => search)
      .filter((search) => !useAnswers.getState()[keyOf(search, scope)]?.done);
    if (!paused && searches.length > 0) return solve({ searches, ...scope });
  }, [wanted, scope, paused]);
  return { paused };
}
