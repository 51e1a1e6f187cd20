/** Where the selected kernel's time goes, and in words why its budget is or is not the best. */
import type { ReactElement } from 'react';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { kernelId, type KernelSpec } from '../../../solver/index.ts';
import {
  Button,
  formatNanoseconds,
  formatPercent,
  GLOSSARY,
  numeric,
  Swatch,
  Table,
  Term,
} from '../../kit/index.ts';
import {
  describeTime,
  explainStages,
  pointOf,
  type Stage,
  STAGES,
  totalTime,
} from '../../measurement/index.ts';
import { useSettings } from '../settings.ts';
import { useMeasuring, useRun } from '../shown.ts';
import { STAGE_MEANINGS, stageColour, StageName } from '../stages.tsx';

function Split({ point, run }: { point: Point; run: Run }): ReactElement | null {
  const { stages, stageNoise = 0, kernel } = point;
  const measuring = useMeasuring();
  if (!stages) return null;
  const total = totalTime(stages);
  const name = ({ key }: { key: Stage }): ReactElement => (
    <>
      <StageName stage={key} />
      {key === 'prefix' && (
        <Button variant="quiet" onClick={() => useSettings.setState({ tab: 'plan' })}>
          its code
        </Button>
      )}
    </>
  );
  return (
    <>
      <div className="tune-stage-bar" aria-hidden>
        {STAGES.filter(({ key }) => stages[key] > stageNoise).map(({ key }) => (
          <i key={key} style={{ flex: stages[key] / total, background: stageColour(key) }} />
        ))}
      </div>
      <Table<{ key: Stage }>
        label={`Stages of ${kernel}`}
        className="tune-stages"
        rows={STAGES}
        columns={[
          { header: 'Stage', cell: name },
          numeric(`Of ${formatNanoseconds(total)} a block`, ({ key }) =>
            describeTime(stages[key], point),
          ),
          numeric('Share', ({ key }) =>
            stages[key] > stageNoise ? formatPercent(stages[key] / total) : '–',
          ),
        ]}
      />
      {!measuring && (
        <section className="tune-why" aria-label="Why">
          {explainStages(point, run).map((text) => (
            <p key={text}>{text}</p>
          ))}
        </section>
      )}
    </>
  );
}

export function Time({ spec }: { spec: KernelSpec }): ReactElement {
  const run = useRun();
  const point = pointOf(run, spec);
  if (run && point?.stages && point.interval) return <Split point={point} run={run} />;
  const lack = (): string => {
    if (run?.machine.simulated) return 'A simulated run gives only the whole time of a kernel.';
    if (!point) return `${kernelId(spec)} has not been timed.`;
    return point.interval ? 'This run did not time the stages.' : 'There are too few samples yet.';
  };
  return (
    <>
      <p>
        {lack()} A sweep splits its time into these four stages, by timing the real kernel with the
        later ones cut off. It then says what one more group of the{' '}
        <Term meaning={GLOSSARY.budget}>budget</Term> would cost and save.
      </p>
      <dl className="tune-stage-terms">
        {STAGES.map(({ key, name }) => (
          <div key={key}>
            <dt>
              <Swatch series={{ colour: stageColour(key), area: 1 }} /> {name}
            </dt>
            <dd className="muted small">{STAGE_MEANINGS[key]}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
