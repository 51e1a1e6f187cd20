/** A run's results in words. */
import { pairId } from '../../../solver/kernel-id.ts';
import type { Advice } from '../compare.ts';
import type { Machine, Point, Run, Throughput } from '../schema.ts';
import { formatPercent } from './figures.ts';
import { pairsOf, plateauRanges, shippedPoints, specOf } from './points.ts';
import { lossAmong, tieRule } from './recommend.ts';

export function rivalLabel({ name, detects }: { name: string; detects?: boolean }): string {
  return detects === false ? `${name} (no detection)` : name;
}

export function cpuOf(machine: Pick<Machine, 'cpu' | 'cpuModel' | 'simulated'>): string {
  const { cpu, cpuModel, simulated } = machine;
  return `${simulated ? 'Simulated ' : ''}${cpu}${cpuModel ? ` (${cpuModel})` : ''}`;
}

/** What a report or a saved chart must say of its source to stand alone. */
export function factsOf(run: Run): Record<string, string> {
  const { architecture, compiler, shippedCompiler, simulated, runtime } = run.machine;
  return {
    CPU: `${cpuOf(run.machine)}, ${architecture}`,
    Compiler: shippedCompiler ? `${compiler} (built-in kernels: ${shippedCompiler})` : compiler,
    Workload: run.workload.description,
    Method: simulated
      ? `a trace of the real build, scheduled by ${runtime}; no such CPU was timed`
      : `medians of shuffled rounds on one thread, noise ${run.noise.level}`,
    [simulated ? 'Made' : 'Measured']:
      `${run.createdAt.slice(0, 10)} by sha1scope ${run.productVersion}${run.cancelled ? ', stopped early' : ''}`,
  };
}

/** What a reader must know before trusting the figures. */
export function caveatsOf({ failures = [], warnings }: Run): string[] {
  return [...failures.map(({ name, reason }) => `${name} was not timed: ${reason}.`), ...warnings];
}

interface Ratio {
  value: number;
  /** The widest ratio that the two speeds' intervals allow. */
  interval: [number, number];
}

/** One speed as a multiple of another. Undefined unless both have the samples for an interval. */
export function ratioOf(one: Throughput, other: Throughput): Ratio | undefined {
  const [a, b] = [one.interval, other.interval];
  if (!a || !b) return undefined;
  return { value: one.mibPerSec / other.mibPerSec, interval: [a[0] / b[1], a[1] / b[0]] };
}

/** 94%, or 3.41 times from 1 up. The ends of a range take the unit of the ratio `value`. */
export function formatRatio(value: number, values: readonly number[] = [value]): string {
  if (value < 0.995) return `${values.map((each) => (each * 100).toFixed(0)).join('–')}%`;
  return `${values.map((each) => each.toFixed(each < 9.995 ? 2 : 1)).join('–')} times`;
}

const isDecided = ({ interval: [low, high] }: Ratio): boolean => low > 1 || high < 1;

/** "3.41 times as fast as" or "94% as fast as". Where neither is clearly faster, the whole range. */
export function asFastAs(ratio: Ratio): string {
  return `${formatRatio(ratio.value, isDecided(ratio) ? undefined : ratio.interval)} as fast as`;
}

/** The same with the other's name, and with the doubt spelled out. */
export function comparedWith(ratio: Ratio, name: string): string {
  const range = ` (${formatRatio(ratio.value, ratio.interval)})`;
  return `${asFastAs(ratio)} ${name}${isDecided(ratio) ? range : ', so within noise'}`;
}

const LIST = new Intl.ListFormat('en-GB');

/**
 * "within 1.2% of the fastest: budgets 24–31 and 36; shani+avx2 at 12", or undefined if no other
 * kernel ties with `best`. It gives the gap, since tied kernels need not be within each other's noise.
 */
export function describePlateau(run: Run, best: Point): string | undefined {
  const all = shippedPoints(run);
  const own = pairId(specOf(best.kernel));
  const tied = all.filter(({ kernel }) => run.recommended?.plateau.includes(kernel));
  if (tied.length < 2) return undefined;
  const gap = Math.max(1, Math.ceil(Math.max(...tied.map(lossAmong(all))) * 1000)) / 1000;
  const parts = pairsOf(run, specOf(best.kernel)).flatMap((pair) => {
    const ranges = plateauRanges(run, pair).map((ends) => [...new Set(ends)].join('–'));
    if (ranges.length === 0) return [];
    const budgets = LIST.format(ranges);
    if (pairId(pair) !== own) return `${pairId(pair)} at ${budgets}`;
    return `budget${/\D/.test(budgets) ? 's' : ''} ${budgets}`;
  });
  return `within ${formatPercent(gap)} of the fastest: ${parts.join('; ')}`;
}

/** "for many messages on every arm64 machine: none loses more than 1.2%", to follow a fleet's kernel. */
export function describeFleet({ many, architecture, loss }: Advice, advice: Advice[]): string {
  const mixed = advice.some((other) => other.architecture !== architecture);
  return `${many ? 'for many messages ' : ''}on every ${mixed ? `${architecture} ` : ''}machine: none loses more than ${formatPercent(loss)}`;
}

export const FLEET_TIE_RULE = tieRule('the median of the runs’ own choices');
