import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRun } from '../../engine/runs/store.ts';
import { shippedCurve, shippedPlan } from '../../solver/index.ts';
import { scratch, sha1scope } from '../tools.ts';

const json = (...args) => JSON.parse(sha1scope(['plan', ...args, '--json']).stdout);

test('the plan command prints the plan, also for a budget past the full one', () => {
  for (const budget of [20, 999]) {
    const { stdout } = sha1scope(['plan', '--isa', 'neon', '--budget', `${budget}`, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      isa: 'neon',
      ...shippedPlan('neon', budget),
      lanes: 4,
      budget,
    });
  }
  expect(sha1scope(['plan', '--isa', 'scalar', '--budget', '70']).stdout).toContain(
    '19.53% of random blocks',
  );
  expect(sha1scope(['plan', '--isa', 'sse2', '--budget', '-1'])).toMatchObject({
    status: 1,
    stdout: '',
  });
});

test('without a budget it lists them all, with the simulated speeds of ARM kernels', async () => {
  const { budgets } = json('--isa', 'neon');
  expect(budgets).toMatchObject(shippedCurve('neon'));
  const { points, plain } = await loadRun('neoverse-n1');
  const { mibPerSec } = points.find(({ kernel }) => kernel === 'armv8+neon@14');
  expect(budgets[14].simulatedOfPlain['neoverse-n1']).toBe(mibPerSec / plain.mibPerSec);
  expect(sha1scope(['plan', '--isa', 'neon']).stdout).toMatch(/^Budget .*Simulated Neoverse V2/);
  expect(sha1scope(['plan', '--isa', 'avx2']).stdout).not.toMatch(/simulated/i);
});

test('a file is scored by its groups, whatever figures it claims', () => {
  const file = join(scratch(), 'mine.json');
  sha1scope(['plan', '--isa', 'sse2', '--budget', '20', '-o', file]);
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), tailEntry: 0 }));
  const { tailEntry } = shippedPlan('sse2', 20);
  expect(json(file).tailEntry).toBeCloseTo(tailEntry, 5);
  expect(sha1scope(['plan', file]).stdout).toContain(
    `The shipped plan of budget 20 lets ${(100 * tailEntry).toFixed(2)}%`,
  );
});

test.each([
  [[], 'give --isa ISA, or a plan file'],
  [['--isa', 'neon', '-o', 'plan.json'], 'add --budget N'],
  [['mine.json', '--budget', '0'], 'leave out those flags'],
  [['missing.json'], 'cannot use missing.json as a plan'],
])('plan %j is refused', (args, cause) => {
  expect(sha1scope(['plan', ...args], { cwd: scratch() })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
