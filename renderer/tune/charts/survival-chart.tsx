/** The model: how the budget brings survival down, beside what the kernels counted. */
import type { ReactElement } from 'react';
import type { Run } from '../../../engine/runs/schema.ts';
import { type KernelPair, widthOf } from '../../../solver/index.ts';
import { formatPercent, LinesChart, plural, type Series, yAxis } from '../../kit/index.ts';
import { aboutRun, ISA_NAMES, pairStyle, pointOf, pointsOf } from '../../measurement/index.ts';
import { budgetsOf } from '../kernels.ts';
import { basisName, floorOf, predicted } from '../model.ts';
import { useRun, useSelectedPair } from '../shown.ts';
import { SURVIVAL } from '../terms.ts';
import { useWantedSearch, useWhatIfCurves } from '../what-if/curves.ts';
import { budgetChart } from './budget-sync.ts';
import { BudgetMarker, OwnMark, useDraftOnChart } from './overlays.tsx';
import { budgetAxis, largestBudget, LEAST_RATE, rateScale } from './scales.ts';

const FLOOR_STYLE = { colour: 'var(--ink-muted)', dash: '1 3' };

function shippedSeries(pair: KernelPair, run: Run | undefined): [Series, Series] {
  const { colour, shape } = pairStyle(pair);
  return [
    {
      label: 'Predicted',
      style: { colour },
      at: (budget) => predicted({ ...pair, budget }, run).tailEntry,
    },
    {
      label: run?.machine.simulated ? 'Simulated' : 'Counted',
      style: { colour, shape, dash: 'none' },
      at: (budget) => pointOf(run, { ...pair, budget })?.tailEntryCounted,
    },
  ];
}

function DraftMark({ run }: { run: Run | undefined }): ReactElement | undefined {
  const own = useDraftOnChart(run);
  return own && <OwnMark at={own.draft.plan.groups.length} value={own.rate} label="Your plan" />;
}

export function SurvivalChart(): ReactElement {
  const run = useRun();
  const pair = useSelectedPair();
  const { lanes } = useWantedSearch();
  const whatIfs = useWhatIfCurves().map(({ label, style, points }): Series => ({
    label,
    style,
    at: (budget) => points[budget]?.tailEntry,
  }));
  const [model, counted] = shippedSeries(pair, run);
  const series =
    whatIfs.length > 0
      ? [{ ...model, label: 'Shipped' }, ...whatIfs]
      : [model, ...(pointsOf(run, pair).length > 0 ? [counted] : [])];
  // A wide kernel is compiled at a few budgets, but the model has them all.
  const budgets =
    widthOf(pair.compress) > 1 ? [...Array(largestBudget(pair.isa) + 1).keys()] : budgetsOf(pair);
  const floor = floorOf(run);
  const rates = series.flatMap(({ at }) => budgets.flatMap((budget) => at(budget) ?? []));
  const whatIf = whatIfs.length > 0 ? ` What-if for ${plural(lanes, 'lane')}, model only.` : '';
  return (
    <LinesChart
      title={`${SURVIVAL} by budget`}
      fileName={`survival-${pair.isa}`}
      caption={`${ISA_NAMES[pair.isa]}, predicted for ${basisName(run)}.${whatIf}`}
      about={run && series.includes(counted) ? aboutRun(run) : { Source: 'model only' }}
      series={series}
      levels={[{ label: `Floor ${formatPercent(floor)}`, style: FLOOR_STYLE, value: floor }]}
      x={{
        values: budgets,
        name: 'budget',
        title: (budget) => `Budget ${budget}`,
        axis: budgetAxis(0, largestBudget(pair.isa)),
      }}
      y={{
        format: (rate) => formatPercent(rate, 2),
        least: LEAST_RATE,
        axis: { ...yAxis('Share of blocks'), width: 54, ...rateScale([floor, ...rates]) },
      }}
      chart={budgetChart(pair)}
      markSize={2.25}
    >
      <BudgetMarker valueAt={model.at} />
      <DraftMark run={run} />
    </LinesChart>
  );
}
