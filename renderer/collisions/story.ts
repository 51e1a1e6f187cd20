/** The lesson's steps: where each one looks, and which panels it shows. */
import { flipCount, type Place } from './scene.ts';
import { highlight } from './store.ts';

export const STEP_IDS = [
  'overview',
  'digests',
  'blocks',
  'difference',
  'filter',
  'partner',
  'safe',
  'git',
  'flip',
  'witness',
] as const;
export type StepId = (typeof STEP_IDS)[number];

export type PanelId =
  | 'verdict'
  | 'files'
  | 'digests'
  | 'strip'
  | 'bytes'
  | 'difference'
  | 'sieve'
  | 'partner'
  | 'witness';

interface Step {
  readonly label: string;
  readonly panels: readonly PanelId[];
  readonly arrive: (place: Place) => Partial<Place>;
}

const atAttack: Step['arrive'] = (place) => ({ ...highlight(place), framing: 'file' });
const asBlobs: Step['arrive'] = (place) => ({ ...highlight(place), framing: 'blob' });

const atFirstDifference: Step['arrive'] = (place) => {
  const [block] = place.opened.differing.blocks;
  return block === undefined ? atAttack(place) : { block, framing: 'file' };
};

export const STEPS: Record<StepId, Step> = {
  overview: {
    label: 'Overview',
    panels: [
      'verdict',
      'files',
      'digests',
      'strip',
      'bytes',
      'difference',
      'sieve',
      'partner',
      'witness',
    ],
    arrive: atAttack,
  },
  digests: { label: 'Digests', panels: ['files', 'digests'], arrive: atAttack },
  blocks: { label: 'Blocks', panels: ['strip', 'bytes'], arrive: atFirstDifference },
  difference: { label: 'Difference', panels: ['difference'], arrive: atAttack },
  filter: { label: 'Detection', panels: ['sieve', 'strip'], arrive: atAttack },
  partner: { label: 'Partner', panels: ['partner'], arrive: atAttack },
  safe: { label: 'Safe hash', panels: ['digests', 'files'], arrive: atAttack },
  git: { label: 'In git', panels: ['verdict', 'difference', 'digests'], arrive: asBlobs },
  flip: { label: 'Flip', panels: ['verdict', 'bytes', 'difference'], arrive: atAttack },
  witness: { label: 'Witness', panels: ['witness', 'sieve', 'verdict'], arrive: atAttack },
};

/** The verdict tells of flipped bytes, so no step goes without it while there are any. */
export function panelsOf(step: StepId, { opened }: Place): readonly PanelId[] {
  const { panels } = STEPS[step];
  return flipCount(opened) > 0 && !panels.includes('verdict') ? ['verdict', ...panels] : panels;
}
