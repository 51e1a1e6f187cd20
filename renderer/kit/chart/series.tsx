/** How a series is drawn. Series differ in shape as well as colour. */
import type { ReactElement, ReactNode, SVGProps } from 'react';

/** Outlines within about one unit of the origin. */
const SHAPES = {
  circle: 'M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0',
  square: 'M-.88-.88h1.76v1.76h-1.76z',
  triangle: 'M0-1.25 1.15.85h-2.3z',
  diamond: 'M0-1.25 1.25 0 0 1.25-1.25 0z',
  wedge: 'M0 1.25 1.15-.85h-2.3z',
  plus: 'M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z',
  star: 'M0-1.5.4-.52 1.43-.46.63.2.88 1.21 0 .66-.88 1.21-.63.2-1.43-.46-.4-.52z',
};
export type Shape = keyof typeof SHAPES;
const COLOURS = 8;

export interface SeriesStyle {
  colour: string;
  /** Left out for a bare line. */
  shape?: Shape;
  /** An SVG dash array, or "none" for marks with no line between them. */
  dash?: string;
  /** Set for a filled area in place of a line. */
  area?: boolean;
}

/** The style of the nth series. The star is kept for what is the user's own. */
export function seriesStyle(index: number): SeriesStyle {
  const shapes = Object.keys(SHAPES).slice(0, -1) as Shape[];
  return { colour: `var(--series-${(index % COLOURS) + 1})`, shape: shapes[index % shapes.length] };
}

type MarkProps = SVGProps<SVGPathElement> & {
  x: number;
  y: number;
  series: SeriesStyle;
  size?: number;
};

export function Mark({ x, y, series, size = 3, ...rest }: MarkProps): ReactElement {
  const { shape = 'circle', colour } = series;
  const transform = `translate(${x} ${y}) scale(${size})`;
  return <path d={SHAPES[shape]} transform={transform} fill={colour} {...rest} />;
}

/** A sample of a series before its label, for a tooltip, a table or a control. */
export function Swatch({ series, label }: { series: SeriesStyle; label: ReactNode }): ReactElement {
  const { colour, shape, dash, area } = series;
  const line = <path d="M0 5h18" stroke={colour} strokeWidth={1.5} strokeDasharray={dash} />;
  return (
    <>
      <svg className="swatch" viewBox="0 0 18 10" aria-hidden>
        {area ? <rect x={2} width={14} height={10} fill={colour} /> : dash !== 'none' && line}
        {shape && <Mark x={9} y={5} series={series} size={3.25} />}
      </svg>
      {label}
    </>
  );
}
