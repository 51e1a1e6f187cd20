/** Where a chart's labels go, so that no two overlap. */

export interface Place {
  x: number;
  y: number;
}

/**
 * Heights at least `gap` apart, between `top` and `bottom`, each as near to the wanted one as the
 * others allow. Labels that crowd each other move as one stack, centred on what they want.
 */
export function spread(wanted: readonly number[], gap: number, top: number, bottom: number) {
  const order = [...wanted.keys()].sort((a, b) => wanted[a]! - wanted[b]!);
  const stacks: { members: number[]; start: number }[] = [];
  for (const index of order) {
    let members = [index];
    for (;;) {
      const mean = members.reduce((sum, each) => sum + wanted[each]!, 0) / members.length;
      const height = (members.length - 1) * gap;
      const start = Math.max(top, Math.min(mean - height / 2, bottom - height));
      const above = stacks.at(-1);
      if (!above || above.start + above.members.length * gap <= start) {
        stacks.push({ members, start });
        break;
      }
      members = [...stacks.pop()!.members, ...members];
    }
  }
  const heights = [...wanted];
  for (const { members, start } of stacks) {
    for (const [place, index] of members.entries()) heights[index] = start + place * gap;
  }
  return heights;
}

const LINE_HEIGHT = 12;
const MARK_SIZE = 7;

/**
 * Gives each label a `middle`: the free height nearest to its `y`, between `top` and `bottom`, where it
 * covers none of `marks` and no earlier label. One that is not free within its `reach` is left out.
 */
export function placeLabels<Label extends Place & { width: number; reach: number }>(
  labels: readonly Label[],
  marks: readonly Place[],
  { top, bottom }: { top: number; bottom: number },
): (Label & { middle: number })[] {
  const taken = marks.map(({ x, y }) => ({ x, y, width: MARK_SIZE, height: MARK_SIZE }));
  return labels.flatMap((label) => {
    const { x, width } = label;
    const near = taken.filter((box) => Math.abs(box.x - x) < (box.width + width) / 2);
    const isFree = (y: number): boolean =>
      y > top &&
      y < bottom &&
      near.every((box) => Math.abs(box.y - y) >= (box.height + LINE_HEIGHT) / 2);
    for (let away = 14; away <= label.reach; away += 4) {
      const middle = [label.y - away, label.y + away].find(isFree);
      if (middle === undefined) continue;
      taken.push({ x, y: middle, width, height: LINE_HEIGHT });
      return [{ ...label, middle }];
    }
    return [];
  });
}
