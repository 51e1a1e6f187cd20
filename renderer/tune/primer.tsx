/** What Tune shows in place of its charts before anything is measured: a sketch of the trade-off that they will show. */
import { Play } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import { useQuery } from '../api/index.ts';
import { counted, formatDuration, formatPercent } from '../kit/format.ts';
import { Button, GLOSSARY, Panel, Term } from '../kit/index.ts';
import { type Stage, STAGE_NAMES, STAGES } from '../measurement/index.ts';
import { useSettings } from './settings.ts';
import { useSelected, useShown } from './shown.ts';
import { stageColour } from './stages.tsx';
import { measure } from './sweep.ts';

/** The stages side by side, each as tall as the share of blocks that it sees. */
function Stages(): ReactElement {
  const { spec, model } = useSelected();
  const entering = model.shipped(spec).tailEntry;
  const cleared = formatPercent(1 - entering);
  const steps: Record<Stage, [share: number, job: string]> = {
    compress: [1, 'SHA-1 itself hashes a block of 64 bytes.'],
    prefix: [
      1,
      `Quick bit tests, in ${counted(spec.budget, 'group')}, clear ${cleared} of blocks.`,
    ],
    tail: [entering, 'The remaining tests, which are slow, try the survivors.'],
    recompress: [model.floor, 'SHA-1 runs again, and says if it is an attack.'],
  };
  return (
    <ol className="tune-primer-stages" aria-label="The stages of detection">
      {STAGES.map((key) => {
        const [share, job] = steps[key];
        return (
          <li key={key} style={{ '--share': share, '--fill': stageColour(key) } as CSSProperties}>
            <div>
              <span className="figures">
                {share === 1 ? 'every block' : `${formatPercent(share)} of blocks`}
              </span>
            </div>
            <strong>
              <Term meaning={GLOSSARY[key]}>{STAGE_NAMES[key]}</Term>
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
  const { busy } = useShown();
  const seconds = useQuery('measure.seconds', {}).data?.tune[effort];
  return (
    <Panel title="How detection works" className="tune-speed">
      <Stages />
      <div className="row">
        <p className="grow">
          The <Term meaning={GLOSSARY.budget}>budget</Term> is the number of groups in the prefix.
          Move its slider: more groups leave less for the tail, but cost time on every block. Only a
          measurement finds the balance.
        </p>
        <Button variant="primary" icon={Play} disabled={busy} onClick={() => void measure()}>
          Measure this CPU{seconds && ` (about ${formatDuration(seconds)})`}
        </Button>
      </div>
    </Panel>
  );
}

const SKETCH_LABELS = [
  { text: 'The tail falls', x: '3%', y: '63%' },
  { text: 'best budget', x: '45%', y: '52%', fontWeight: 600 },
  { text: 'The prefix rises', x: '97%', y: '75%', textAnchor: 'end' },
  { text: 'Compression stays the same', x: '3%', y: '93%' },
] as const;

/** The shape to expect, with no scale, so that nobody takes it for a result. */
export function TimeSketch({ title, why }: { title: string; why: string }): ReactElement {
  return (
    <Panel title={title} className="chart">
      <p className="chart-caption">{why} This is a sketch of what to expect.</p>
      <div className="chart-plot" aria-hidden>
        <svg className="cover small" fill="var(--ink)">
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" opacity={0.6}>
            <path d="M0 0H6C16 44 34 58 55 58S85 53 100 48V80H0z" fill={stageColour('tail')} />
            <path d="M0 80 100 49V80z" fill={stageColour('prefix')} />
            <path d="M0 80H100V100H0z" fill={stageColour('compress')} />
          </svg>
          {SKETCH_LABELS.map(({ text, ...place }) => (
            <text key={text} {...place}>
              {text}
            </text>
          ))}
        </svg>
      </div>
    </Panel>
  );
}
