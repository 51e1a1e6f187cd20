/** A run's one result, and what a list shows of it. */
import type { BenchRun, Machine, Row, Run, Subject, Throughput } from '../schema.ts';
import { fastest, recommendedPoint, shippedPoints } from './points.ts';

export function sizesOf({ rows }: BenchRun): number[] {
  return [...new Set(rows.map((row) => row.size))].sort((a, b) => a - b);
}

export function rowAt({ rows }: BenchRun, { name }: Subject, size: number): Row | undefined {
  return rows.find((row) => row.name === name && row.size === size);
}

/** A benchmark's rows of some subjects, at the size for which its kernels were chosen. */
export function rowsOf(run: BenchRun, wanted: (subject: Subject) => unknown): Row[] {
  const rows = run.subjects
    .filter(wanted)
    .flatMap((each) => rowAt(run, each, run.workload.messageBytes) ?? []);
  return rows.filter(({ interval }) => interval);
}

/** The row that a benchmark gives for many messages or for one: the recommended, or else the fastest. */
export function leadingRow(run: BenchRun, many: boolean): Row | undefined {
  const rows = rowsOf(run, (each) => each.family === 'kernel' && Boolean(each.many) === many);
  return rows.find(({ name }) => name === run.recommended?.kernel) ?? fastest(rows);
}

type Result = Throughput & { kernel: string; plain: Throughput };

/** The kernel to use, with its speed and that of plain SHA-1. Undefined on too few samples. */
export function resultOf(run: Run): Result | undefined {
  if (run.kind === 'tune') {
    const best = recommendedPoint(run);
    return best && { ...best, plain: run.plain };
  }
  const row = leadingRow(run, false);
  const [plain] = rowsOf(run, ({ family }) => family === 'plain');
  return row && plain && { ...row, kernel: row.name, plain };
}

export function summarizeRun(run: Run) {
  const { kind, name, createdAt, cancelled, workload } = run;
  const { cpu, cpuModel, architecture, simulated = false, compiler } = run.machine;
  const best = resultOf(run);
  const machine = { cpu, cpuModel, architecture, simulated, compiler };
  const input = { workload: workload.description, many: workload.many ?? false };
  const recommended = best?.kernel ?? null;
  const ofPlain = best ? best.mibPerSec / best.plain.mibPerSec : null;
  return { kind, name, createdAt, ...machine, cancelled, ...input, recommended, ofPlain };
}

/** Each kernel's share of its own machine's plain SHA-1, which puts unlike machines on one scale. */
export function shareCurve(run: Run): Record<string, number> {
  const shares = shippedPoints(run).map((at) => [at.kernel, at.mibPerSec / run.plain.mibPerSec]);
  return Object.fromEntries(shares) as Record<string, number>;
}

/** Whether a run's CPU is of the same kind as `here`. The model is optional, and counts only if the run gives it. */
export function sameCpu({ simulated, cpu, cpuModel }: Machine, here: Machine | undefined): boolean {
  return !simulated && cpu === here?.cpu && (cpuModel ?? here.cpuModel) === here.cpuModel;
}
