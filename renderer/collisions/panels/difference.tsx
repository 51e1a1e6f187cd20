import type { ReactElement } from 'react';
import { Area, LabelList, ReferenceArea, ReferenceLine } from 'recharts';
import { LinesChart, Panel, seriesStyle } from '../../kit/index.ts';
import { distanceAt } from '../facts.ts';
import { pageIndices, type Scene } from '../scene.ts';
import { Absent } from './parts.tsx';

const TITLE = 'Chaining-value difference';
const STATE_BITS = 160;
const NOTE = { position: 'insideTop', className: 'chart-label', fill: 'var(--ink)' } as const;
const CHANCE = { position: 'insideTopLeft', fill: 'var(--ink-muted)' } as const;

/** Block k spans k to k + 1 on the axis, so a chaining value sits on the line between two blocks. */
const spanOf = (block: number) => ({ x1: block, x2: block + 1 });

function bitsByBoundary(scene: Scene): Map<number, number> {
  const bits = new Map<number, number>();
  for (const index of pageIndices(scene)) {
    distanceAt(scene, index)?.forEach((count, after) => bits.set(index + after, count));
  }
  return bits;
}

/** What a block does to the difference, where that is worth a word on the chart. */
function changeIn([before, after]: readonly number[] = []): string | undefined {
  if (before === 0 && after) return 'opens';
  return before && after === 0 ? 'cancels' : undefined;
}

export function DifferencePanel({ scene }: { scene: Scene }): ReactElement {
  const bits = bitsByBoundary(scene);
  const indices = pageIndices(scene);
  const alone = scene.page.length === 1;
  if (bits.size === 0) {
    return (
      <Panel title={TITLE} className="collisions-difference">
        <Absent>
          {alone
            ? 'This chart needs a second file, or an attacked block and its partner.'
            : 'One file has ended before these blocks.'}
        </Absent>
      </Panel>
    );
  }
  // Once the states are equal for good, a few blocks are enough to show it.
  const lastApart = [...bits.keys()].findLast((at) => bits.get(at)) ?? Infinity;
  const end = Math.min(scene.from + indices.length, Math.max(lastApart, scene.block) + 3);
  const narrow = scene.step === 'difference' && end - scene.from <= 8;
  const highest = Math.max(...bits.values());
  const top = Math.min(STATE_BITS, 20 * Math.ceil((highest * 1.2 + 1) / 20));
  const style = seriesStyle(0);
  return (
    <LinesChart
      title={`${TITLE}${alone ? ' from the partner' : ''}${scene.framing === 'blob' ? ' in git' : ''}`}
      fileName="chaining-difference"
      className="collisions-difference"
      names={[]}
      grid={{ verticalValues: indices }}
      series={[{ label: 'differing bits', style, at: (at) => bits.get(at) }]}
      x={{
        values: [...bits.keys()].filter((at) => at <= end),
        name: 'blocks hashed',
        title: (at) => (at > 0 ? `After block ${at - 1}` : 'At the start'),
        label: 'Block (64 bytes each)',
        height: 'auto',
        domain: [scene.from, end],
        ticks: indices.filter((index) => index < end).map((index) => index + 0.5),
        tickFormatter: (middle: number) => String(Math.floor(middle)),
        tickLine: false,
      }}
      y={{ format: String, label: 'Bits, of 160', width: 'auto', domain: [0, top] }}
    >
      <ReferenceArea {...spanOf(scene.block)} fill="var(--accent)" fillOpacity={0.08} />
      {indices.map((at) => {
        const value = narrow && changeIn(distanceAt(scene, at));
        return (
          value && <ReferenceArea key={at} {...spanOf(at)} fill="none" label={{ ...NOTE, value }} />
        );
      })}
      <ReferenceLine
        y={STATE_BITS / 2}
        stroke="var(--ink-muted)"
        strokeDasharray="4 4"
        label={{ ...CHANCE, value: 'unrelated states' }}
      />
      <Area
        dataKey={({ at }: { at: number }) => bits.get(at)}
        stroke="none"
        fill={style.colour}
        fillOpacity={0.18}
        activeDot={false}
        isAnimationActive={false}
      >
        <LabelList {...NOTE} position="top" offset={9} formatter={(count) => count || ''} />
      </Area>
    </LinesChart>
  );
}
