/** Where the selected kernel's time goes, and in words why its budget is or is not the best. */
import type { ReactElement } from 'react';
import { kernelId } from '../../../solver/index.ts';
import { formatNanoseconds, formatPercent } from '../../kit/format.ts';
import { Button, GLOSSARY, numeric, Table, Term } from '../../kit/index.ts';
import {
  describeTime,
  explainStages,
  isSplit,
  type Stage,
  STAGES,
  totalTime,
} from '../../measurement/index.ts';
import { useSettings } from '../settings.ts';
import { useSelected } from '../shown.ts';
import { stageColour, StageName } from '../stages.tsx';

const nameOf = (stage: Stage): ReactElement => (
  <>
    <StageName stage={stage} />
    {stage === 'prefix' && (
      <Button variant="quiet" onClick={() => useSettings.setState({ tab: 'plan' })}>
        its code
      </Button>
    )}
  </>
);

function NoStages(): ReactElement {
  const { run, spec, point } = useSelected();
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
      <dl className="stack tight">
        {STAGES.map((stage) => (
          <div key={stage}>
            <dt>
              <StageName stage={stage} plain />
            </dt>
            <dd className="muted small">{GLOSSARY[stage]}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export function Time(): ReactElement {
  const { run, point, measuring } = useSelected();
  if (!run || !point?.interval || !isSplit(point)) return <NoStages />;
  const { stages, stageNoise = 0 } = point;
  const total = totalTime(point);
  const shareOf = (stage: Stage): number =>
    stages[stage] > stageNoise ? stages[stage] / total : 0;
  return (
    <>
      <div className="tune-stage-bar" aria-hidden>
        {STAGES.map((stage) => (
          <i key={stage} style={{ flex: shareOf(stage), background: stageColour(stage) }} />
        ))}
      </div>
      <Table<Stage>
        label={`Stages of ${point.kernel}`}
        className="tune-stages"
        rows={STAGES}
        columns={[
          { header: 'Stage', cell: nameOf },
          numeric(`Of ${formatNanoseconds(total)} a block`, (of) =>
            describeTime(stages[of], point),
          ),
          numeric('Share', (stage) => (shareOf(stage) > 0 ? formatPercent(shareOf(stage)) : '–')),
        ]}
      />
      {!measuring && (
        <section className="tune-why stack tight" aria-label="Why">
          {explainStages(point, run).map((text) => (
            <p key={text}>{text}</p>
          ))}
        </section>
      )}
    </>
  );
}
