import { FLOOR } from '../../../solver/index.ts';
import type { Scene } from '../scene.ts';

/** A heading, then sentences. One that does not apply is false. */
export type Narration = readonly [heading: string, ...sentences: (string | false)[]];
export type Narrator = (scene: Scene) => Narration;

/** Sentences that are true whatever files are open. Any other sentence is a claim about the scene, and is tested as one. */
export const BACKGROUND = {
  promise: 'A hash promises that nobody can find two inputs with the same digest.',
  blocks: 'SHA-1 reads 64 bytes at a time, and ends the last block with padding and the length.',
  state: 'Each block is mixed into a 160-bit state, the chaining value.',
  chance: 'Unrelated states are about 80 bits apart.',
  suffix: 'Once two states are equal, any shared ending keeps them equal.',
  reduced: 'Reduced-round means SHA-1 cut short of its 80 steps.',
  dv: 'A disturbance vector (DV) marks where an attack lets a difference into the state, and the next five message words take it out again.',
  conditions:
    'An attack on a DV works only if certain pairs of message bits are equal, or unequal.',
  filter: 'The filter tests the conditions of 32 DVs, and only a DV that passes is recompressed.',
  odds: `About 1 in ${Math.round(1 / FLOOR.tailEntry)} ordinary blocks passes the filter by chance.`,
  partner: 'A DV says which bits the other block must differ in, so detection can rebuild it.',
  output: 'An output is the input plus the last state.',
  lastOnly: 'Detection flags only the block that completes a collision.',
  safe: 'In safe-hash mode an attacked block is compressed twice more. Every other file keeps its ordinary digest.',
  gitRefuses: 'git leaves this mode off, and refuses the object instead.',
  shifted: 'A header shifts every block, and changes the state that an attack was made for.',
  gitChecks: 'A new attack could allow for it, so git checks.',
  flip: 'Click any byte, or press F. It is inverted in memory only, and everything is hashed again.',
  exact: 'An attack holds only for the exact bytes that it was computed for.',
  reset: 'Press R to reset.',
  witness: 'A witness is a block solved to pass for the DV that you choose.',
  pair: 'The ending holds both pictures, and one byte of the colliding blocks decides which a reader skips.',
} as const;
