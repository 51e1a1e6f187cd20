/** The model: how the budget brings survival down, beside what the kernels counted. */
import type { ReactElement } from 'react';
import { shippedCurve, widthOf } from '../../../solver/index.ts';
import { counted, formatPercent } from '../../kit/format.ts';
import { LinesChart, Mark, type Series, useCanvas } from '../../kit/index.ts';
import { aboutRun, pointOf, pointsOf } from '../../measurement/index.ts';
import { ISA_NAMES, OWN_PLAN_STYLE, pairStyle } from '../../measurement/names.ts';
import { budgetsOf } from '../kernels.ts';
import { useSettings } from '../settings.ts';
import { useShown } from '../shown.ts';
import { formatSurvival, SURVIVAL } from '../terms.ts';
import { useWhatIf } from '../what-if/curves.ts';
import { BudgetMarker, useDraftOnChart } from './markers.tsx';
import { LEAST_RATE, overBudgets, rateAxis } from './scales.ts';

const FLOOR_STYLE = { colour: 'var(--ink-muted)', dash: '1 3' };

function DraftMark(): ReactElement | null {
  const draft = useDraftOnChart();
  const canvas = useCanvas();
  if (!draft) return null;
  const [x, y] = [canvas.x(draft.plan.groups.length), canvas.y(draft.survival)];
  return (
    <>
      <Mark x={x} y={y} series={OWN_PLAN_STYLE} size={4} />
      <text x={x + 8} y={y - 6} data-strong>
        Your plan
      </text>
    </>
  );
}

export function SurvivalChart(): ReactElement {
  const { run, pair, model } = useShown();
  const { curves, wanted } = useWhatIf();
  const whatIf = useSettings(({ tab }) => tab === 'what-if');
  const { colour, shape } = pairStyle(pair);
  const predicted = (budget: number): number => model.shipped({ ...pair, budget }).tailEntry;
  const series: Series[] = [
    { label: whatIf ? 'Shipped' : 'Predicted', style: { colour }, at: predicted },
  ];
  const isCounted = !whatIf && run && pointsOf(run, pair).length > 0;
  if (whatIf) series.push(...curves);
  if (isCounted) {
    series.push({
      label: run.machine.simulated ? 'Simulated' : 'Counted',
      style: { colour, shape, dash: 'none' },
      at: (budget) => pointOf(run, { ...pair, budget })?.tailEntryCounted,
    });
  }
  // A wide kernel is compiled at a few budgets, but the model has them all.
  const all = [...shippedCurve(pair.isa).keys()];
  const values = widthOf(pair.compress) > 1 ? all : budgetsOf(pair);
  const rates = series.flatMap(({ at }) => values.flatMap((budget) => at(budget) ?? []));
  const { floor } = model;
  const { x, plot } = overBudgets(pair, 0, all.length - 1);
  const y = rateAxis('Share of blocks', [floor, ...rates]);
  const note = whatIf ? ` What-if for ${counted(wanted.lanes, 'lane')}, model only.` : '';
  return (
    <LinesChart
      title={`${SURVIVAL} by budget`}
      fileName={`survival-${pair.isa}`}
      caption={`${ISA_NAMES[pair.isa]}, predicted for ${model.name}.${note}`}
      about={isCounted ? aboutRun(run) : { Source: 'model only' }}
      series={series}
      levels={[{ label: `Floor ${formatPercent(floor)}`, style: FLOOR_STYLE, value: floor }]}
      plot={plot}
      x={{ ...x, values, name: 'budget', title: (budget) => `Budget ${budget}` }}
      y={{ ...y, width: 54, least: LEAST_RATE, format: formatSurvival }}
      markSize={2.25}
      overlay={
        <>
          <BudgetMarker at={predicted} />
          <DraftMark />
        </>
      }
    />
  );
}
