/**
 * The main chart's lines, marks and words. They are plain SVG on the chart's scales, because
 * Recharts' own marks take too long to draw again after every round of a sweep.
 */
import type { ReactElement } from 'react';
import { DefaultZIndexes, ZIndexLayer } from 'recharts';
import type { Point } from '../../../engine/runs/schema.ts';
import { formatPercent, Mark, placeLabels, type SeriesStyle } from '../../kit/index.ts';
import { OWN_PLAN_STYLE, slopesOf } from '../../measurement/index.ts';
import { useSettings } from '../settings.ts';
import { type Canvas, Overlay, useCanvas } from './overlays.tsx';
import { LEAST_RATE } from './scales.ts';

export interface Curve {
  label: string;
  style: SeriesStyle;
  /** In order of budget. */
  points: Point[];
  peak: Point | undefined;
  selected: boolean;
}

export const survival = (point: Point): number => Math.max(point.tailEntryPredicted, LEAST_RATE);

type Place = { x: number; y: number };

function placeOf(point: Point, { x, y }: Canvas, speed = point.mibPerSec) {
  return { x: x(survival(point)), y: y(speed) };
}

const path = (places: Place[]): string => places.map(({ x, y }) => `${x},${y}`).join(' ');

function CurveLine({ curve, canvas }: { curve: Curve; canvas: Canvas }): ReactElement {
  const { points, style, selected, peak } = curve;
  const edge = (end: 0 | 1) =>
    points.flatMap((point) => (point.interval ? placeOf(point, canvas, point.interval[end]) : []));
  const builtIn = points.flatMap((point) =>
    point.shipped ? { ...placeOf(point, canvas, point.shipped.mibPerSec), key: point.kernel } : [],
  );
  return (
    <>
      <polygon
        points={path([...edge(0), ...edge(1).reverse()])}
        fill={style.colour}
        opacity={0.16}
      />
      <polyline
        points={path(points.map((point) => placeOf(point, canvas)))}
        fill="none"
        stroke={style.colour}
        strokeWidth={selected ? 2.25 : 1.25}
        strokeLinejoin="round"
      />
      {builtIn.map(({ key, x, y }) => (
        <circle key={key} cx={x} cy={y} r={3} fill="none" stroke={style.colour} />
      ))}
      {points.map((point) => (
        <Mark
          key={point.kernel}
          {...placeOf(point, canvas)}
          series={style}
          size={point === peak ? 4.25 : selected ? 2.5 : 1.9}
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

/** Two notes on a curve, each beside one of its marks: why it rises, and what it does after its peak. */
function notesOn({ label, points, peak, style }: Curve, canvas: Canvas, floor: number) {
  const { rises, after } = peak ? slopesOf(points, peak) : {};
  const note = (slope: string | undefined, part: Point[], centre: (width: number) => number) => {
    const text = `${label} ${slope}`;
    const width = text.length * 5.3;
    const x = centre(width);
    const places = part.map((point) => placeOf(point, canvas));
    const [to] = places.sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x));
    const fits = x - width / 2 > canvas.left;
    return slope && to && fits
      ? [{ text, style, width, x, y: to.y, to, reach: canvas.bottom, note: true }]
      : [];
  };
  return [
    ...note(
      rises,
      points.filter(({ budget }) => budget < (peak?.budget ?? 0)),
      (width) => canvas.left + 44 + width / 2,
    ),
    ...note(after, points.slice(-1), (width) => floor - 6 - width / 2),
  ];
}

/** `levels` are the speeds of the chart's level lines, and `floor` is the least survival. */
export function Curves(props: {
  curves: Curve[];
  plans: Point[];
  levels: number[];
  floor: number;
}): ReactElement | null {
  const canvas = useCanvas();
  const zoomed = useSettings((settings) => settings.zoomed);
  if (!canvas) return null;
  const { left, top, right, bottom } = canvas;
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  const floor = canvas.x(Math.max(props.floor, LEAST_RATE));
  const curves = props.curves.toSorted((a, b) => Number(a.selected) - Number(b.selected));
  const name = (point: Point, text: string, style: SeriesStyle) => {
    const to = placeOf(point, canvas);
    return { text, style, width: text.length * 8.5, ...to, to, reach: 30, note: false };
  };
  const wanted = [
    ...props.plans.map((point) => name(point, point.name ?? '', OWN_PLAN_STYLE)),
    ...curves
      .toReversed()
      .flatMap(({ peak, style }) => (peak ? name(peak, `@${peak.budget}`, style) : [])),
    ...curves.flatMap((curve) => (curve.selected && !zoomed ? notesOn(curve, canvas, floor) : [])),
  ];
  const lines = [
    ...curves.map(({ points }) => points.map((point) => placeOf(point, canvas))),
    ...props.plans.map((point) => [placeOf(point, canvas)]),
    ...props.levels.map((speed) => [left, right].map((x) => ({ x, y: canvas.y(speed) }))),
  ];
  const labels = placeLabels(wanted, lines.flatMap(along), { top: top + 6, bottom: bottom - 6 });
  return (
    <>
      <ZIndexLayer zIndex={DefaultZIndexes.line}>
        {/* An inner svg clips what the zoom has put below the axis. */}
        <svg {...box} viewBox={Object.values(box).join(' ')}>
          {curves.map((curve) => (
            <CurveLine key={curve.label} curve={curve} canvas={canvas} />
          ))}
          {props.plans.map((point, index) => (
            <Mark
              key={index}
              {...placeOf(point, canvas)}
              series={OWN_PLAN_STYLE}
              size={4.25}
              data-plan={point.name}
            />
          ))}
        </svg>
      </ZIndexLayer>
      <Overlay className="tune-notes">
        <path d={`M${floor} ${top}V${bottom + 4}`} className="tune-floor" />
        <text x={floor - 12} y={bottom + 14} data-muted>
          {formatPercent(props.floor)} floor
        </text>
        {labels.map(({ x, to, middle, width, text, style, note }, index) => {
          const start = `${Math.max(x - width / 3, Math.min(to.x, x + width / 3))} ${middle + Math.sign(to.y - middle) * 6}`;
          return (
            <g key={index} data-note={note || undefined}>
              <path d={`M${start}L${to.x} ${to.y}`} stroke={style.colour} strokeWidth={0.75} />
              <text
                x={x}
                y={middle + 3.5}
                textAnchor="middle"
                data-strong={!note || undefined}
                style={{ fill: style.colour }}
              >
                {text}
              </text>
            </g>
          );
        })}
      </Overlay>
    </>
  );
}
