import { createContext, type ReactElement, type ReactNode, use } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';

/** A plot's edges and scales, in pixels. */
export type Canvas = Record<'left' | 'right' | 'top' | 'bottom', number> &
  Record<'x' | 'y', (value: number) => number>;

const CanvasContext = createContext<Canvas | undefined>(undefined);

export const useCanvas = (): Canvas => use(CanvasContext)!;

/** The layer over a chart's marks. It is drawn once the plot has a size. */
export function Overlay({ children }: { children: ReactNode }): ReactElement | null {
  const plot = usePlotArea();
  const toX = useXAxisScale();
  const toY = useYAxisScale();
  if (!plot || !toX || !toY) return null;
  const { x: left, y: top, width, height } = plot;
  const [right, bottom] = [left + width, top + height];
  const x = (value: number): number => toX(value) ?? left;
  const y = (value: number): number => toY(value) ?? bottom;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      <g className="chart-overlay">
        <CanvasContext value={{ left, right, top, bottom, x, y }}>{children}</CanvasContext>
      </g>
    </ZIndexLayer>
  );
}
