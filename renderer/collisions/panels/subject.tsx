import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { DVS } from '../../../solver/index.ts';
import { Badge, Button, formatCount, Panel, Select, type Tone } from '../../kit/index.ts';
import { chosenBlock, dvOf, type Role } from '../facts.ts';
import type { Scene } from '../scene.ts';
import { move } from '../store.ts';

export const DV_CHOICES = DVS.map(({ name }) => ({ value: name, label: name }));

const BADGES: Record<Role, readonly [Tone, string]> = {
  attack: ['bad', 'attack'],
  first: ['warning', 'leads up to the attack'],
  earlier: ['warning', 'leads up to the attack'],
  near: ['warning', 'near-collision'],
  shortened: ['warning', 'reduced-round only'],
  survivor: ['good', 'cleared'],
  ordinary: ['neutral', 'ruled out by the filter'],
};

export function RoleBadge({ of }: { of: Role }): ReactElement {
  return <Badge tone={BADGES[of][0]}>{BADGES[of][1]}</Badge>;
}

/** Detection sees one file at a time. This chooses which. */
export function SubjectSwitch({ scene }: { scene: Scene }): ReactElement | null {
  if (scene.opened.files.length < 2) return null;
  return (
    <div className="collisions-subject">
      {scene.opened.files.map(({ letter, name }, subject) => (
        <Button
          key={letter}
          title={name}
          aria-pressed={subject === scene.subject}
          onClick={() => move(() => ({ subject }))}
        >
          File {letter}
        </Button>
      ))}
    </div>
  );
}

/** The frame of a panel that looks into one block for one DV, with the controls that choose them. */
export function CloseUp(props: {
  scene: Scene;
  controls?: ReactNode;
  children: ReactNode;
}): ReactElement {
  const { scene } = props;
  const skip = (blocks: number) => () => move(({ block }) => ({ block: block + blocks }));
  const actions = (
    <>
      <Button variant="quiet" icon={ChevronLeft} aria-label="Previous block" onClick={skip(-1)} />
      <Button variant="quiet" icon={ChevronRight} aria-label="Next block" onClick={skip(1)} />
      <Select
        label="DV"
        hideLabel
        value={dvOf(scene)}
        choices={DV_CHOICES}
        onChange={(dv) => move(() => ({ dv, at: undefined }))}
      />
      {props.controls}
      <span className="spacer" />
      <SubjectSwitch scene={scene} />
    </>
  );
  return (
    <Panel
      title={`Block ${formatCount(scene.block)} of ${scene.opened.files[scene.subject]?.name}`}
      actions={actions}
      className="collisions-close-up"
    >
      {chosenBlock(scene) ? (
        props.children
      ) : (
        <p className="collisions-note">This file ends before this block.</p>
      )}
    </Panel>
  );
}
