import { type Isa, paddedTailEntry, type Plan, shippedPlan } from '../solver/index.ts';

export interface PlanReport extends Plan {
  isa: Isa;
  /** Tail entry on the padded last blocks of messages under 512 bytes. */
  tailEntryPadded: number;
}

/** What every kernel of this ISA and budget runs. */
export function planReport(isa: Isa, budget: number): PlanReport {
  return { isa, ...shippedPlan(isa, budget), tailEntryPadded: paddedTailEntry(isa, budget) };
}
