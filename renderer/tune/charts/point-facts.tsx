/** A timed point, for a tooltip and for a CSV file. */
import type { Point, Run, Throughput } from '../../../engine/runs/schema.ts';
import { asShown, formatPercent, formatSpeed } from '../../kit/format.ts';
import type { CsvRows, LineName, SeriesStyle, Tooltip } from '../../kit/index.ts';
import {
  intervalText,
  marked,
  PLAIN_STYLE,
  rivalLabel,
  rivalStyle,
} from '../../measurement/index.ts';
import { formatSurvival, SURVIVAL } from '../terms.ts';

export const pointTooltip = (point: Point, run: Run): Tooltip => ({
  title: point.name ?? <code>{point.kernel}</code>,
  rows: [
    [marked('Throughput', run), formatSpeed(point.mibPerSec)],
    ['95% interval', !run.machine.simulated && intervalText(point)],
    ['Built-in build', point.shipped && formatSpeed(point.shipped.mibPerSec)],
    ['Of plain SHA-1', formatPercent(point.mibPerSec / run.plain.mibPerSec)],
    [`${SURVIVAL}, predicted`, formatSurvival(point.tailEntryPredicted)],
    [`${SURVIVAL}, counted`, formatSurvival(point.tailEntryCounted)],
  ],
});

/** The built-in builds and the level lines follow the kernels, as rows with a name and a speed. */
export function pointRows(points: Point[], run: Run): CsvRows {
  const header = ['kernel', 'isa', 'budget', 'mib_per_sec', 'interval_low', 'interval_high'];
  const speeds = ({ mibPerSec, interval }: Throughput) =>
    [mibPerSec, interval?.[0], interval?.[1], run.plain.mibPerSec].map((each) => asShown(each));
  return [
    [...header, 'plain_mib_per_sec', 'tail_entry_predicted', 'tail_entry_counted', 'on_plateau'],
    ...points.map((point) => [
      point.name ?? point.kernel,
      point.isa,
      point.budget,
      ...speeds(point),
      asShown(point.tailEntryPredicted, formatSurvival),
      asShown(point.tailEntryCounted, formatSurvival),
      point.plan ? undefined : run.recommended?.plateau.includes(point.kernel),
    ]),
    ...points.flatMap(({ kernel, isa, budget, shipped }) =>
      shipped ? [[`${kernel} (built-in)`, isa, budget, ...speeds(shipped)]] : [],
    ),
    ...levelsOf(run).map(({ label, speed }) => [label, undefined, undefined, ...speeds(speed)]),
  ];
}

/** The speeds that have no budget, and so are level lines. */
export function levelsOf(run: Run): (LineName & { speed: Throughput })[] {
  const level = (label: string, style: SeriesStyle, speed: Throughput | undefined) =>
    speed ? [{ label, style, speed, value: speed.mibPerSec }] : [];
  return [
    ...level('Plain SHA-1', PLAIN_STYLE, run.plain),
    ...level('Many, no detection', { ...PLAIN_STYLE, dash: '1 3' }, run.plainMany),
    ...(run.rivals ?? []).flatMap((rival, at) => level(rivalLabel(rival), rivalStyle(at), rival)),
  ];
}
