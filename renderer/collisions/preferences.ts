import { z } from 'zod';
import { DVS } from '../../solver/index.ts';
import { remembered } from '../api/index.ts';
import { FAMOUS_DV } from './facts.ts';
import { STEP_IDS } from './story.ts';

export const EXAMPLES = {
  SHAttered: ['shattered-1.pdf', 'shattered-2.pdf'],
  Shambles: ['sha-mbles-1.bin', 'sha-mbles-2.bin'],
  'Reduced-round': ['sha1_reducedsha_coll.bin'],
} as const;
export type ExampleName = keyof typeof EXAMPLES;
export const EXAMPLE_NAMES = Object.keys(EXAMPLES) as ExampleName[];

/** The view's saved preferences. They leave out the user's own files, which may be large or gone at the next launch. */
export const usePreferences = remembered('collisions', {
  example: z.enum(EXAMPLE_NAMES).optional(),
  step: z.enum(STEP_IDS).catch('overview'),
  largeType: z.boolean().catch(false),
  witnessDv: z.enum(DVS.map(({ name }) => name)).catch(FAMOUS_DV),
  captions: z
    .tuple([z.string(), z.string()])
    .catch(['I owe you 10 coins', 'I owe you 10,000 coins']),
});

export function toggleLargeType(): void {
  usePreferences.setState(({ largeType }) => ({ largeType: !largeType }));
}
