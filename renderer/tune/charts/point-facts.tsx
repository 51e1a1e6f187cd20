/** A timed point, for a tooltip and for a CSV file. */
import type { ReactElement } from 'react';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import {
  type CsvRows,
  formatNumber,
  formatPercent,
  formatSpeed,
  TooltipCard,
} from '../../kit/index.ts';

export function PointTooltip({ point, run }: { point: Point; run: Run }): ReactElement {
  return (
    <TooltipCard
      title={<code>{point.kernel}</code>}
      rows={[
        ['Throughput', formatSpeed(point.mibPerSec)],
        ['95% interval', point.interval.map(formatNumber).join('–')],
        ['Of plain SHA-1', formatPercent(point.mibPerSec / run.plain.mibPerSec)],
        ['Tail entry, predicted', formatPercent(point.tailEntryPredicted, 2)],
        ['Tail entry, counted', formatPercent(point.tailEntryCounted, 2)],
      ]}
    />
  );
}

export function pointRows(points: readonly Point[], run: Run | undefined): CsvRows {
  const header = ['kernel', 'isa', 'budget', 'mib_per_sec', 'interval_low', 'interval_high'];
  return [
    [...header, 'plain_mib_per_sec', 'tail_entry_predicted', 'tail_entry_counted', 'on_plateau'],
    ...points.map((point) => [
      point.kernel,
      point.isa,
      point.budget,
      point.mibPerSec,
      ...point.interval,
      run?.plain.mibPerSec,
      point.tailEntryPredicted,
      point.tailEntryCounted,
      run?.recommended.plateau.includes(point.kernel),
    ]),
  ];
}
