/**
 * What a prefix should do on whole messages, whose last blocks are not random. Figures that stand
 * side by side must share one basis: on 64-byte messages, half of all blocks are padding.
 */
import { range, sum } from './bits.ts';
import { type Test, TESTS } from './conditions.ts';
import type { Isa } from './kernel-id.ts';
import type { OwnPlan } from './own-plan.ts';
import { inLoadOrder, searchPrefixes, testsOf } from './packing.ts';
import { paddedShapes, type Sample, sampleOf, survivalIn } from './padding.ts';
import { checkedGroups } from './plan-check.ts';
import { FLOOR, type ModelPoint, type Plan, planOf, type Survival } from './plan.ts';
import { type SearchOptions, vectorPacking } from './search.ts';
import { shippedCurve, shippedGroups } from './shipped.ts';

/** A run's workload. Only random messages are modelled; any other kind counts as random blocks. */
export interface Basis {
  readonly kind: string;
  readonly messageBytes: number;
  readonly many?: boolean | undefined;
}

const SAMPLED_BLOCKS = 2 ** 17;
/** How many different lengths a workload of many messages has. The number is odd, so that the middle length is the mean. */
const RAGGED_LENGTHS = 127;

/** The lengths that many messages take in turn, from 0.5 to 1.5 times `mean`. */
export function raggedLengths(mean: number): number[] {
  const reach = Math.floor(mean / 2);
  const middle = (RAGGED_LENGTHS - 1) / 2;
  // The stride of 49 is coprime to the number of lengths, so it visits each once and mixes long messages with short ones.
  return range(RAGGED_LENGTHS).map(
    (turn) => mean + Math.trunc((reach * (((turn * 49) % RAGGED_LENGTHS) - middle)) / middle),
  );
}

/** The last sample is cached, since a sweep or a chart asks about the same basis for every plan. */
let remembered: { key: string; share: number; sample: Sample } | undefined;

/** A sample of the blocks that hold padding, and their share of all blocks. */
function paddingOf({ messageBytes, many = false }: Basis): { share: number; sample: Sample } {
  const key = `${messageBytes} ${many}`;
  if (remembered?.key === key) return remembered;
  const lengths = many ? raggedLengths(messageBytes) : [messageBytes];
  const shapes = lengths.flatMap(paddedShapes);
  const whole = sum(lengths, (length) => Math.floor(length / 64));
  const varies = shapes.some(({ randomBytes }) => randomBytes > 0);
  const each = varies ? 32 * Math.ceil(SAMPLED_BLOCKS / 32 / shapes.length) : 32;
  const share = shapes.length / (whole + shapes.length);
  remembered = { key, share, sample: sampleOf(shapes, each) };
  return remembered;
}

function onBasis(tests: readonly Test[], random: Survival, basis?: Basis): Survival {
  const padding = basis?.kind === 'random' ? paddingOf(basis) : undefined;
  const padded = padding ? survivalIn(tests, padding.sample) : random;
  const mixed = (figure: keyof Survival): number =>
    random[figure] + (padding?.share ?? 0) * (padded[figure] - random[figure]);
  return { tailEntry: mixed('tailEntry'), expectedSurvivors: mixed('expectedSurvivors') };
}

export function predictShipped(isa: Isa, budget: number, basis?: Basis): Survival {
  const curve = shippedCurve(isa);
  return onBasis(testsOf(shippedGroups(isa, budget)), curve[budget] ?? curve.at(-1)!, basis);
}

export function predictPlan(plan: OwnPlan, basis?: Basis): Survival {
  return onBasis(testsOf(checkedGroups(plan)), plan, basis);
}

/** What is left after the whole check, which no prefix can beat. */
export function predictFloor(basis?: Basis): Survival {
  return onBasis(TESTS, FLOOR, basis);
}

/** Searches every budget in turn. A plan's own figures are always those of random blocks. */
export function* solveCurve(
  options: SearchOptions,
  basis?: Basis,
): Generator<ModelPoint & { plan: Plan }> {
  for (const prefix of searchPrefixes(vectorPacking(options))) {
    const plan = planOf(inLoadOrder(prefix), options.lanes);
    yield { budget: plan.budget, ...onBasis(testsOf(prefix), plan, basis), plan };
  }
}
