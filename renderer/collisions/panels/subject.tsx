import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { DVS } from '../../../solver/index.ts';
import { formatCount } from '../../kit/format.ts';
import {
  Badge,
  Button,
  choicesOf,
  Panel,
  Select,
  Slider,
  Stepper,
  type Tone,
} from '../../kit/index.ts';
import { dvOf, type Role } from '../facts.ts';
import { chosenBlock, chosenFile, type Scene } from '../scene.ts';
import { move, skipBlocks } from '../store.ts';
import { Absent } from './parts.tsx';

export const DV_CHOICES = choicesOf(DVS.map(({ name }) => name));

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

/** A panel about the chosen block. Detection sees one file at a time, so it offers the choice of file. */
export function BlockPanel(props: ComponentProps<typeof Panel> & { scene: Scene }): ReactElement {
  const { scene } = props;
  const { files } = scene.opened;
  const choices = files.map(({ letter, name }, subject) => (
    <Button
      key={letter}
      variant="quiet"
      title={name}
      aria-pressed={subject === scene.subject}
      onClick={() => move(() => ({ subject }))}
    >
      File {letter}
    </Button>
  ));
  const actions = (
    <>
      {props.actions}
      {files.length > 1 && <div className="line">{choices}</div>}
    </>
  );
  return (
    <Panel {...props} actions={actions}>
      {chosenBlock(scene) ? props.children : <Absent>This file ends before this block.</Absent>}
    </Panel>
  );
}

/** The frame of a panel that looks into one block for one DV, with the controls that choose them. */
export function CloseUp(props: {
  scene: Scene;
  /** A slider that starts at 0, for moving through SHA-1's steps. */
  slider?: Omit<ComponentProps<typeof Slider>, 'min'>;
  children: ReactNode;
}): ReactElement {
  const { scene } = props;
  const title = `Block ${formatCount(scene.block)} of ${chosenFile(scene).name}`;
  const choose = (dv: string): void => move(() => ({ dv, at: undefined }));
  const actions = (
    <>
      <Stepper of="block" onStep={skipBlocks} />
      <Select label="DV" hideLabel value={dvOf(scene)} choices={DV_CHOICES} onChange={choose} />
      {props.slider && <Slider hideLabel min={0} {...props.slider} />}
      <span className="grow" />
    </>
  );
  return <BlockPanel {...props} title={title} actions={actions} className="collisions-close-up" />;
}
