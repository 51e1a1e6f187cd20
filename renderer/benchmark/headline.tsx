import type { ReactElement } from 'react';
import { formatBytes, formatSpeed } from '../kit/format.ts';
import { Headline } from '../kit/index.ts';
import { claimsOf, leadingRow, rowsOf, RunHeadline } from '../measurement/index.ts';
import type { Shown } from './state.ts';

export function BenchmarkHeadline({ id, run }: Shown): ReactElement {
  if (!id) {
    return (
      <Headline title="Benchmarking this CPU">
        <p>The figures settle round by round. Esc stops it and keeps what was measured.</p>
      </Headline>
    );
  }
  const rivals = rowsOf(run, ({ family, detects }) => family === 'rival' && detects);
  const [plain] = rowsOf(run, ({ family }) => family === 'plain');
  const ways = [true, false].flatMap((many) => {
    const way = many ? 'Many at once' : 'One at a time';
    const row = leadingRow(run, many);
    return row ? { way, row, claims: claimsOf(row, rivals, plain) } : [];
  });
  const lead = ways[0]?.claims.shift();
  const title = lead && [ways[0]!.way, ', SHA-1 with detection is ', lead];
  return (
    <RunHeadline id={id} run={run} title={title ?? 'Too few samples for a result'}>
      {!lead && <p>Let a benchmark run to its end.</p>}
      {ways.map(({ way, row, claims }) => (
        <p key={way}>
          {way}, <code>{row.name}</code> hashes messages of {formatBytes(row.size)} at{' '}
          {formatSpeed(row.mibPerSec)}
          {claims.map((claim) => [', ', claim])}.
        </p>
      ))}
    </RunHeadline>
  );
}
