import { ChartSpline } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useQuery } from '../api/index.ts';
import { formatDate, formatDuration } from '../kit/format.ts';
import { EmptyState, Segmented, Select, StartButton, View } from '../kit/index.ts';
import { Failure, RivalsButton } from '../measurement/index.ts';
import { BenchmarkHeadline } from './headline.tsx';
import { ResultsTable } from './results-table.tsx';
import { SizeCharts } from './size-charts.tsx';
import { benchmark, runBenchmark, useOptions } from './state.ts';
import './benchmark.css';

export function BenchmarkView(): ReactElement {
  const { status, progress, error } = benchmark.useState();
  const running = status === 'running';
  const { effort, scale, id: wanted } = useOptions();
  const seconds = useQuery('measure.seconds', {}).data?.bench[effort];
  const list = useQuery('runs.list', {});
  const saved = list.data?.runs.filter((run) => run.kind === 'bench') ?? [];
  const usual = saved.find((run) => run.recommended) ?? saved[0];
  const id = (saved.find((run) => run.id === wanted) ?? usual)?.id;
  const loaded = useQuery('runs.load', id === undefined ? undefined : { id });
  const failure = error ?? list.error ?? loaded.error;
  const loading = !running && (list.loading || loaded.loading);
  const run = running ? progress?.run : loaded.data;

  const names = saved.map(({ id, name, createdAt }) => [id, `${name}, ${formatDate(createdAt)}`]);
  const toolbar = (
    <>
      <Segmented
        label="Show"
        value={scale}
        choices={{ absolute: 'MiB/s', relative: 'Share of plain SHA-1' }}
        onChange={(scale) => useOptions.setState({ scale })}
      />
      {id && !running && (
        <Select
          label="Benchmark"
          value={id}
          choices={Object.fromEntries(names)}
          onChange={(id) => useOptions.setState({ id })}
        />
      )}
      <span className="grow" />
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

  function body(): ReactNode {
    if (run?.kind === 'bench' && run.rows.length > 0) {
      const shown = { run, id: running ? undefined : id };
      return (
        <>
          <BenchmarkHeadline {...shown} />
          <div className="benchmark-charts">
            <SizeCharts run={run} />
            <ResultsTable {...shown} />
          </div>
        </>
      );
    }
    if (running) {
      return (
        <EmptyState icon={ChartSpline} title="Finding each pair’s best budget">
          The table then fills in round by round. Other work on this machine adds noise.
        </EmptyState>
      );
    }
    const title = run ? 'Stopped before any message size was timed' : 'No benchmark yet';
    return (
      <EmptyState icon={ChartSpline} title={title}>
        A benchmark times the best kernels on messages of 16 B to 1 MiB, one at a time and many at
        once, beside plain SHA-1, SHA-2, SHA-3 and any rivals that you choose.
      </EmptyState>
    );
  }

  return (
    <View title="Benchmark" className="benchmark" toolbar={toolbar}>
      {failure && <Failure error={failure} onClose={error ? benchmark.reset : undefined} />}
      {!loading && body()}
    </View>
  );
}
