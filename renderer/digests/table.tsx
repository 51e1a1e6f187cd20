import { OctagonX, TriangleAlert } from 'lucide-react';
import { type ComponentProps, type ReactElement, useMemo, useState } from 'react';
import type { DigestRow } from '../../engine/checksums/digest-list.ts';
import { asDropped } from '../api/index.ts';
import { openFiles } from '../collisions/index.tsx';
import { formatBytes, formatCount } from '../kit/format.ts';
import {
  Badge,
  Button,
  type Column,
  numeric,
  Panel,
  Stepper,
  Table,
  TextInput,
} from '../kit/index.ts';
import { showView } from '../shell/index.ts';

const PAGE_ROWS = 200;

/** The badge of each status, in the table's order: what needs attention comes first. */
const BADGES: Record<DigestRow['status'], ComponentProps<typeof Badge>> = {
  attack: { tone: 'bad', icon: OctagonX, children: 'attack' },
  unreadable: { tone: 'warning', icon: TriangleAlert, children: 'unreadable' },
  skipped: { children: 'skipped' },
  clean: { tone: 'good', children: 'no attack' },
};

/** Opens an attacked file beside its other half, if that is in the list too. */
function inspect({ path, otherHalf }: { path: string; otherHalf?: string | undefined }): void {
  showView('collisions');
  void openFiles(otherHalf ? [path, otherHalf] : [path]);
}

function matching(rows: readonly DigestRow[], search: string): DigestRow[] {
  const text = search.trim().toLowerCase();
  const found = rows.filter(
    (row) => row.name.toLowerCase().includes(text) || ('sha1' in row && row.sha1.startsWith(text)),
  );
  return Object.keys(BADGES).flatMap((status) => found.filter((row) => row.status === status));
}

export function DigestTable({ rows }: { rows: readonly DigestRow[] }): ReactElement {
  const [{ search, first }, setRange] = useState({ search: '', first: 0 });
  const found = useMemo(() => matching(rows, search), [rows, search]);
  const shown = found.slice(first, first + PAGE_ROWS);
  const columns: Column<DigestRow>[] = [
    {
      header: 'File',
      className: 'wrap',
      cell: ({ name, path }) => <span title={asDropped(path)}>{name}</span>,
    },
    numeric('Size', (row) => 'bytes' in row && formatBytes(row.bytes)),
    {
      header: 'SHA-1',
      cell: (row) =>
        'sha1' in row ? <code>{row.sha1}</code> : <span className="muted">{row.reason}</span>,
    },
    {
      header: 'Detection',
      className: 'nowrap',
      cell: (row) => (
        <>
          <Badge {...BADGES[row.status]} />{' '}
          {row.status === 'attack' && (
            <Button variant="quiet" aria-label={`Inspect ${row.name}`} onClick={() => inspect(row)}>
              Inspect
            </Button>
          )}
        </>
      ),
    },
  ];
  function turn(pages: number): void {
    const next = first + pages * PAGE_ROWS;
    if (found[next]) setRange({ search, first: next });
  }
  const actions = (
    <>
      <TextInput
        label="Find a name or digest"
        hideLabel
        value={search}
        onChange={(text) => setRange({ search: text, first: 0 })}
      />
      {found.length > PAGE_ROWS && <Stepper of="page" onStep={turn} />}
    </>
  );
  const range = `${formatCount(first + 1)} to ${formatCount(first + shown.length)} of ${formatCount(found.length)}`;
  const title = shown.length > 0 ? `Files ${range}` : 'No file matches';
  return (
    <Panel title={title} actions={actions} className="digests-list">
      <Table label="Digests" columns={columns} rows={shown} />
    </Panel>
  );
}
