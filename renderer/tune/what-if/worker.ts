/** Runs the solver off the window's thread, and posts each curve as it grows. */
import {
  type Basis,
  type ModelPoint,
  type Plan,
  type SearchOptions,
  solveCurve,
} from '../../../solver/index.ts';

export type Question = SearchOptions & { largestBudget: number; basis: Basis | undefined };

/** The curve so far, from budget 0. */
export type Answer = { question: Question; points: (ModelPoint & { plan: Plan })[]; done: boolean };

const REDRAW_MS = 150;

self.onmessage = ({ data: questions }: MessageEvent<Question[]>) => {
  let postedAt = 0;
  for (const question of questions) {
    const answer: Answer = { question, points: [], done: false };
    for (const point of solveCurve(question, question.basis)) {
      answer.points.push(point);
      if (point.budget >= question.largestBudget) break;
      if (performance.now() - postedAt < REDRAW_MS) continue;
      postedAt = performance.now();
      self.postMessage(answer);
    }
    self.postMessage({ ...answer, done: true });
  }
};
