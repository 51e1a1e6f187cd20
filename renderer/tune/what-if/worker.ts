/** Runs the solver off the window's thread, and posts each curve as it grows. */
import { type ModelPoint, type SearchOptions, solveCurve } from '../../../solver/index.ts';

export interface Question {
  searches: SearchOptions[];
  largestBudget: number;
}

export interface Answer {
  search: SearchOptions;
  /** The curve so far, from budget 0. */
  points: ModelPoint[];
  done: boolean;
}

self.onmessage = ({ data: { searches, largestBudget } }: MessageEvent<Question>) => {
  for (const search of searches) {
    const points: ModelPoint[] = [];
    for (const point of solveCurve(search)) {
      points.push(point);
      self.postMessage({ search, points, done: false } satisfies Answer);
      if (point.budget >= largestBudget) break;
    }
    self.postMessage({ search, points, done: true } satisfies Answer);
  }
};
