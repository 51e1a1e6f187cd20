/** The lesson's steps: where each one looks, and which panels it shows. */
import type * as panels from './panels/index.ts';
import { flipCount, type Place } from './scene.ts';

type PanelId = keyof typeof panels;

interface Step {
  readonly label: string;
  readonly panels: readonly PanelId[];
  readonly arrive: (place: Place) => Partial<Place>;
}

/** Where there is most to see: an attack, or else the first difference. */
const atAttack: Step['arrive'] = ({ opened: { files, differing } }) => {
  const subject = files.findIndex(({ traces }) => traces.file.attacks > 0);
  const block = files[subject]?.traces.file.attackedBlocks.at(-1) ?? differing.file.blocks[0];
  return { block: block ?? 0, subject: Math.max(0, subject), dv: undefined, framing: 'file' };
};

const asBlobs: Step['arrive'] = (place) => ({ ...atAttack(place), framing: 'blob' });

const atFirstDifference: Step['arrive'] = (place) => {
  const [block] = place.opened.differing.file.blocks;
  return block === undefined ? atAttack(place) : { block, framing: 'file' };
};

/** For the steps that look into one block. The chosen block and DV are kept when the reader moves between them. */
const closeUp: Step['arrive'] = (place) =>
  STEPS[place.step].arrive === closeUp ? {} : atAttack(place);

export const STEPS = {
  overview: {
    label: 'Overview',
    panels: ['verdict', 'files', 'digests', 'strip', 'bytes', 'difference', 'sieve', 'partner'],
    arrive: atAttack,
  },
  digests: { label: 'Digests', panels: ['files', 'digests'], arrive: atAttack },
  blocks: { label: 'Blocks', panels: ['strip', 'bytes'], arrive: atFirstDifference },
  difference: { label: 'Difference', panels: ['difference'], arrive: atAttack },
  inside: { label: 'Inside', panels: ['inside'], arrive: closeUp },
  conditions: { label: 'Conditions', panels: ['conditions'], arrive: closeUp },
  filter: { label: 'Detection', panels: ['sieve', 'strip', 'bytes'], arrive: closeUp },
  recompression: { label: 'Recompression', panels: ['recompression'], arrive: closeUp },
  partner: { label: 'Partner', panels: ['partner'], arrive: closeUp },
  safe: { label: 'Safe hash', panels: ['files', 'digests'], arrive: atAttack },
  git: { label: 'In git', panels: ['difference', 'digests'], arrive: asBlobs },
  flip: { label: 'Flip', panels: ['verdict', 'bytes', 'digests'], arrive: atAttack },
  witness: { label: 'Witness', panels: ['witness', 'sieve', 'verdict'], arrive: atAttack },
  pair: { label: 'Your pair', panels: ['pair', 'verdict'], arrive: atAttack },
} satisfies Record<string, Step>;

export type StepId = keyof typeof STEPS;
export const STEP_IDS = Object.keys(STEPS) as StepId[];

export function panelsOf({ step, opened }: Place): readonly PanelId[] {
  // Two files with no picture to tell them apart are shown by their bytes.
  const blind = step !== 'overview' && opened.files.filter(({ jpeg }) => !jpeg).length === 2;
  const shown = STEPS[step].panels.map((id) => (blind && id === 'files' ? 'bytes' : id));
  // The verdict tells of flipped bytes, so no step goes without it while there are any.
  return flipCount(opened) > 0 && !shown.includes('verdict') ? ['verdict', ...shown] : shown;
}
