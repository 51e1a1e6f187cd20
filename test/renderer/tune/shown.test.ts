// What Tune has on show, and what belongs to it, as the user moves between runs, kernels and plans.
import { beforeEach, expect, test, vi } from 'vitest';
import { simulatedOn, specOf } from '../../../engine/runs/meaning/index.ts';
import { loadRun } from '../../../engine/runs/store.ts';
import { labelOf } from '../../../renderer/benchmark/figures.ts';
import { aboutRun } from '../../../renderer/measurement/index.ts';
import { pointRows } from '../../../renderer/tune/charts/point-facts.tsx';
import { editPoint, setDraft, undoDraft, usePlans } from '../../../renderer/tune/plan/store.ts';
import { useRuns } from '../../../renderer/tune/runs.ts';
import { select, setForMode, useSettings } from '../../../renderer/tune/settings.ts';
import { useShown } from '../../../renderer/tune/shown.ts';
import { shippedPlan } from '../../../solver/index.ts';
import { madeUpRun, point, throughput } from '../../engine/runs/made-up-run.ts';

vi.hoisted(() => vi.stubGlobal('document', { createElement: () => ({ getContext: () => ({}) }) }));
vi.mock('../../../renderer/api/transport.ts', () => ({ connect: () => async () => {} }));
vi.mock('recharts', () => ({}));

const one = { id: 'one', run: madeUpRun({ 'shani+bitslice@36': 900 }) };
const many = { id: 'many', run: { ...one.run, workload: { ...one.run.workload, many: true } } };
const simulation = { id: 'neoverse-v2', run: await loadRun('neoverse-v2') };
const shown = useShown.getState;

beforeEach(() => {
  useRuns.setState({ saved: { one, many }, simulations: [simulation], live: undefined });
  useSettings.setState({ mode: 'one', one: {}, many: {} });
});

test('a sweep of one message is not said to be measuring the run of many', () => {
  const run = madeUpRun({ 'shani+bitslice@36': 1 });
  useRuns.setState({ live: { mode: 'one', run } });
  expect(shown()).toMatchObject({ run, id: undefined, measuring: true });
  useSettings.setState({ mode: 'many' });
  expect(shown()).toMatchObject({ ...many, measuring: false });
});

test('a workload that a simulation did not run is marked, and another ISA brings the run back', () => {
  select(specOf('armv8+neon@20'));
  const { messageBytes } = simulation.run.workload;
  expect(shown()).toMatchObject({ id: simulation.id, pending: false, workload: { messageBytes } });
  setForMode({ next: { kind: 'crowded' } });
  expect(shown()).toMatchObject({ id: simulation.id, pending: true });
  select(specOf('shani+sse2@20'));
  expect(shown()).toMatchObject({ id: one.id, standsIn: false });
});

test('only a kernel that was simulated is said to be chosen from a simulation', () => {
  const { run } = simulation;
  expect(simulatedOn(run, specOf(run.recommended.kernel))).toBe('Neoverse V2');
  expect(simulatedOn(run, specOf('portable+neon@20'))).toBeUndefined();
  expect(simulatedOn(one.run, specOf('shani+bitslice@36'))).toBeUndefined();
});

test('edits that another plan replaced, or that were discarded, can be brought back', () => {
  const planOf = (budget) => ({ isa: 'sse2', ...shippedPlan('sse2', budget) });
  const draft = { origin: 'mine', compress: 'shani', plan: planOf(9) };
  const measured = { ...point('shani+sse2@20', 900), name: 'Plan 1', plan: planOf(20) };
  setDraft(draft);
  for (const lose of [() => editPoint(measured), () => setDraft(undefined)]) {
    lose();
    expect(usePlans.getState().one.draft).not.toEqual(draft);
    undoDraft();
    expect(usePlans.getState().one.draft).toEqual(draft);
  }
});

test("the main chart's CSV file has every ring and level line, and marks a rival that does not detect", () => {
  const rival = { name: 'libcrypto', detects: false, ...throughput(1100) };
  const run = { ...many.run, plainMany: throughput(4000), rivals: [rival] };
  const [, ...rows] = pointRows([{ ...run.points[0], shipped: throughput(880) }], run);
  expect(rows.map(([name, , , speed]) => [name, speed])).toEqual([
    ['shani+bitslice@36', 900],
    ['shani+bitslice@36 (built-in)', 880],
    ['Plain SHA-1', 1000],
    ['Many, no detection', 4000],
    ['libcrypto (no detection)', 1100],
  ]);
  expect(labelOf({ ...rival, family: 'rival' })).toBe('libcrypto (no detection)');
  // The survival chart has a series of this name, and each fact is a column too.
  expect(aboutRun(simulation.run)).not.toHaveProperty('Simulated');
});
