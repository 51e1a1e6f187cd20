import type { ReactElement } from 'react';
import type { BenchRun } from '../../engine/runs/schema.ts';
import { formatBytes, formatSpeed, Headline } from '../kit/index.ts';
import { Byline, claimsOf, leadingRow, rowsOf, RunBadges } from '../measurement/index.ts';

export function BenchmarkHeadline({ id, run }: { id: string; run: BenchRun }): ReactElement {
  const rivals = rowsOf(run, ({ family, detects }) => family === 'rival' && detects);
  const [plain] = rowsOf(run, ({ family }) => family === 'plain');
  const ways = [
    { way: 'Many at once', many: true },
    { way: 'One at a time', many: false },
  ].flatMap(({ way, many }) => {
    const row = leadingRow(run, many);
    return row ? { way, row, claims: claimsOf(row, rivals, plain) } : [];
  });
  const lead = ways[0]?.claims[0];
  const title = (
    <>
      {lead ? (
        <>
          {ways[0]!.way}, SHA-1 with detection is {lead}
        </>
      ) : (
        'Too few samples for a result'
      )}{' '}
      <RunBadges run={run} />
    </>
  );
  return (
    <Headline title={title}>
      {!lead && <p>Let a benchmark run to its end.</p>}
      {ways.map(({ way, row, claims }) => (
        <p key={way}>
          {way}, <code>{row.name}</code> hashes messages of {formatBytes(row.size)} at{' '}
          {formatSpeed(row.mibPerSec)}
          {claims.filter((claim) => claim !== lead).map((claim) => [', ', claim])}.
        </p>
      ))}
      <Byline id={id} run={run} />
    </Headline>
  );
}
