import type { ReactElement, ReactNode } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import {
  type Column,
  formatCount,
  formatPercent,
  GLOSSARY,
  numeric,
  Panel,
  Table,
  Term,
} from '../kit/index.ts';
import { TERMS } from './terms.ts';

interface Stage {
  name: ReactNode;
  count: number;
}

export function Funnel({ report }: { report: VerifyReport }): ReactElement {
  const { blocks, tailEntries, recompressions, attacks } = report.statistics;
  const stages: Stage[] = [
    { name: 'Blocks of 64 bytes', count: blocks },
    { name: <Term meaning={GLOSSARY.tailEntry}>Survival (tail entry)</Term>, count: tailEntries },
    { name: <Term meaning={GLOSSARY.recompression}>Recompressions</Term>, count: recompressions },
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
      className: 'repository-funnel-bar',
      cell: ({ count }) =>
        count > 0 && <div style={{ width: `${Math.min((100 * count) / blocks, 100)}%` }} />,
    },
  ];
  return (
    <Panel title="From blocks to attacks">
      {blocks === 0 ? (
        <p className="muted">
          SHA-256 has no known collision attack, so there is none to look for.
        </p>
      ) : (
        <>
          <Table
            label="From blocks to attacks"
            className="repository-funnel"
            columns={columns}
            rows={stages}
          />
          <p className="muted small">
            In ordinary data about one block in twenty passes the filter and is recompressed. Only
            the last row means an attack.
          </p>
        </>
      )}
    </Panel>
  );
}
