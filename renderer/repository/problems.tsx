import { Download } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Problem, VerifyReport } from '../../engine/repository/verify.ts';
import { sentence } from '../api/index.ts';
import { baseName, formatCount } from '../kit/format.ts';
import { Badge, Button, type Column, numeric, Panel, saveCsv, Table } from '../kit/index.ts';

const MOST_ROWS = 200;
const MOST_REMEDIES = 8;

const KINDS = {
  collision: <Badge tone="bad">Collision</Badge>,
  corrupt: <Badge tone="bad">Corrupt</Badge>,
  unchecked: <Badge tone="warning">Not checked</Badge>,
};

/** A file's path relative to `root` if it lies inside, or just its name if it is `root` itself. */
function shortPath(file: string, root: string): string {
  if (file === root) return baseName(file);
  return file.startsWith(root) && /[/\\]/.test(file.charAt(root.length))
    ? file.slice(root.length + 1)
    : file;
}

function neededBy({ ref, commit, path }: Problem): ReactNode {
  return [path, ref, commit && `commit ${commit.slice(0, 12)}`].map(
    (line, at) => line && <div key={at}>{line}</div>,
  );
}

function saveProblems(problems: readonly Problem[]): void {
  const header = ['kind', 'problem', 'object', 'file', 'offset', 'ref', 'commit', 'path', 'remedy'];
  const rows = problems.map(({ kind, message, oid, file, offset, ref, commit, path, remedy }) => {
    return [kind, message, oid, file, offset, ref, commit, path, remedy];
  });
  saveCsv('problems.csv', [header, ...rows]);
}

export function Problems({ report }: { report: VerifyReport }): ReactElement {
  const { problems } = report;
  const total = problems.length + report.unlistedProblems;
  // The problems' own remedies are left out when there is a diagnosis, since Repair is then offered instead.
  const remedies = [
    ...new Set(problems.flatMap(({ remedy }) => (!report.diagnosis && remedy) || [])),
  ].slice(0, MOST_REMEDIES);
  const columns: Column<Problem>[] = [
    { header: 'Kind', cell: ({ kind }) => KINDS[kind] },
    { header: 'Problem', cell: ({ message }) => sentence(message) },
    { header: 'Object', className: 'mono small wrap', cell: ({ oid }) => oid },
    { header: 'Needed by', className: 'mono small wrap', cell: neededBy },
    {
      header: 'File',
      className: 'mono small truncate',
      cell: ({ file }) => <span title={file}>{shortPath(file, report.path)}</span>,
    },
    numeric('Offset', ({ offset }) => offset),
    numeric('Remedy', ({ remedy = '' }) => remedies.indexOf(remedy) + 1 || undefined),
  ];
  const save = (
    <Button variant="quiet" icon={Download} onClick={() => saveProblems(problems)}>
      Save problems as CSV
    </Button>
  );
  return (
    <Panel title={`Problems (${formatCount(total)})`} actions={save}>
      <Table
        label="Problems"
        className="repository-problems"
        columns={remedies.length > 0 ? columns : columns.slice(0, -1)}
        rows={problems.slice(0, MOST_ROWS)}
      />
      {remedies.length > 0 && (
        <ol className="stack tight wrap" aria-label="Remedies">
          {remedies.map((remedy) => (
            <li key={remedy}>{sentence(remedy)}</li>
          ))}
        </ol>
      )}
      {total > MOST_ROWS && (
        <p className="muted small">
          These are the first {MOST_ROWS}. The CSV file has {formatCount(problems.length)}.
        </p>
      )}
    </Panel>
  );
}
