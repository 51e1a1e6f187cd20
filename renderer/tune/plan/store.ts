/** The user's own plans: the one being edited, and those that every sweep now times. */
import { z } from 'zod';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import {
  checkPlan,
  type Compress,
  COMPRESSIONS,
  type IsaPlan,
  kernelId,
  type OwnPlan,
} from '../../../solver/index.ts';
import { remembered } from '../../api/index.ts';
import { ownPoints, specOf } from '../../measurement/index.ts';
import { useRuns } from '../runs.ts';
import { type Mode, select, useSettings } from '../settings.ts';
import { useSelection, useShown } from '../shown.ts';

/** How many of the user's plans are kept. Each is compiled anew for every sweep, so past this the oldest is dropped. */
const MOST_KEPT = 4;

/** `origin` says in words where the draft came from. */
export type Draft = { origin: string; compress: Compress; plan: OwnPlan };
export type NamedPlan = { name: string; compress: Compress; plan: Pick<IsaPlan, 'isa' | 'groups'> };

const compress = z.enum(COMPRESSIONS);
/** A saved plan is checked again, and one that could miss an attack fails to parse. */
const soundPlan = z.unknown().transform((saved, context) => {
  try {
    return checkPlan(saved);
  } catch {
    context.issues.push({ code: 'custom', input: saved });
    return z.NEVER;
  }
});
/** `named` is the highest number that a plan has had, so that no name is given twice. */
const perMode: z.ZodType<{ draft?: Draft; kept: NamedPlan[]; named?: number }> = z
  .object({
    // A model-only draft has no ISA to check it by, and so is not restored.
    draft: z.object({ origin: z.string(), compress, plan: soundPlan }).optional().catch(undefined),
    kept: z.array(z.object({ name: z.string(), compress, plan: soundPlan })).catch([]),
    named: z.int().optional(),
  })
  .catch({ kept: [] });

export const usePlans = remembered('tune-plans', { one: perMode, many: perMode });

/** The drafts that were edited, replaced or discarded since the window opened, the latest last. */
const earlier: Record<Mode, (Draft | undefined)[]> = { one: [], many: [] };

/** This mode's plans. There is no draft until the user has changed or opened a plan. */
export function useOwnPlans() {
  const { mode } = useShown();
  return { ...usePlans((plans) => plans[mode]), canUndo: earlier[mode].length > 0 };
}

/** Shows a draft, or with undefined follows the selected kernel again. A plan from elsewhere selects the kernel most like it. */
function showDraft(draft: Draft | undefined): void {
  const { mode } = useSettings.getState();
  const { isa, budget = 0 } = draft?.plan ?? {};
  const isEdit = draft?.origin === kernelId(useSelection.getState());
  if (draft && isa && !isEdit) select({ compress: draft.compress, isa, budget });
  usePlans.setState((plans) => ({ [mode]: { ...plans[mode], draft } }));
}

export function setDraft(draft: Draft | undefined): void {
  const { mode } = useSettings.getState();
  earlier[mode].push(usePlans.getState()[mode].draft);
  showDraft(draft);
}

export const undoDraft = (): void => showDraft(earlier[useSettings.getState().mode].pop());

export function editPlan(draft: Draft): void {
  setDraft(draft);
  useSettings.setState({ tab: 'own-plan' });
}

/** Opens a measured plan. */
export function editPoint({ name, kernel, plan }: Point): void {
  editPlan({ origin: name ?? kernel, compress: specOf(kernel).compress, plan: checkPlan(plan) });
}

/** A key that is equal for two plans when they make the same kernel. */
function identity(compress: Compress, plan: Pick<OwnPlan, 'isa' | 'groups'>): string {
  const tests = plan.groups.map((group) => group.map((test) => test && [test.a, test.b]));
  return JSON.stringify([compress, plan.isa, tests]);
}

/** A plan's file name, for Save and for the command in a report. It ends in a hash that tells plans of one size apart. */
export function planFileName({ compress, plan }: Omit<NamedPlan, 'name'>): string {
  const mix = (sum: number, letter: string) => (sum * 31 + letter.charCodeAt(0)) % 1_679_609;
  const mark = Array.from(identity(compress, plan)).reduce(mix, 0).toString(36);
  return `plan-${compress}-${plan.isa}-${plan.groups.length}-${mark}.json`;
}

export function pointOfDraft(run: Run | undefined, draft: Draft): Point | undefined {
  const wanted = identity(draft.compress, draft.plan);
  return ownPoints(run).find(
    ({ kernel, plan }) => plan && identity(specOf(kernel).compress, plan) === wanted,
  );
}

function lastNumber(mode: Mode, others: readonly { name?: string | undefined }[]): number {
  const { kept, named = 0 } = usePlans.getState()[mode];
  const numbers = [...kept, ...others].map(({ name = '' }) => /^Plan (\d+)$/.exec(name)?.[1] ?? 0);
  return Math.max(named, ...numbers.map(Number));
}

/** Names a plan "Plan N" with the next free number. A plan that is kept already keeps its name. */
export function namePlan(mode: Mode, compress: Compress, { isa, groups }: IsaPlan): NamedPlan {
  const { kept } = usePlans.getState()[mode];
  const wanted = identity(compress, { isa, groups });
  const known = kept.find((each) => identity(each.compress, each.plan) === wanted);
  const last = lastNumber(mode, ownPoints(useRuns.getState().saved?.[mode]?.run));
  return known ?? { name: `Plan ${last + 1}`, compress, plan: { isa, groups } };
}

export function plansFor(mode: Mode, added: NamedPlan | undefined): NamedPlan[] {
  const others = usePlans.getState()[mode].kept.filter(({ name }) => name !== added?.name);
  return [...others, ...(added ? [added] : [])].slice(-MOST_KEPT);
}

export function keepPlans(mode: Mode, kept: NamedPlan[]): void {
  const named = lastNumber(mode, kept);
  usePlans.setState((plans) => ({ [mode]: { ...plans[mode], kept, named } }));
}
