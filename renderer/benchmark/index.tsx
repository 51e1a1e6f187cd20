import { ChartSpline, Download } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { BenchRun } from '../../engine/runs/schema.ts';
import { useQuery } from '../api/index.ts';
import {
  Button,
  EmptyState,
  formatDate,
  formatDuration,
  Headline,
  Segmented,
  Select,
  StartButton,
  View,
} from '../kit/index.ts';
import { Failure, RivalsButton, RunWarnings } from '../measurement/index.ts';
import { BenchmarkHeadline } from './headline.tsx';
import { ResultsTable } from './results-table.tsx';
import { SizeChart } from './size-chart.tsx';
import { benchmark, exportBenchmark, runBenchmark, useOptions } from './state.ts';
import './benchmark.css';

function Toolbar({ running, children }: { running: boolean; children: ReactNode }): ReactElement {
  const { effort, scale } = useOptions();
  const { data: seconds } = useQuery('measure.estimateBench', { effort });
  return (
    <>
      <Segmented
        label="Show"
        value={scale}
        choices={{ absolute: 'MiB/s', relative: 'Share of plain SHA-1' }}
        onChange={(scale) => useOptions.setState({ scale })}
      />
      {children}
      <span className="spacer" />
      {!running && <RivalsButton onChosen={() => void runBenchmark()} />}
      <Segmented
        label="Effort"
        value={effort}
        disabled={running}
        choices={{ quick: 'Quick', thorough: 'Thorough' }}
        onChange={(effort) => useOptions.setState({ effort })}
      />
      <StartButton running={running} onStart={() => void runBenchmark()} onStop={benchmark.cancel}>
        Run benchmark{seconds && ` (${formatDuration(seconds)})`}
      </StartButton>
    </>
  );
}

/** `id` is missing while the run is still being measured. */
function Results({ run, id }: { run: BenchRun; id: string | undefined }): ReactElement {
  const exportButton = (format: 'markdown' | 'csv', label: string): ReactElement => (
    <Button
      variant="quiet"
      icon={Download}
      disabled={!id}
      onClick={() => id && void exportBenchmark(id, format)}
    >
      {label}
    </Button>
  );
  const actions = (
    <>
      {exportButton('markdown', 'Export Markdown')}
      {exportButton('csv', 'Export CSV')}
    </>
  );
  return (
    <>
      {id ? (
        <BenchmarkHeadline id={id} run={run} />
      ) : (
        <Headline title="Benchmarking this CPU">
          <p>The figures settle round by round. Esc stops it and keeps what was measured.</p>
        </Headline>
      )}
      {id && <RunWarnings run={run} />}
      <div className="benchmark-charts">
        <SizeChart
          title="One message at a time"
          caption="As in hashing a file. All but plain SHA-1 detect attacks, unless marked."
          fileName="detection-by-size"
          shows={({ family, many }) => family !== 'runtime' && !many}
          run={run}
        />
        {run.subjects.some(({ many }) => many) && (
          <SizeChart
            title="Many messages at once"
            caption="On ragged lengths. Plain SHA-1 and rivals take them in turn."
            fileName="many-by-size"
            shows={({ family, many }) => family === 'rival' || many === true}
            run={run}
          />
        )}
        <SizeChart
          title="Hash functions that could replace it"
          caption="† From the runtime’s crypto, with a call from JavaScript for each message."
          fileName="replacements-by-size"
          shows={({ family }) => family === 'runtime'}
          run={run}
        />
        <ResultsTable run={run} actions={actions} />
      </div>
    </>
  );
}

export function BenchmarkView(): ReactElement {
  const { status, progress, error } = benchmark.useState();
  const running = status === 'running';
  const wanted = useOptions((options) => options.id);
  const list = useQuery('runs.list', {});
  const saved = list.data?.runs.filter((run) => run.kind === 'bench') ?? [];
  const id = (
    saved.find((run) => run.id === wanted) ??
    saved.find((run) => run.recommended) ??
    saved[0]
  )?.id;
  const loaded = useQuery('runs.load', id === undefined ? undefined : { id });
  const failure = error ?? list.error ?? loaded.error;
  const run = running ? progress?.run : loaded.loading ? undefined : loaded.data;

  const picker = saved.length > 0 && !running && (
    <Select
      label="Benchmark"
      value={id ?? ''}
      choices={Object.fromEntries(
        saved.map(({ id, name, createdAt }) => [id, `${name}, ${formatDate(createdAt)}`]),
      )}
      onChange={(id) => useOptions.setState({ id })}
    />
  );
  const body = (): ReactNode => {
    if (run?.kind === 'bench' && run.rows.length > 0) {
      return <Results run={run} id={running ? undefined : id} />;
    }
    if (running) {
      return (
        <EmptyState icon={ChartSpline} title="Finding each pair’s best budget">
          The table then fills in round by round. Other work on this machine adds noise.
        </EmptyState>
      );
    }
    if (list.loading || loaded.loading) return null;
    return (
      <EmptyState
        icon={ChartSpline}
        title={run ? 'Stopped before any message size was timed' : 'No benchmark yet'}
      >
        A benchmark times the best kernels on messages of 16 B to 1 MiB, one at a time and many at
        once, beside plain SHA-1, SHA-2, SHA-3 and any rivals that you choose.
      </EmptyState>
    );
  };
  return (
    <View
      title="Benchmark"
      className="benchmark"
      toolbar={<Toolbar running={running}>{picker}</Toolbar>}
    >
      {failure && <Failure error={failure} onClose={error ? benchmark.reset : undefined} />}
      {body()}
    </View>
  );
}
