/** How long a trace takes: llvm-mca schedules it on its model of a core, and missed branches are added. */
import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { replaceFile } from '../../engine/replace-file.ts';
import { outputOf, type Target } from './targets.ts';
import type { Stretch } from './trace.ts';

type Core = { model: string; missCycles: number };

/** The iterations after which a block loop has settled. Later ones are not scheduled, but counted at its steady pace. */
const SETTLING_TURNS = 4;
/** The steady pace of a block loop is the mean of this many iterations. */
const STEADY_TURNS = 16;
/** A loop with fewer instructions than this is not a block loop. */
const SHORTEST_LOOP = 64;

/**
 * Counts mispredicted branches, with a two-bit counter for each branch as the predictor. A counter starts out
 * right, as it would after earlier messages.
 */
function missedBranches(trace: Stretch[]): number {
  const counters = new Map<number, number>();
  let misses = 0;
  for (const { instructions, times } of trace) {
    const branches = instructions.filter(({ conditional }) => conditional);
    for (const branch of Array.from({ length: times }, () => branches).flat()) {
      const taken = branch === instructions.at(-1);
      const counter = counters.get(branch.address) ?? (taken ? 2 : 1);
      counters.set(branch.address, Math.max(0, Math.min(3, counter + (taken ? 1 : -1))));
      if (taken !== counter >= 2) misses++;
    }
  }
  return misses;
}

/** Calls are left out, since llvm-mca would add a guess for the callee, which is in the trace. */
const textOf = ({ instructions }: Stretch): string =>
  instructions.map(({ text, jumps }) => (jumps ? '' : `${text}\n`)).join('');

export const SCHEDULER = `llvm-mca ${/version ([\d.]+)/.exec(outputOf(['llvm-mca', '--version']))?.[1]}`;

/**
 * Runs llvm-mca, which is slow, so its reports are cached. The cache key leaves out the offsets in addresses, which
 * do not affect a report and move with any change to the program.
 */
function schedule(input: string, core: string[]): string {
  const key = [SCHEDULER, ...core, input.replaceAll(/, #\d+\]/g, ']')].join();
  const path = `build/simulate/reports/${hash('sha256', key)}`;
  const views = ['-iterations=1', '-all-views=0', '-summary-view'];
  if (!existsSync(path)) replaceFile(path, outputOf(['llvm-mca', ...core, ...views], input));
  return readFileSync(path, 'utf8');
}

export function cyclesOf(trace: Stretch[], { triple, options }: Target, core: Core): number {
  // For each block loop, the turns that are not scheduled.
  const skipped = new Map<string, number>();
  const shortened = trace.map((stretch) => {
    const { instructions, times } = stretch;
    const text = textOf(stretch);
    if (instructions.length < SHORTEST_LOOP || times <= SETTLING_TURNS) return text.repeat(times);
    skipped.set(text, (skipped.get(text) ?? 0) + times - SETTLING_TURNS);
    return text.repeat(SETTLING_TURNS);
  });
  const regions = [
    shortened.join(''),
    ...[...skipped.keys()].flatMap((loop) =>
      [SETTLING_TURNS, SETTLING_TURNS + STEADY_TURNS].map((turns) => loop.repeat(turns)),
    ),
  ];
  const input = regions.map((text) => `# LLVM-MCA-BEGIN\n${text}# LLVM-MCA-END\n`).join('');
  const report = schedule(input, [`-mtriple=${triple}`, `-mcpu=${core.model}`, ...options]);
  const totals = Array.from(report.matchAll(/Total Cycles: +(\d+)/g), ([, total]) => Number(total));
  const next = () => totals.shift() ?? NaN;
  let cycles = next() + core.missCycles * missedBranches(trace);
  for (const turns of skipped.values()) {
    const [settling, longer] = [next(), next()];
    cycles += (turns * (longer - settling)) / STEADY_TURNS;
  }
  return cycles;
}
