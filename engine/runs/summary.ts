import type { Point, Run } from './schema.ts';

/** What a list shows of a run. */
export interface RunSummary {
  readonly kind: Run['kind'];
  readonly name: string;
  readonly createdAt: string;
  readonly cpu: string;
  readonly compiler: string;
  readonly workload: string;
  readonly cancelled: boolean;
  readonly recommended: string;
  /** The recommended kernel's share of plain SHA-1's speed. */
  readonly ofPlain: number;
}

export function recommendedPoint({ points, recommended }: Run): Point {
  return points.find((point) => point.kernel === recommended.kernel)!;
}

export function summarizeRun(run: Run): RunSummary {
  return {
    kind: run.kind,
    name: run.name,
    createdAt: run.createdAt,
    cpu: run.machine.cpu,
    compiler: run.machine.compiler,
    workload: run.workload.description,
    cancelled: run.cancelled,
    recommended: run.recommended.kernel,
    ofPlain: recommendedPoint(run).mibPerSec / run.plain.mibPerSec,
  };
}

/** Each kernel's share of its own machine's plain SHA-1, which puts unlike machines on one scale. */
export function shareCurve({ points, plain }: Run): Record<string, number> {
  return Object.fromEntries(points.map((at) => [at.kernel, at.mibPerSec / plain.mibPerSec]));
}
