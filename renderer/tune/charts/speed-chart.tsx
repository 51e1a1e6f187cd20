/** The main chart: each kernel's measured speed against its survival. Budgets grow to the right. */
import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import {
  CartesianGrid,
  ReferenceLine,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { kernelId, type KernelPair, pairId, widthOf } from '../../../solver/index.ts';
import {
  Button,
  ChartFrame,
  fileNameOf,
  formatSpeed,
  GRID,
  type LineName,
  LineNames,
  marginFor,
  TOOLTIP,
  xAxis,
} from '../../kit/index.ts';
import {
  aboutRun,
  bestOf,
  COMPRESS_NAMES,
  ISA_NAMES,
  marked,
  ownPoints,
  pairName,
  pairsOf,
  pairStyle,
  pointOf,
  pointsOf,
  specOf,
} from '../../measurement/index.ts';
import { basisName, floorOf, predicted } from '../model.ts';
import { editPoint, pointOfDraft } from '../plan/store.ts';
import { Primer } from '../primer.tsx';
import { select, useSettings } from '../settings.ts';
import { useMeasuring, useRun, useSelectedPair, useSelection } from '../shown.ts';
import { SURVIVAL } from '../terms.ts';
import { type Curve, Curves, survival } from './curves.tsx';
import { Marker, useDraftOnChart } from './overlays.tsx';
import { levelsOf, pointRows, PointTooltip } from './point-facts.tsx';
import { fitsAbove, LEAST_RATE, rateScale, speedAxis } from './scales.ts';

const TITLE = 'Throughput against survival';
/** Zoomed in, the speed axis starts at this share of the fastest point. */
const PEAK = 0.8;

/**
 * The pairs whose curves are drawn. For many messages, that is one of each width: the selected pair, or else the fastest.
 * For one message, it is every ISA of the selected compression, or of the fastest compression if that was not timed.
 */
function pairsToDraw(run: Run, selected: KernelPair): KernelPair[] {
  const isSelected = (pair: KernelPair): boolean => pairId(pair) === pairId(selected);
  const pairs = pairsOf(run).sort((a, b) => Number(isSelected(b)) - Number(isSelected(a)));
  if (!run.workload.many) {
    const lead = pairs.find(({ compress }) => compress === selected.compress) ?? pairs[0];
    return pairs.filter(({ compress }) => compress === lead?.compress);
  }
  const firstOfWidth = (width: number) => pairs.find(({ compress }) => widthOf(compress) === width);
  return pairs.filter((pair) => pair === firstOfWidth(widthOf(pair.compress)));
}

function nameOf(pair: KernelPair, run: Run): string {
  if (run.workload.many) return pairName(pair);
  return pairId(pair) === 'shani+avx2' ? 'AVX2, in halves' : ISA_NAMES[pair.isa];
}

/** An unseen target over a mark, for the tooltip and for a click. */
function Target({ cx, cy }: { cx?: number; cy?: number }): ReactElement {
  return <circle cx={cx} cy={cy} r={7} fill="transparent" cursor="pointer" />;
}

/** Marks the selected kernel, or the plan that is being edited. */
function Selected({ run }: { run: Run }): ReactElement {
  const selection = useSelection();
  const own = useDraftOnChart(run);
  const point = own ? pointOfDraft(run, own.draft) : pointOf(run, selection);
  const rate = own?.rate ?? predicted(selection, run).tailEntry;
  const name = own ? (point?.name ?? 'Your plan') : kernelId(selection);
  return (
    <Marker
      at={Math.max(rate, LEAST_RATE)}
      value={point?.mibPerSec}
      label={point ? name : `${name}, not ${run.machine.simulated ? 'simulated' : 'timed'}`}
    />
  );
}

function ZoomToggle(): ReactElement {
  const zoomed = useSettings((settings) => settings.zoomed);
  return (
    <Button
      variant="quiet"
      icon={zoomed ? ZoomOut : ZoomIn}
      onClick={() => useSettings.setState({ zoomed: !zoomed })}
    >
      {zoomed ? 'All' : 'Peak'}
    </Button>
  );
}

function Chart({ run }: { run: Run }): ReactElement {
  const measuring = useMeasuring();
  const selected = useSelectedPair();
  const zoomed = useSettings((settings) => settings.zoomed);
  const pairs = pairsToDraw(run, selected);
  const curves = pairs.map((pair): Curve => ({
    label: nameOf(pair, run),
    style: pairStyle(pair),
    points: pointsOf(run, pair),
    peak: measuring ? undefined : bestOf(run, pair),
    selected: pairId(pair) === pairId(selected),
  }));
  const plans = ownPoints(run).filter(
    ({ kernel }) =>
      run.workload.many || specOf(kernel).compress === (pairs[0] ?? selected).compress,
  );
  const points = [...curves.flatMap((curve) => curve.points), ...plans];
  const speeds = points.flatMap(({ mibPerSec, shipped }) => [mibPerSec, shipped?.mibPerSec ?? 0]);
  const fastest = Math.max(...speeds);
  const least = zoomed ? fastest * PEAK : 0;
  const levels = levelsOf(run).filter(({ value }) =>
    zoomed ? value > least && value * PEAK < fastest : fitsAbove(fastest, value),
  );
  const above = levelsOf(run)
    .filter(({ value }) => !fitsAbove(fastest, value))
    .map(({ label, value }) => `${label} at ${formatSpeed(value)}`);
  const names: LineName[] = [
    ...curves
      .filter(({ points }) => points.some(({ mibPerSec }) => mibPerSec > least))
      .map(({ label, style, points, selected: strong }) => {
        return { label, style, strong, value: points.at(-1)!.mibPerSec };
      }),
    ...levels,
  ];
  const levelSpeeds = levels.map(({ value }) => value);
  const floor = floorOf(run);
  const rates = rateScale([floor, ...points.map(survival)]);
  // Ticks near the survival floor are dropped, since the floor has a label of its own.
  const ticks = rates.ticks.filter((tick) => tick > floor * 1.2);
  const subject = run.workload.many
    ? 'many messages'
    : COMPRESS_NAMES[(pairs[0] ?? selected).compress];
  const key = [
    points.some(({ interval }) => interval) && 'Bands are 95% intervals.',
    curves.some(({ peak }) => peak) && '@ marks each curve’s budget of choice.',
    points.some(({ shipped }) => shipped) && 'Rings are the built-in builds.',
    above.length > 0 && `Far above the chart: ${above.join('; ')}.`,
  ];
  return (
    <ChartFrame
      title={marked(`${TITLE}: ${subject}`, run)}
      className="tune-speed"
      fileName={`throughput-survival-${fileNameOf(marked(subject, run).toLowerCase())}`}
      about={aboutRun(run)}
      caption={key.filter(Boolean).join(' ')}
      csv={() => pointRows(points, run)}
      actions={<ZoomToggle />}
    >
      <ScatterChart margin={{ ...marginFor(names), top: 18 }} aria-label={TITLE}>
        <CartesianGrid {...GRID} />
        <XAxis
          {...xAxis(`${SURVIVAL} of ${basisName(run)}. Budgets grow →`)}
          {...rates}
          ticks={ticks}
          reversed
          dataKey={survival}
        />
        <YAxis {...speedAxis([fastest * 1.05, ...levelSpeeds], least)} dataKey="mibPerSec" />
        {levels.map(({ value, style }, index) => (
          <ReferenceLine key={index} y={value} stroke={style.colour} strokeDasharray={style.dash} />
        ))}
        <Tooltip
          {...TOOLTIP}
          cursor={false}
          content={({ payload: [item] }) =>
            item && <PointTooltip point={item.payload as Point} run={run} />
          }
        />
        <Curves curves={curves} plans={plans} levels={levelSpeeds} floor={floor} />
        <LineNames names={names} />
        {!measuring && (
          <Scatter
            data={points}
            shape={Target}
            isAnimationActive={false}
            onClick={({ payload }) => {
              const point = payload as Point;
              if (point.plan) editPoint(point);
              else select(specOf(point.kernel));
            }}
          />
        )}
        <Selected run={run} />
      </ScatterChart>
    </ChartFrame>
  );
}

export function SpeedChart(): ReactElement {
  const run = useRun();
  return run ? <Chart run={run} /> : <Primer />;
}
