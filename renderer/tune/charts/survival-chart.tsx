/** The model: how the budget brings survival down, beside what the kernels counted. */
import type { ReactElement } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Run } from '../../../engine/runs/schema.ts';
import { type KernelPair, widthOf } from '../../../solver/index.ts';
import {
  ChartFrame,
  formatPercent,
  GRID,
  type LineName,
  LineNames,
  lineProps,
  marginFor,
  plural,
  type SeriesStyle,
  shownShare,
  Swatch,
  TOOLTIP,
  TooltipCard,
  yAxis,
} from '../../kit/index.ts';
import { aboutRun, ISA_NAMES, pairStyle } from '../../measurement/index.ts';
import { basisName, floorOf, predicted } from '../model.ts';
import { pointOf, pointsOf } from '../points.ts';
import { budgetsOf, useSelectedPair } from '../selection.ts';
import { useRun } from '../shown.ts';
import { SURVIVAL } from '../terms.ts';
import { useWantedSearch, useWhatIfCurves } from '../what-if/curves.ts';
import { budgetChart } from './budget-sync.ts';
import { BudgetMarker, OwnMark, useDraftOnChart } from './overlays.tsx';
import { budgetAxis, largestBudget, LEAST_RATE, rateScale } from './scales.ts';

interface Series {
  label: string;
  style: SeriesStyle;
  at: (budget: number) => number | undefined;
}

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
  const run = useRun('survival');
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
  const rows = budgets.map((budget) => ({ budget, values: series.map(({ at }) => at(budget)) }));
  const ratesOf = (index: number) => rows.flatMap(({ values }) => values[index] ?? []);
  const floor = floorOf(run);
  const names: LineName[] = [
    ...series.flatMap((one, index) =>
      ratesOf(index)
        .slice(-1)
        .map((value) => ({ ...one, value })),
    ),
    { label: `Floor ${formatPercent(floor)}`, style: FLOOR_STYLE, value: floor },
  ].map((name) => ({ ...name, value: Math.max(name.value, LEAST_RATE) }));
  const title = `${SURVIVAL} by budget`;
  const whatIf = whatIfs.length > 0 ? ` What-if for ${plural(lanes, 'lane')}, model only.` : '';
  const caption = `${ISA_NAMES[pair.isa]}, predicted for ${basisName(run)}.${whatIf}`;

  function tooltip(budget: number): ReactElement {
    const lines = series.flatMap(({ label, style, at }) => {
      const value = at(budget);
      const name = (
        <>
          <Swatch series={style} /> {label}
        </>
      );
      return value === undefined ? [] : [[name, formatPercent(value, 2)] as const];
    });
    return <TooltipCard title={`Budget ${budget}`} rows={lines} />;
  }

  return (
    <ChartFrame
      title={title}
      fileName={`survival-${pair.isa}`}
      caption={caption}
      about={run && series.includes(counted) ? aboutRun(run) : { Source: 'model only' }}
      csv={() => [
        ['budget', ...series.map(({ label }) => label)],
        ...rows.map(({ budget, values }) => [
          budget,
          ...values.map((value) => shownShare(value, 2)),
        ]),
      ]}
    >
      <LineChart {...budgetChart(pair)} margin={marginFor(names)} data={rows} aria-label={title}>
        <CartesianGrid {...GRID} />
        <XAxis {...budgetAxis(0, largestBudget(pair.isa))} />
        <YAxis
          {...yAxis('Share of blocks')}
          width={54}
          {...rateScale([floor, ...series.flatMap((_, index) => ratesOf(index))])}
        />
        <ReferenceLine y={floor} stroke={FLOOR_STYLE.colour} strokeDasharray={FLOOR_STYLE.dash} />
        <Tooltip
          {...TOOLTIP}
          content={({ label }) => label !== undefined && tooltip(Number(label))}
        />
        {series.map(({ label, style }, index) => (
          <Line
            key={label}
            {...lineProps(style, 2.25)}
            dataKey={({ values }: (typeof rows)[number]) =>
              values[index] === undefined ? undefined : Math.max(values[index], LEAST_RATE)
            }
          />
        ))}
        <LineNames names={names} />
        <BudgetMarker valueAt={model.at} />
        <DraftMark run={run} />
      </LineChart>
    </ChartFrame>
  );
}
