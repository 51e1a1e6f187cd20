import type { ReactElement, ReactNode } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import { formatCount, formatPercent } from '../kit/format.ts';
import { type Column, GLOSSARY, numeric, Panel, Table, Term } from '../kit/index.ts';
import { TERMS } from './terms.ts';

type Stage = { name: ReactNode; count: number };

const TITLE = 'From blocks to attacks';

export function Funnel({ report }: { report: VerifyReport }): ReactElement {
  const { blocks, tailEntries, recompressions, attacks } = report.statistics;
  const stages: Stage[] = [
    { name: 'Blocks of 64 bytes', count: blocks },
    { name: <Term meaning={GLOSSARY.tailEntry}>Survival (tail entry)</Term>, count: tailEntries },
    { name: <Term meaning={GLOSSARY.recompress}>Recompressions</Term>, count: recompressions },
    { name: <Term meaning={TERMS.attack}>Attacks</Term>, count: attacks },
  ];
  const columns: Column<Stage>[] = [
    { header: 'Stage', cell: ({ name }) => name },
    numeric('Count', ({ count }) => formatCount(count)),
    numeric('Per block', ({ count }) =>
      count > 0 && count / blocks < 0.0001 ? '< 0.01%' : formatPercent(count / blocks, 2),
    ),
    {
      header: <span className="visually-hidden">Bar</span>,
      cell: ({ count }) =>
        count > 0 && <div style={{ width: `${Math.min((100 * count) / blocks, 100)}%` }} />,
    },
  ];
  const note =
    blocks === 0
      ? 'SHA-256 has no known collision attack, so there is none to look for.'
      : 'In ordinary data about one block in twenty passes the filter and is recompressed. Only the last row means an attack.';
  return (
    <Panel title={TITLE}>
      {blocks > 0 && (
        <Table
          label={TITLE}
          className="repository-funnel grow nowrap"
          columns={columns}
          rows={stages}
        />
      )}
      <small>{note}</small>
    </Panel>
  );
}
