import { WandSparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Select, Term } from '../../kit/index.ts';
import { makeWitness } from '../actions.ts';
import { FAMOUS_DV } from '../facts.ts';
import { type Scene, witnessDv } from '../scene.ts';
import { DV_CHOICES } from './subject.tsx';

const MEANING =
  'A block solved so that one DV passes the whole filter. It is as harmless as any other block.';

export function WitnessPanel({ scene }: { scene: Scene }): ReactElement {
  const dv = witnessDv(scene.opened) ?? FAMOUS_DV;
  return (
    <div className="row">
      <span>
        A <Term meaning={MEANING}>witness</Term> for
      </span>
      <Select
        label="DV of the witness"
        hideLabel
        value={dv}
        choices={DV_CHOICES}
        onChange={(chosen) => void makeWitness(chosen)}
      />
      <Button repeats icon={WandSparkles} onClick={() => void makeWitness()}>
        Make a witness <kbd aria-hidden>W</kbd>
      </Button>
    </div>
  );
}
