import type { ReactElement } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Run } from '../../../engine/runs/schema.ts';
import { FLOOR, ISAS, type KernelPair, LANES, shippedCurve } from '../../../solver/index.ts';
import {
  ChartFrame,
  formatNumber,
  formatPercent,
  GRID,
  type LegendEntry,
  lineProps,
  Swatch,
  TOOLTIP,
  TooltipCard,
  yAxis,
} from '../../kit/index.ts';
import { predictedTailEntry } from '../model.ts';
import { ISA_NAMES, ISA_STYLES } from '../names.ts';
import { pointOf, pointsOf } from '../points.ts';
import { useSelectedPair } from '../selection.ts';
import { useRun } from '../sweep.ts';
import { useWhatIfCurves } from '../what-if/curves.ts';
import { budgetChart, budgetRows } from './budget-sync.ts';
import { BudgetMarker } from './overlays.tsx';
import { budgetAxis, LEAST_RATE, rateScale } from './scales.ts';

interface Series extends LegendEntry {
  at: (budget: number) => number | undefined;
  /** A count of DVs a block, where the others are shares of blocks. */
  isCount?: boolean;
}

const FLOOR_STYLE = { colour: 'var(--ink-muted)', dash: '1 3' };

function shippedSeries(pair: KernelPair, run: Run | undefined): [Series, ...Series[]] {
  const { isa } = pair;
  const { colour, shape } = ISA_STYLES[isa];
  const curve = shippedCurve(isa);
  const counted: Series = {
    label: 'Counted',
    colour,
    shape,
    dash: 'none',
    at: (budget) => pointOf(run, { ...pair, budget })?.tailEntryCounted,
  };
  return [
    { label: 'Predicted', colour, at: (budget) => predictedTailEntry({ isa, budget }, run) },
    ...(pointsOf(run, pair).length > 0 ? [counted] : []),
    {
      label: 'Expected survivors',
      colour,
      dash: '4 3',
      isCount: true,
      at: (budget) => curve[budget]?.expectedSurvivors,
    },
  ];
}

/** The model curves of the other lane counts, which a first launch shows. */
function otherIsaSeries({ isa: selected }: KernelPair): Series[] {
  const others = ISAS.filter(
    (isa) => LANES[isa] !== LANES[selected] && ISAS.find((a) => LANES[a] === LANES[isa]) === isa,
  );
  return others.map((isa) => ({
    label: `Predicted for ${ISA_NAMES[isa]}`,
    colour: ISA_STYLES[isa].colour,
    at: (budget) => shippedCurve(isa)[budget]?.tailEntry,
  }));
}

export function TailChart(): ReactElement {
  const run = useRun('tail');
  const pair = useSelectedPair();
  const whatIfs = useWhatIfCurves().map(({ label, style, points }): Series => ({
    label: `${label} (model only)`,
    ...style,
    at: (budget) => points[budget]?.tailEntry,
  }));
  const comparing = whatIfs.length > 0;
  // The solver's live curves are for random blocks, so beside them the run's workload is left out.
  const [predicted, ...others] = shippedSeries(pair, comparing ? undefined : run);
  const series = comparing
    ? [{ ...predicted, label: 'Shipped' }, ...whatIfs]
    : [predicted, ...others, ...(run ? [] : otherIsaSeries(pair))];
  const rows = budgetRows(pair, (budget) => ({ values: series.map(({ at }) => at(budget)) }));
  type Row = (typeof rows)[number];
  const rates = rows.flatMap(({ values }) => values.filter((value) => value !== undefined));
  const title = `Tail entry by budget: ${ISA_NAMES[pair.isa]}`;

  function tooltip(budget: number): ReactElement {
    const lines = series.flatMap((one) => {
      const value = one.at(budget);
      if (value === undefined) return [];
      const name = (
        <>
          <Swatch series={one} /> {one.label}
        </>
      );
      return [[name, one.isCount ? formatNumber(value) : formatPercent(value, 2)] as const];
    });
    return <TooltipCard title={`Budget ${budget}`} rows={lines} />;
  }

  return (
    <ChartFrame
      title={title}
      className="tune-tail"
      fileName={`tail-entry-${pair.isa}`}
      csv={() => [
        ['budget', ...series.map(({ label }) => label)],
        ...rows.map(({ budget, values }) => [budget, ...values]),
      ]}
      legend={[...series, { label: `${formatPercent(FLOOR.tailEntry)} floor`, ...FLOOR_STYLE }]}
    >
      <LineChart {...budgetChart(pair)} data={rows} aria-label={title}>
        <CartesianGrid {...GRID} />
        <XAxis {...budgetAxis(pair.isa)} />
        <YAxis
          {...yAxis('Per 100 blocks (log scale)')}
          {...rateScale(rates, comparing ? 1.1 : 2)}
        />
        <ReferenceLine
          y={FLOOR.tailEntry}
          stroke={FLOOR_STYLE.colour}
          strokeDasharray={FLOOR_STYLE.dash}
        />
        <Tooltip
          {...TOOLTIP}
          content={({ label }) => label !== undefined && tooltip(Number(label))}
        />
        {series.map((one, index) => (
          <Line
            key={one.label}
            {...lineProps(one, 2.25)}
            dataKey={({ values }: Row) =>
              values[index] === undefined ? undefined : Math.max(values[index], LEAST_RATE)
            }
          />
        ))}
        <BudgetMarker valueAt={predicted.at} />
      </LineChart>
    </ChartFrame>
  );
}
