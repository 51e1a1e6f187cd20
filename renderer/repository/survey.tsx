/** Many repositories: a table of their verdicts, and under it the report of one. */
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { ServerReport, VerifyReport } from '../../engine/repository/verify.ts';
import { asDropped } from '../api/index.ts';
import { byName, counted, formatBytes, formatCount, formatDuration } from '../kit/format.ts';
import { Button, type Column, Panel, Table } from '../kit/index.ts';
import { RepairButton } from './repair.tsx';
import { Report } from './report.tsx';
import { useOpened } from './state.ts';
import { Verdict, VerdictBadges } from './verdict.tsx';

const ROWS_AT_A_TIME = 200;

type Row = ReturnType<typeof rowsOf>[number];

/** The order after the first click on each heading. The engine's own order, `place`, puts the gravest verdict first. */
const ORDERS = {
  Verdict: (a: Row, b: Row) => a.place - b.place,
  Repository: (a: Row, b: Row) => byName(a.name, b.name),
  Problems: (a: Row, b: Row) => b.problems - a.problems,
  Objects: (a: Row, b: Row) => b.report.objects - a.report.objects,
  Hashed: (a: Row, b: Row) => b.report.bytesHashed - a.report.bytesHashed,
  Time: (a: Row, b: Row) => b.report.seconds - a.report.seconds,
};

type Heading = keyof typeof ORDERS;

/** The table's rows. Each repository is named by its path below the folder that holds them all. */
function rowsOf({ repositories, sharedDamage }: ServerReport) {
  const nameOf = ({ path }: VerifyReport): string => asDropped(path).replace(/[/\\]\.git$/, '');
  const common = repositories.map(nameOf).reduce((start, name) => {
    while (!name.startsWith(start)) start = start.slice(0, -1);
    return start;
  });
  const skipped = common.replace(/[^/\\]*$/, '').length;
  const families = new Map(
    sharedDamage.flatMap(({ repositories: all }) => all.map((path) => [path, all])),
  );
  return repositories.map((report, place) => ({
    report,
    place,
    name: nameOf(report).slice(skipped),
    problems: report.problems.length + report.unlistedProblems,
    /** How many other repositories have this one's damage. */
    sharedWith: (families.get(report.path)?.length ?? 1) - 1,
  }));
}

export function Survey({ result }: { result: ServerReport }): ReactElement {
  const [order, setOrder] = useState({ by: 'Verdict' as Heading, reversed: false });
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const all = useMemo(() => rowsOf(result), [result]);
  const rows = useMemo(() => {
    const sorted = all.toSorted(ORDERS[order.by]);
    return order.reversed ? sorted.reverse() : sorted;
  }, [all, order]);
  const path = useOpened((state) => state.path);
  const opened = all.find(({ report }) => report.path === path) ?? all[0];

  function column(by: Heading, cell: Column<Row>['cell']): Column<Row> {
    const numeric = by !== 'Verdict' && by !== 'Repository';
    const isAscending = numeric === order.reversed;
    const isSorted = by === order.by;
    const header = (
      <Button
        variant="quiet"
        repeats
        {...(isSorted && { icon: isAscending ? ArrowUp : ArrowDown })}
        onClick={() => setOrder({ by, reversed: isSorted && !order.reversed })}
      >
        {by}
      </Button>
    );
    const direction = isAscending ? 'ascending' : 'descending';
    return { header, cell, numeric, sorted: isSorted ? direction : undefined };
  }

  const columns = [
    column('Verdict', ({ report }) => <VerdictBadges of={report} />),
    column('Repository', (row) => (
      <>
        <Button
          variant="quiet"
          title={asDropped(row.report.path)}
          onClick={() => useOpened.setState({ path: row.report.path })}
        >
          {row.name}
        </Button>
        {row.sharedWith > 0 && (
          <small> shares its damage with {counted(row.sharedWith, 'other')}</small>
        )}
      </>
    )),
    column('Problems', ({ problems }) => formatCount(problems)),
    column('Objects', ({ report }) => formatCount(report.objects)),
    column('Hashed', ({ report }) => formatBytes(report.bytesHashed)),
    column('Time', ({ report }) => formatDuration(report.seconds)),
  ];
  const damaged = result.repositories.filter(({ diagnosis }) => diagnosis).map(({ path }) => path);
  const actions = (
    <>
      {rows.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + ROWS_AT_A_TIME)}>
          Show more ({formatCount(shown)} of {formatCount(rows.length)})
        </Button>
      )}
      {damaged.length > 1 && <RepairButton paths={damaged} />}
    </>
  );
  return (
    <>
      <Verdict of={result} label="Gravest of all" />
      <Panel title="Repositories" actions={actions}>
        <Table
          label="Repositories"
          className="repository-survey nowrap"
          columns={columns}
          rows={rows.slice(0, shown)}
          rowKey={({ place }) => place}
          isCurrent={(row) => row === opened}
        />
      </Panel>
      {opened && <Report report={opened.report} />}
    </>
  );
}
