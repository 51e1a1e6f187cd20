import type { Run } from '../../engine/runs/schema.ts';
import { type KernelSpec, shippedCurve, tailEntryForMessages } from '../../solver/index.ts';

/** The solver's prediction, for messages as long as those of the run's random workload. */
export function predictedTailEntry(
  { isa, budget }: Pick<KernelSpec, 'isa' | 'budget'>,
  run: Run | undefined,
): number {
  const recorded = run?.points.find((point) => point.isa === isa && point.budget === budget);
  if (recorded) return recorded.tailEntryPredicted;
  if (run?.workload.kind === 'random') {
    return tailEntryForMessages(isa, budget, run.workload.messageBytes);
  }
  return shippedCurve(isa)[budget]?.tailEntry ?? 1;
}
