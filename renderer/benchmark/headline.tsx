import type { ReactElement } from 'react';
import type { BenchRun, Row } from '../../engine/runs/schema.ts';
import { formatBytes, formatSpeed, GLOSSARY, Headline, Term } from '../kit/index.ts';
import {
  Byline,
  Claim,
  fastest,
  leadingRow,
  ratioOf,
  rowsOf,
  RunBadges,
} from '../measurement/index.ts';

/** A kernel against the fastest rival that detects attacks, and against plain SHA-1. */
function claims(run: BenchRun, kernel: Row): ReactElement[] {
  const rival = fastest(rowsOf(run, ({ family, detects }) => family === 'rival' && detects));
  const [plain] = rowsOf(run, ({ family }) => family === 'plain');
  return [rival, plain].flatMap((other) => {
    const ratio = other && ratioOf(kernel, other);
    if (!ratio) return [];
    return (
      <Claim key={other.name} ratio={ratio}>
        {other === plain ? <Term meaning={GLOSSARY.plain}>plain SHA-1</Term> : other.name}
      </Claim>
    );
  });
}

export function BenchmarkHeadline({ id, run }: { id: string; run: BenchRun }): ReactElement {
  const ways = [
    { way: 'Many at once', many: true },
    { way: 'One at a time', many: false },
  ].flatMap(({ way, many }) => {
    const row = leadingRow(run, many);
    return row ? { way, row, claims: claims(run, row) } : [];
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
