import type { ReactElement } from 'react';
import { GLOSSARY, Swatch, Term } from '../kit/index.ts';
import { type Stage, STAGE_NAMES } from '../measurement/index.ts';

export const stageColour = (stage: Stage): string => `var(--stage-${stage})`;

/** `plain` is for where the stage's meaning is written out beside its name. */
export function StageName({ stage, plain }: { stage: Stage; plain?: boolean }): ReactElement {
  const name = STAGE_NAMES[stage];
  const label = plain ? name : <Term meaning={GLOSSARY[stage]}>{name}</Term>;
  return <Swatch series={{ colour: stageColour(stage), area: true }} label={label} />;
}
