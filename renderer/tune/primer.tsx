/** What Tune shows in place of its charts before anything is measured: a sketch of the trade-off that they will show. */
import { Play } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import { useQuery } from '../api/index.ts';
import {
  Button,
  formatDuration,
  formatPercent,
  GLOSSARY,
  Panel,
  plural,
  Term,
} from '../kit/index.ts';
import { type Stage, STAGES } from '../measurement/index.ts';
import { floorOf, predicted } from './model.ts';
import { useMode, useSettings } from './settings.ts';
import { useSelection } from './shown.ts';
import { STAGE_MEANINGS, stageColour } from './stages.tsx';
import { measure, useBusy } from './sweep.ts';

/** The stages side by side, each as tall as the share of blocks that it sees. */
function Stages(): ReactElement {
  const selection = useSelection();
  const entering = predicted(selection, undefined).tailEntry;
  const steps: Record<Stage, [share: number, job: string]> = {
    compress: [1, 'SHA-1 itself hashes a block of 64 bytes.'],
    prefix: [
      1,
      `Quick bit tests, in ${plural(selection.budget, 'group')}, clear ${formatPercent(1 - entering)} of blocks.`,
    ],
    tail: [entering, 'The remaining tests, which are slow, try the survivors.'],
    recompress: [floorOf(undefined), 'SHA-1 runs again, and says if it is an attack.'],
  };
  return (
    <ol className="tune-primer-stages" aria-label="The stages of detection">
      {STAGES.map(({ key, name }) => {
        const [share, job] = steps[key];
        return (
          <li key={key} style={{ '--share': share, '--fill': stageColour(key) } as CSSProperties}>
            <div>
              <span>{share === 1 ? 'every block' : `${formatPercent(share)} of blocks`}</span>
            </div>
            <strong>
              <Term meaning={STAGE_MEANINGS[key]}>{name}</Term>
            </strong>
            <p className="muted small">{job}</p>
          </li>
        );
      })}
    </ol>
  );
}

export function Primer(): ReactElement {
  const effort = useSettings((settings) => settings.effort);
  const many = useMode() === 'many';
  const estimate = useQuery('measure.estimate', { effort, many, stages: true }).data;
  return (
    <Panel title="How detection works" className="tune-speed tune-primer">
      <Stages />
      <div className="row">
        <p>
          The <Term meaning={GLOSSARY.budget}>budget</Term> is the number of groups in the prefix.
          Move its slider: more groups leave less for the tail, but cost time on every block. Only a
          measurement finds the balance.
        </p>
        <Button variant="primary" icon={Play} disabled={useBusy()} onClick={() => void measure()}>
          Measure this CPU{estimate && ` (about ${formatDuration(Math.ceil(estimate.seconds))})`}
        </Button>
      </div>
    </Panel>
  );
}

/** The shape to expect, with no scale, so that nobody takes it for a result. */
export function TimeSketch({ title, why }: { title: string; why: string }): ReactElement {
  return (
    <Panel title={title} className="tune-sketch">
      <p className="muted small">{why} This is a sketch of what to expect.</p>
      <div aria-hidden>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <path d="M0 0H6C16 44 34 58 55 58S85 53 100 48V80H0z" fill={stageColour('tail')} />
          <path d="M0 80 100 49V80z" fill={stageColour('prefix')} />
          <path d="M0 80H100V100H0z" fill={stageColour('compress')} />
        </svg>
        <span data-place="tail">The tail falls</span>
        <span data-place="best">best budget</span>
        <span data-place="prefix">The prefix rises</span>
        <span data-place="compress">Compression stays the same</span>
      </div>
    </Panel>
  );
}
