/** The floor, and in words why the selected curve rises and falls. */
import type { ReactElement } from 'react';
import { formatPercent } from '../../kit/index.ts';
import { slopesOf } from '../../measurement/index.ts';
import { crossing, type Curve, placeOf } from './curves.tsx';
import { type Canvas, Overlay, useCanvas } from './overlays.tsx';
import { LEAST_RATE } from './scales.ts';

const NOTE = { letterWidth: 5.3, height: 16 };
/** Below a peak, this much is kept for its label. */
const PEAK_ROOM = 44;

type Place = ReturnType<typeof placeOf>;
type Band = [top: number, bottom: number];

interface Props {
  floor: number;
  curves: Curve[];
  /** The speeds of the level lines. */
  levels: number[];
}

/** The heights that each line takes up in the width of a note. */
function takenBands({ curves, levels }: Props, from: number, to: number, canvas: Canvas): Band[] {
  const within = ({ x }: { x: number }): boolean => x >= from && x <= to;
  const bands = curves.flatMap((curve): Band[] => {
    const heights = [
      ...curve.points.map((point) => placeOf(point, canvas)).filter(within),
      ...[from, to].flatMap((x) => crossing(curve, x, canvas)),
    ].map(({ y }) => y);
    const peak = curve.peak && placeOf(curve.peak, canvas);
    return [
      ...(heights.length > 0 ? [[Math.min(...heights), Math.max(...heights)] as Band] : []),
      ...(peak && within(peak) ? [[peak.y - 18, peak.y + PEAK_ROOM] as Band] : []),
    ];
  });
  return [...bands, ...levels.map((speed): Band => [canvas.y(speed), canvas.y(speed)])];
}

/** The middle of a free row, as near to `wanted` as there is one. */
function freeRow(taken: Band[], wanted: number, { top, bottom }: Canvas): number | undefined {
  const half = NOTE.height / 2;
  const rows = [wanted, top + half, ...taken.flatMap(([from, to]) => [from - half, to + half])];
  return rows
    .filter((y) => y >= top + half && y <= bottom - half)
    .filter((y) => taken.every(([from, to]) => y <= from - half + 0.01 || y >= to + half - 0.01))
    .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
}

export function Reading(props: Props): ReactElement | null {
  const canvas = useCanvas();
  if (!canvas) return null;
  const { left, top, bottom } = canvas;
  const floor = canvas.x(Math.max(props.floor, LEAST_RATE));
  const curve = props.curves.find(({ selected }) => selected);
  const { rises, after } = curve?.peak ? slopesOf(curve.points, curve.peak) : {};
  const notes: { text: string; x: number; y: number; width: number; to: Place }[] = [];
  for (const slope of [rises, after].filter(Boolean)) {
    const text = `${curve!.label} ${slope}`;
    const width = text.length * NOTE.letterWidth;
    const x = slope === rises ? left + 44 : floor - 6 - width;
    const beside = notes.filter((note) => x < note.x + note.width);
    const taken = beside.map(({ y }): Band => [y - 6, y + 6]);
    // The note stays as near to its curve as there is room, and a line joins the two.
    const off = (place: Place): number => Math.abs(place.x - x - width / 2);
    const { points, peak } = curve!;
    const part = slope === rises ? points.slice(0, points.indexOf(peak!)) : points.slice(-1);
    const to = part.map((at) => placeOf(at, canvas)).sort((a, b) => off(a) - off(b))[0]!;
    const y = freeRow([...takenBands(props, x, x + width, canvas), ...taken], to.y, canvas);
    if (y !== undefined && x > left) notes.push({ text, x, y, width, to });
  }
  return (
    <Overlay className="tune-notes">
      <path d={`M${floor} ${top}V${bottom + 4}`} className="tune-floor" />
      <text x={floor - 12} y={bottom + 14} data-muted>
        {formatPercent(props.floor)} floor
      </text>
      {notes.map(({ text, x, y, width, to }) => (
        <g key={text} data-note>
          <path
            d={`M${Math.max(x, Math.min(to.x, x + width - 12))} ${y + Math.sign(to.y - y) * 6}L${to.x} ${to.y}`}
            stroke={curve!.style.colour}
            strokeWidth={0.75}
          />
          <text x={x} y={y + 4} style={{ fill: curve!.style.colour }}>
            {text}
          </text>
        </g>
      ))}
    </Overlay>
  );
}
