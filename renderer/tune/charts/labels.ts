export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const DIGIT_WIDTH = 6.5;
const LINE_HEIGHT = 10;
const MARK_RADIUS = 3.5;
/** From a mark to its label's middle: above it, below it, then to its left. */
const OFFSETS = [
  [0, -13],
  [0, 13],
  [-15, 0],
] as const;

function around(x: number, y: number, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * Puts each mark's label where it covers no mark and no earlier label, and leaves out those that
 * fit nowhere. Marks come most important first. Returns the labels' middles.
 */
export function placeLabels<Mark extends { x: number; y: number; text: string }>(
  marks: readonly Mark[],
  plot: Box,
): Mark[] {
  const taken = marks.map(({ x, y }) => around(x, y, 2 * MARK_RADIUS, 2 * MARK_RADIUS));
  return marks.flatMap((mark) => {
    for (const [right, down] of OFFSETS) {
      const [x, y] = [mark.x + right, mark.y + down];
      const box = around(x, y, mark.text.length * DIGIT_WIDTH + 6, LINE_HEIGHT);
      const outside = Math.max(mark.y, box.y + box.height) > plot.y + plot.height;
      if (outside || taken.some((other) => overlap(box, other))) continue;
      taken.push(box);
      return [{ ...mark, x, y }];
    }
    return [];
  });
}
