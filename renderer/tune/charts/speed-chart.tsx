/** The main chart: each kernel's measured speed against its survival. Budgets grow to the right. */
import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { Scatter, ScatterChart } from 'recharts';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { kernelId, type KernelPair, pairId, widthOf } from '../../../solver/index.ts';
import { fileNameOf, formatSpeed } from '../../kit/format.ts';
import { Button, Chart } from '../../kit/index.ts';
import {
  aboutRun,
  bestOf,
  marked,
  ownPoints,
  pairsOf,
  pointsOf,
  specOf,
} from '../../measurement/index.ts';
import { COMPRESS_NAMES, ISA_NAMES, pairName, pairStyle } from '../../measurement/names.ts';
import { editPoint, pointOfDraft } from '../plan/store.ts';
import { select, useSettings } from '../settings.ts';
import { useSelected, useShown } from '../shown.ts';
import { SURVIVAL } from '../terms.ts';
import { type Curve, Curves, survival } from './curves.tsx';
import { Marker, useDraftOnChart } from './markers.tsx';
import { levelsOf, pointRows, pointTooltip } from './point-facts.tsx';
import { fitsAbove, LEAST_RATE, rateAxis, speedAxis } from './scales.ts';

/** Zoomed in, the speed axis starts at this share of the fastest point. */
const PEAK = 0.8;

/**
 * The pairs whose curves are drawn, the selected one first. For many messages, that is one of each width: the selected pair, or
 * else the fastest. For one message, it is every ISA of the selected compression, or of the fastest if that was not timed.
 */
function pairsToDraw(run: Run, selected: KernelPair): KernelPair[] {
  const pairs = pairsOf(run, selected);
  if (!run.workload.many) {
    const lead = pairs.find(({ compress }) => compress === selected.compress) ?? pairs[0];
    return pairs.filter(({ compress }) => compress === lead?.compress);
  }
  const widths = pairs.map(({ compress }) => widthOf(compress));
  return pairs.filter((_, at) => widths.indexOf(widths[at]!) === at);
}

function nameOf(pair: KernelPair, run: Run): string {
  if (run.workload.many) return pairName(pair);
  return pairId(pair) === 'shani+avx2' ? 'AVX2, in halves' : ISA_NAMES[pair.isa];
}

/** An unseen target over a mark, for the tooltip and for a click. */
function Target({ cx, cy }: { cx?: number; cy?: number }): ReactElement {
  return <circle cx={cx} cy={cy} r={7} fill="transparent" cursor="pointer" />;
}

function open({ payload: point }: { payload?: Point }): void {
  if (point?.plan) editPoint(point);
  else if (point) select(specOf(point.kernel));
}

/** Marks the selected kernel, or the plan that is being edited. */
function Selected(): ReactElement {
  const { run, spec, model, ...selected } = useSelected();
  const draft = useDraftOnChart();
  const point = draft ? pointOfDraft(run, draft) : selected.point;
  const rate = Math.max(draft?.survival ?? model.shipped(spec).tailEntry, LEAST_RATE);
  const name = draft ? (point?.name ?? 'Your plan') : kernelId(spec);
  const label = point ? name : `${name}, not ${run?.machine.simulated ? 'simulated' : 'timed'}`;
  return <Marker at={rate} value={point?.mibPerSec} label={label} />;
}

export function SpeedChart({ run }: { run: Run }): ReactElement {
  const { measuring, pair: selected, model } = useShown();
  const zoomed = useSettings((settings) => settings.zoomed);
  const { many } = run.workload;
  const pairs = pairsToDraw(run, selected);
  const { compress } = pairs[0] ?? selected;
  const curves = pairs.map((pair): Curve => ({
    label: nameOf(pair, run),
    style: pairStyle(pair),
    points: pointsOf(run, pair),
    value: pointsOf(run, pair).at(-1)!.mibPerSec,
    peak: measuring ? undefined : bestOf(run, pair),
    strong: pairId(pair) === pairId(selected),
  }));
  const plans = ownPoints(run).filter(({ kernel }) => many || specOf(kernel).compress === compress);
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
  const { floor, name } = model;
  const x = rateAxis(`${SURVIVAL} of ${name}. Budgets grow →`, [floor, ...points.map(survival)]);
  const y = speedAxis([fastest * 1.05, ...levels.map(({ value }) => value)], least);
  // Ticks near the survival floor are dropped, since the floor has a label of its own.
  const ticks = x.ticks.filter((tick) => tick > floor * 1.2);

  const subject = marked(many ? 'many messages' : COMPRESS_NAMES[compress], run);
  const key = [
    points.some(({ interval }) => interval) && 'Bands are 95% intervals.',
    curves.some(({ peak }) => peak) && '@ marks each curve’s budget of choice.',
    points.some(({ shipped }) => shipped) && 'Rings are the built-in builds.',
    above.length > 0 && `Far above the chart: ${above.join('; ')}.`,
  ];
  const zoom = (): void => useSettings.setState({ zoomed: !zoomed });
  return (
    <Chart
      title={`Throughput against survival: ${subject}`}
      className="tune-speed"
      fileName={`throughput-survival-${fileNameOf(subject.toLowerCase())}`}
      about={aboutRun(run)}
      caption={key.filter(Boolean).join(' ')}
      csv={() => pointRows(points, run)}
      actions={
        <Button variant="quiet" icon={zoomed ? ZoomOut : ZoomIn} onClick={zoom}>
          {zoomed ? 'All' : 'Peak'}
        </Button>
      }
      as={ScatterChart}
      plot={{ margin: { top: 18 } }}
      x={{ ...x, ticks, reversed: true, dataKey: survival }}
      y={{ ...y, dataKey: 'mibPerSec' }}
      names={curves.filter((curve) => curve.points.some(({ mibPerSec }) => mibPerSec > least))}
      levels={levels}
      tooltip={(point: Point) => pointTooltip(point, run)}
      noCursor
      overlay={
        <>
          <Curves {...{ curves, plans, levels, floor, zoomed }} />
          <Selected />
        </>
      }
    >
      {!measuring && (
        <Scatter data={points} shape={Target} isAnimationActive={false} onClick={open} />
      )}
    </Chart>
  );
}
