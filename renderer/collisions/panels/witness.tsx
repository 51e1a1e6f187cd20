import { WandSparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import { DVS } from '../../../solver/index.ts';
import { Button, Select, Term } from '../../kit/index.ts';
import { makeWitness, usePreferences } from '../actions.ts';

const CHOICES = DVS.map(({ name }) => ({ value: name, label: name }));
const MEANING =
  'A block solved so that one DV passes the whole filter. It is as harmless as any other block.';

export function WitnessPanel(): ReactElement {
  const dv = usePreferences(({ witnessDv }) => witnessDv);
  return (
    <div className="row">
      <span>
        A <Term meaning={MEANING}>witness</Term> for
      </span>
      <Select
        label="DV of the witness"
        hideLabel
        value={dv}
        choices={CHOICES}
        onChange={(witnessDv) => usePreferences.setState({ witnessDv })}
      />
      <Button icon={WandSparkles} onClick={makeWitness}>
        Make a witness <kbd aria-hidden>W</kbd>
      </Button>
    </div>
  );
}
