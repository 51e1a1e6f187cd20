import { History, Upload } from 'lucide-react';
import type { ReactElement } from 'react';
import { sentence, useQuery } from '../api/index.ts';
import { counted } from '../kit/format.ts';
import { Button, EmptyState, Notice, Panel, View } from '../kit/index.ts';
import { chooseRunsToImport, type ListedRun, useOptions } from './actions.ts';
import { OverlayChart } from './overlay-chart.tsx';
import { RunList, ShippedRuns } from './run-list.tsx';
import { Differences, Fleet, FleetHeadline } from './verdicts.tsx';
import './runs.css';

export { importRuns } from './actions.ts';

/** A run's name, marked as simulated unless it says so already. A copy of a simulated run may have been renamed. */
const nameOf = ({ name, simulated }: Pick<ListedRun, 'name' | 'simulated'>): string =>
  simulated && !/simulated/i.test(name) ? `${name} (simulated)` : name;

function Comparison({ runs }: { runs: ListedRun[] }): ReactElement {
  const { data, error, loading } = useQuery('runs.compare', { ids: runs.map((run) => run.id) });
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (loading || !data) return <Notice>Reading {counted(runs.length, 'run')}…</Notice>;
  const compared = { ...data, labels: data.runs.map((run, at) => `${at + 1}. ${nameOf(run)}`) };
  const warnings = data.warnings.map((warning) => <div key={warning}>{warning}</div>);
  return (
    <>
      {runs.length > 1 && <FleetHeadline {...compared} />}
      {warnings.length > 0 && <Notice tone="warning">{warnings}</Notice>}
      <div className="runs-comparison">
        <OverlayChart {...compared} />
        {runs.length > 1 && (
          <div className="stack">
            {data.best.length > 0 && <Fleet {...compared} />}
            <Differences {...compared} />
          </div>
        )}
      </div>
    </>
  );
}

export function RunsView(): ReactElement {
  const { data, error } = useQuery('runs.list', {});
  const { runs = [], shipped = [], damaged = [] } = data ?? {};
  const ids = useOptions((options) => options.selected);
  const selected = ids.flatMap((id) => [...runs, ...shipped].find((run) => run.id === id) ?? []);
  const importButton = (
    <Button icon={Upload} onClick={() => void chooseRunsToImport()}>
      Import…
    </Button>
  );
  return (
    <View title="Runs" className="runs">
      {error && <Notice tone="bad">{error}</Notice>}
      {damaged.map(({ file, message }) => (
        <Notice key={file} tone="warning">
          {sentence(message)} It has been left as it is. Importing a sound copy replaces it.
        </Notice>
      ))}
      {data && runs.length === 0 && (
        <EmptyState icon={History} title="No saved runs" actions={importButton}>
          Every sweep and benchmark is kept here with its raw samples. To choose one kernel for a
          fleet, run <span className="mono">sha1scope tune -o FILE</span> on each kind of server and
          drop the files here.
        </EmptyState>
      )}
      {runs.length > 0 && (
        <Panel title={counted(runs.length, 'saved run')} actions={importButton}>
          <RunList runs={runs} selected={selected} />
          {selected.length < 2 && (
            <p className="muted small">
              Tick two or more to overlay them, and to find one kernel for all of their machines.
            </p>
          )}
        </Panel>
      )}
      {shipped.length > 0 && <ShippedRuns runs={shipped} selected={selected} />}
      {selected.length > 0 && <Comparison runs={selected} />}
    </View>
  );
}
