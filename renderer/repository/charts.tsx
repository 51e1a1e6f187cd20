import type { ReactElement } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import { counted, formatBytes, formatCount, formatDuration, formatPercent } from '../kit/format.ts';
import { Term } from '../kit/index.ts';
import { Histogram, TimeBars } from './bars.tsx';
import { Funnel } from './funnel.tsx';
import { TERMS } from './terms.ts';

const ACTIVITIES = ['reading', 'inflating', 'deltas', 'hashing', 'links', 'other'] as const;

export function Charts({ report }: { report: VerifyReport }): ReactElement {
  const { threadSeconds, types, bySize, byDepth, deepestChain } = report.statistics;
  const total = Object.values(threadSeconds).reduce((sum, seconds) => sum + seconds);
  const bars = ACTIVITIES.map((activity) => {
    const seconds = threadSeconds[activity];
    const note = `${formatPercent(seconds / total, 0)}, ${formatDuration(seconds)}`;
    return { name: activity.replace(/./, (letter) => letter.toUpperCase()), seconds, note };
  });
  const byType = Object.entries(types).map(([type, count]) => counted(count, type));
  const deltas = 1 - (byDepth[0] ?? 0) / report.objects;
  return (
    <div className="repository-charts">
      <TimeBars
        title="Where the time went"
        fileName="verification-time"
        category="Work"
        measure="Time on all threads"
        nameWidth={84}
        bars={bars}
      />
      <Funnel report={report} />
      <Histogram
        title="Object sizes"
        fileName="object-sizes"
        category="Size (bytes, in powers of two)"
        counts={bySize}
        format={formatBytes}
        footer={<small>{byType.join(', ')}.</small>}
      />
      <Histogram
        title="Delta depths"
        fileName="delta-depths"
        category="Depth (deltas, in powers of two)"
        counts={byDepth}
        format={formatCount}
        footer={
          <small>
            {formatPercent(deltas, 0)} of the objects are deltas. The greatest{' '}
            <Term meaning={TERMS.depth}>depth</Term> is {formatCount(deepestChain)}.
          </small>
        }
      />
    </div>
  );
}
