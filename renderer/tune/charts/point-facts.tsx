/** A timed point, for a tooltip and for a CSV file. */
import type { ReactElement } from 'react';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import {
  type CsvRows,
  formatPercent,
  formatSpeed,
  shownNumber,
  shownShare,
  TooltipCard,
} from '../../kit/index.ts';
import { intervalText, marked } from '../../measurement/index.ts';
import { SURVIVAL } from '../terms.ts';

export function PointTooltip({ point, run }: { point: Point; run: Run }): ReactElement {
  return (
    <TooltipCard
      title={point.name ?? <code>{point.kernel}</code>}
      rows={[
        [marked('Throughput', run), formatSpeed(point.mibPerSec)],
        ...(run.machine.simulated ? [] : [['95% interval', intervalText(point)] as const]),
        ...(point.shipped
          ? [['Built-in build', formatSpeed(point.shipped.mibPerSec)] as const]
          : []),
        ['Of plain SHA-1', formatPercent(point.mibPerSec / run.plain.mibPerSec)],
        [`${SURVIVAL}, predicted`, formatPercent(point.tailEntryPredicted, 2)],
        [`${SURVIVAL}, counted`, formatPercent(point.tailEntryCounted, 2)],
      ]}
    />
  );
}

/** The rivals follow the kernels, as rows with a name and a speed. */
export function pointRows(points: readonly Point[], run: Run): CsvRows {
  const header = ['kernel', 'isa', 'budget', 'mib_per_sec', 'interval_low', 'interval_high'];
  const speeds = ({ mibPerSec, interval }: Run['plain']) =>
    [mibPerSec, interval?.[0], interval?.[1], run.plain.mibPerSec].map(shownNumber);
  return [
    [...header, 'plain_mib_per_sec', 'tail_entry_predicted', 'tail_entry_counted', 'on_plateau'],
    ...points.map((point) => [
      point.name ?? point.kernel,
      point.isa,
      point.budget,
      ...speeds(point),
      shownShare(point.tailEntryPredicted, 2),
      shownShare(point.tailEntryCounted, 2),
      point.plan ? undefined : run.recommended?.plateau.includes(point.kernel),
    ]),
    ...(run.rivals ?? []).map((rival) => [rival.name, undefined, undefined, ...speeds(rival)]),
  ];
}
