import { counted } from '../../kit/format.ts';
import type { Tone } from '../../kit/index.ts';
import { collides, digestName, identical, nameBlocks, type Scene, traces } from '../scene.ts';

const MAX_NAMED_BLOCKS = 4;

/** The verdict on the open files. It tells both whether they collide and whether either holds an attack, which can differ. */
export function verdictOf(scene: Scene): readonly [Tone, headline: string, detail: string] {
  const same = identical(scene);
  const flagged = scene.opened.files.flatMap(({ name, letter, traces }) => {
    const blocks = traces[scene.framing].attackedBlocks;
    const where = blocks.length > MAX_NAMED_BLOCKS ? 'many blocks' : nameBlocks(blocks);
    return blocks.length > 0 ? { where, whose: same === undefined ? name : `file ${letter}` } : [];
  });
  const [a, b] = flagged;
  const places = b && a?.where === b.where ? [{ ...b, whose: 'both files' }] : flagged;
  const list = places.map(({ where, whose }) => `${where} of ${whose}`).join(', and ');
  const found = list && `Detection flags ${list}.`;

  if (collides(scene)) {
    const detection = found || 'Detection flags no block.';
    return ['bad', 'Collision', `Different files, one ${digestName(scene)}. ${detection}`];
  }
  if (same === false) {
    const digests = `The ${digestName(scene)}s differ.`;
    return found
      ? ['warning', 'No collision', `${digests} ${found}`]
      : ['good', 'No collision', `${digests} Neither file holds an attack.`];
  }
  const twins = same ? 'The files are identical. ' : '';
  if (found) return ['bad', 'Attack', twins + found];
  const checked = counted(traces(scene)[0]?.blocks ?? 0, 'block');
  return ['good', 'No attack', `${twins}Checked ${checked}.`];
}
