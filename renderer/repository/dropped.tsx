/** Several repositories, packs or bundles that were dropped together, verified one after another. */
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { asDropped, type TaskState } from '../api/index.ts';
import { Badge, baseName, Button, type Column, Panel, Table } from '../kit/index.ts';
import { VERDICTS } from './report.tsx';
import { clearTimings, useOptions, verification } from './state.ts';

interface Dropped {
  path: string;
  state: TaskState<'repository.verify'>;
}

const useDropped = create<{ all: Dropped[] }>(() => ({ all: [] }));

verification.useState.subscribe((state) => {
  const { all } = useDropped.getState();
  const path = state.input?.path;
  const listed = all.some((each) => each.path === path);
  if (!listed && state.status !== 'running') return;
  useDropped.setState({
    all: listed ? all.map((each) => (each.path === path ? { path, state } : each)) : [],
  });
});

const GRAVEST_FIRST = ['collision', 'corrupt', 'failed', 'incomplete'];

function show({ path, state }: Dropped): void {
  useOptions.setState({ path });
  clearTimings();
  verification.useState.setState(state, true);
}

/** Ends on the report of the one that most needs attention. A cancel leaves the rest unchecked. */
export async function openRepositories(paths: string[]): Promise<void> {
  useDropped.setState({ all: paths.map((path) => ({ path, state: { status: 'idle' } })) });
  for (const path of paths) {
    await verification.start({ path, contents: useOptions.getState().contents });
    const { status, input } = verification.useState.getState();
    if (input?.path !== path || (status !== 'done' && status !== 'failed')) return;
  }
  const { all } = useDropped.getState();
  const [gravest] = GRAVEST_FIRST.flatMap((outcome) =>
    all.filter(({ state }) => (state.result?.verdict ?? state.status) === outcome),
  );
  if (gravest) show(gravest);
}

function Outcome({ state: { status, result } }: Dropped): ReactElement {
  if (status === 'running') return <Badge>Verifying</Badge>;
  if (!result) return <Badge tone="warning">Not checked</Badge>;
  const { word, tone, Icon } = VERDICTS[result.verdict];
  return (
    <Badge tone={tone} icon={Icon}>
      {word}
    </Badge>
  );
}

export function DroppedList(): ReactElement | undefined {
  const { all } = useDropped();
  const current = useOptions(({ path }) => path);
  if (all.length < 2) return undefined;
  const running = all.some(({ state }) => state.status === 'running');
  const verified = all.filter(({ state }) => state.result?.verdict === 'verified').length;
  const columns: Column<Dropped>[] = [
    {
      header: 'Name',
      cell: (each) => (
        <Button
          variant="quiet"
          title={asDropped(each.path)}
          disabled={running}
          onClick={() => show(each)}
        >
          {baseName(each.path)}
        </Button>
      ),
    },
    { header: 'Verdict', cell: (each) => <Outcome {...each} /> },
    { header: 'Summary', cell: ({ state }) => state.result?.summary ?? state.error },
  ];
  return (
    <Panel title={`${verified} of ${all.length} verified`}>
      <Table
        label="Dropped"
        columns={columns}
        rows={all}
        isCurrent={({ path }) => path === current}
      />
    </Panel>
  );
}
