/** The curves of the what-if panel: which are wanted, and what the solver has found of them. */
import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { LANES, shippedCurve } from '../../../solver/index.ts';
import { errorText } from '../../api/index.ts';
import { notify } from '../../kit/index.ts';
import { useSettings } from '../settings.ts';
import { useShown } from '../shown.ts';
import type { Answer, Question } from './worker.ts';

const STEP_DASHES = ['2 2', '7 3'];
const WANTED_STYLE = { colour: 'var(--ink)', dash: '9 2 2 2' };

const useAnswers = create<Record<string, Answer | undefined>>(() => ({}));
const keyOf = ({ lanes, shape, effort, largestBudget, basis }: Question): string =>
  JSON.stringify([lanes, shape, effort, largestBudget, basis]);

/** The searches to compare, by their labels: from the plainest to the wanted one, with one option changed at each step. */
function stepsTo(wanted: Question): [string, Question][] {
  const shared: Question = { ...wanted, shape: 'shared-bits' };
  const steps: [string, Question][] = [['Greedy', { ...shared, effort: 'greedy' }]];
  if (wanted.effort !== 'greedy') steps.push(['+ local search', shared]);
  if (wanted.shape === 'per-lane-bits') steps.push(['+ per-lane bits', wanted]);
  return steps;
}

export function useWhatIf() {
  const whatIf = useSettings((settings) => settings.whatIf);
  const { pair, model } = useShown();
  const answers = useAnswers();
  const wanted = useMemo((): Question => {
    // This search cannot make bit-sliced plans. Their budgets are on about the scale of SSE2's, so its lanes stand in.
    const lanes = whatIf.lanes ?? LANES[pair.isa === 'bitslice' ? 'sse2' : pair.isa];
    const largestBudget = shippedCurve(pair.isa).length - 1;
    return { ...whatIf, lanes, largestBudget, basis: model.basis };
  }, [whatIf, pair.isa, model]);
  const curves = stepsTo(wanted).map(([label, question], step, { length }) => {
    const { points = [], done = false } = answers[keyOf(question)] ?? {};
    const style =
      step < length - 1 ? { colour: 'var(--series-8)', dash: STEP_DASHES[step] } : WANTED_STYLE;
    return { label, style, points, done, at: (budget: number) => points[budget]?.tailEntry };
  });
  return { wanted, curves };
}

/** Solves the steps to the wanted search that have no whole answer yet. */
export function useSolver(wanted: Question, paused: boolean): void {
  useEffect(() => {
    const questions = stepsTo(wanted).map(([, question]) => question);
    const open = questions.filter((question) => !useAnswers.getState()[keyOf(question)]?.done);
    if (paused || open.length === 0) return;
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Answer>) =>
      useAnswers.setState({ [keyOf(data.question)]: data });
    worker.onerror = ({ message }) => notify(errorText(`the solver failed: ${message}`), 'bad');
    worker.postMessage(open);
    return () => worker.terminate();
  }, [wanted, paused]);
}
