/** The solver's predictions. A basis is the data that a prediction assumes, and all on show share that of the shown run. */
import type { Run } from '../../engine/runs/schema.ts';
import * as solver from '../../solver/index.ts';
import { formatBytes } from '../kit/format.ts';

export type Model = ReturnType<typeof createModel>;

/** Predictions are cached, since one takes milliseconds and a chart asks for dozens after every round. */
function cached<Input, Result>(keyOf: (input: Input) => string, solve: (input: Input) => Result) {
  const results = new Map<string, Result>();
  return (input: Input): Result => {
    const key = keyOf(input);
    if (!results.has(key)) results.set(key, solve(input));
    return results.get(key)!;
  };
}

function createModel(basis: solver.Basis | undefined) {
  const size = basis && `${basis.many ? 'about ' : ''}${formatBytes(basis.messageBytes)}`;
  let floor: number | undefined;
  return {
    basis,
    name: basis ? `random messages of ${size}` : 'random blocks',
    get floor(): number {
      return (floor ??= solver.predictFloor(basis).tailEntry);
    },
    shipped: cached(
      ({ isa, budget }: Omit<solver.KernelSpec, 'compress'>) => `${isa}@${budget}`,
      ({ isa, budget }) => solver.predictShipped(isa, budget, basis),
    ),
    survivalOf: (plan: solver.OwnPlan): number => solver.predictPlan(plan, basis).tailEntry,
  };
}

const modelFor = cached(JSON.stringify, createModel);

/** A run's model, which is one object for each basis. A workload that the solver cannot model counts as random blocks. */
export function modelOf(run: Run | undefined): Model {
  if (run?.workload.kind !== 'random') return modelFor(undefined);
  const { kind, messageBytes, many } = run.workload;
  return modelFor({ kind, messageBytes, many });
}
