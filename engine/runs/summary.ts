import type { Point, Run } from './schema.ts';

/** What a list shows of a run. */
export interface RunSummary {
  readonly kind: Run['kind'];
  readonly name: string;
  readonly createdAt: string;
  readonly cpu: string;
  readonly cpuModel: string | undefined;
  readonly architecture: string;
  readonly simulated: boolean;
  readonly compiler: string;
  readonly workload: string;
  readonly many: boolean;
  readonly cancelled: boolean;
  /** Null if the run was stopped too soon to recommend one. */
  readonly recommended: string | null;
  /** The recommended kernel's share of plain SHA-1's speed. */
  readonly ofPlain: number | null;
}

/** All but the user's own plans. Each has an id of its own. */
export function shippedPoints({ points }: Pick<Run, 'points'>): Point[] {
  return points.filter(({ plan }) => !plan);
}

export function recommendedPoint(run: Run): Point | undefined {
  return shippedPoints(run).find((point) => point.kernel === run.recommended?.kernel);
}

export function summarizeRun(run: Run): RunSummary {
  const best = recommendedPoint(run);
  return {
    kind: run.kind,
    name: run.name,
    createdAt: run.createdAt,
    cpu: run.machine.cpu,
    cpuModel: run.machine.cpuModel,
    architecture: run.machine.architecture,
    simulated: run.machine.simulated ?? false,
    compiler: run.machine.compiler,
    workload: run.workload.description,
    many: run.workload.many ?? false,
    cancelled: run.cancelled,
    recommended: best?.kernel ?? null,
    ofPlain: best ? best.mibPerSec / run.plain.mibPerSec : null,
  };
}

/** Each kernel's share of its own machine's plain SHA-1, which puts unlike machines on one scale. */
export function shareCurve(run: Run): Record<string, number> {
  const share = ({ kernel, mibPerSec }: Point) =>
    [kernel, mibPerSec / run.plain.mibPerSec] as const;
  return Object.fromEntries(shippedPoints(run).map(share));
}
