/**
 * The main chart's lines, marks and words. They are plain SVG on the chart's scales, because
 * Recharts' own marks take too long to draw again after every round of a sweep.
 */
import type { ReactElement } from 'react';
import type { Point } from '../../../engine/runs/schema.ts';
import { formatPercent } from '../../kit/format.ts';
import { type LineName, Mark, type Place, placeLabels, useCanvas } from '../../kit/index.ts';
import { OWN_PLAN_STYLE, slopesOf } from '../../measurement/index.ts';
import { LEAST_RATE } from './scales.ts';

/** The selected pair's curve is the `strong` one. Its points are in order of budget. */
export type Curve = LineName & { points: Point[]; peak: Point | undefined };

interface Props {
  curves: Curve[];
  plans: Point[];
  levels: LineName[];
  /** The least survival that any plan can have. */
  floor: number;
  zoomed: boolean;
}

export const survival = (point: Point): number => Math.max(point.tailEntryPredicted, LEAST_RATE);

function usePlaceOf() {
  const { x, y } = useCanvas();
  return (point: Point, speed = point.mibPerSec): Place => ({ x: x(survival(point)), y: y(speed) });
}

const path = (places: Place[]): string => places.map(({ x, y }) => `${x},${y}`).join(' ');

function CurveLine({ points, style, strong, peak }: Curve): ReactElement {
  const placeOf = usePlaceOf();
  const at = (speedOf: (point: Point) => number | undefined): Place[] =>
    points.filter(speedOf).map((point) => placeOf(point, speedOf(point)));
  const edge = (end: 0 | 1): Place[] => at(({ interval }) => interval?.[end]);
  const band = [...edge(0), ...edge(1).reverse()];
  const line = at(({ mibPerSec }) => mibPerSec);
  const size = strong ? 2.5 : 1.9;
  return (
    <>
      <polygon points={path(band)} fill={style.colour} opacity={0.16} />
      <g fill="none" stroke={style.colour} strokeLinejoin="round">
        <polyline points={path(line)} strokeWidth={strong ? 2.25 : 1.25} />
        {at(({ shipped }) => shipped?.mibPerSec).map(({ x, y }, index) => (
          <circle key={index} cx={x} cy={y} r={3} />
        ))}
      </g>
      {points.map((point) => (
        <Mark
          key={point.kernel}
          {...placeOf(point)}
          series={style}
          size={point === peak ? 4.25 : size}
          data-kernel={point.kernel}
        />
      ))}
    </>
  );
}

/** Points a few pixels apart along the line through `places`, for labels to keep clear of. */
function along(places: Place[]): Place[] {
  return places.flatMap((to, at) => {
    const from = places[at - 1] ?? to;
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 6) || 1;
    return Array.from({ length: steps }, (_, step) => ({
      x: to.x + ((from.x - to.x) * step) / steps,
      y: to.y + ((from.y - to.y) * step) / steps,
    }));
  });
}

/** The words that are joined to marks, each where it covers nothing. `floorX` is the floor's line. */
function useLabels({ curves, plans, levels, zoomed }: Props, floorX: number) {
  const { left, right, top, bottom, y } = useCanvas();
  const placeOf = usePlaceOf();

  function name(point: Point, text = '', style = OWN_PLAN_STYLE) {
    const to = placeOf(point);
    return { text, style, width: text.length * 8.5, ...to, to, reach: 30, note: false };
  }

  /** Why a curve rises, and what it does after its peak, each joined to the nearest mark of that part. */
  function notesOn({ label, points, peak, style }: Curve) {
    const slopes = peak ? slopesOf(points, peak) : {};
    return (['rises', 'after'] as const).flatMap((part) => {
      const text = `${label} ${slopes[part]}`;
      const width = text.length * 5.3;
      const x = part === 'rises' ? left + 44 + width / 2 : floorX - 6 - width / 2;
      const marks = part === 'rises' ? points.slice(0, points.indexOf(peak!)) : points.slice(-1);
      const places = marks.map((point) => placeOf(point));
      const [to] = places.sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x));
      if (!slopes[part] || !to || x - width / 2 <= left) return [];
      return { text, style, width, x, y: to.y, to, reach: bottom, note: true };
    });
  }

  const wanted = [
    ...plans.map((point) => name(point, point.name)),
    ...curves.flatMap(({ peak, style }) => (peak ? name(peak, `@${peak.budget}`, style) : [])),
    ...curves.filter(({ strong }) => strong && !zoomed).flatMap(notesOn),
  ];
  const lines = [
    ...curves.map(({ points }) => points.map((point) => placeOf(point))),
    ...plans.map((point) => [placeOf(point)]),
    ...levels.map(({ value }) => [left, right].map((x) => ({ x, y: y(value) }))),
  ];
  return placeLabels(wanted, lines.flatMap(along), { top: top + 6, bottom: bottom - 6 });
}

/** The first curve is drawn on top, and its labels are placed first. */
export function Curves(props: Props): ReactElement {
  const { left, top, right, bottom, x } = useCanvas();
  const placeOf = usePlaceOf();
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  const floorX = x(Math.max(props.floor, LEAST_RATE));
  const star = { series: OWN_PLAN_STYLE, size: 4.25 };
  return (
    <>
      {/* An inner svg clips what the zoom has put below the axis. */}
      <svg {...box} viewBox={Object.values(box).join(' ')}>
        {props.curves.toReversed().map((curve) => (
          <CurveLine key={curve.label} {...curve} />
        ))}
        {props.plans.map((point, index) => (
          <Mark key={index} {...placeOf(point)} {...star} data-plan={point.name} />
        ))}
      </svg>
      <path d={`M${floorX} ${top}V${bottom + 4}`} stroke="var(--ink-muted)" strokeDasharray="1 3" />
      <text x={floorX - 12} y={bottom + 14} style={{ fill: 'var(--ink-muted)' }}>
        {formatPercent(props.floor)} floor
      </text>
      {useLabels(props, floorX).map(({ x, to, middle, width, text, style, note }, index) => {
        const start = `${Math.max(x - width / 3, Math.min(to.x, x + width / 3))} ${middle + Math.sign(to.y - middle) * 6}`;
        return (
          <g
            key={index}
            textAnchor="middle"
            data-note={note || undefined}
            data-strong={!note || undefined}
          >
            <path d={`M${start}L${to.x} ${to.y}`} stroke={style.colour} strokeWidth={0.75} />
            <text x={x} y={middle + 3.5} style={{ fill: style.colour }}>
              {text}
            </text>
          </g>
        );
      })}
    </>
  );
}
