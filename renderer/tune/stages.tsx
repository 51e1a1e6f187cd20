import type { ReactElement } from 'react';
import { GLOSSARY, Swatch, Term } from '../kit/index.ts';
import { type Stage, STAGES } from '../measurement/index.ts';

export const stageColour = (stage: Stage): string => `var(--stage-${stage})`;

export const STAGE_MEANINGS: Record<Stage, string> = {
  compress: GLOSSARY.compression,
  prefix: GLOSSARY.prefix,
  tail: GLOSSARY.tail,
  recompress: GLOSSARY.recompression,
};

export function StageName({ stage }: { stage: Stage }): ReactElement {
  return (
    <>
      <Swatch series={{ colour: stageColour(stage), area: 1 }} />{' '}
      <Term meaning={STAGE_MEANINGS[stage]}>{STAGES.find(({ key }) => key === stage)?.name}</Term>
    </>
  );
}
