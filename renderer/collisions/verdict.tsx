import { RotateCcw } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Notice, plural, type Tone } from '../kit/index.ts';
import { resetFlips } from './actions.ts';
import {
  agree,
  attackedBlocks,
  collides,
  flipCount,
  nameBlocks,
  type Scene,
  traces,
} from './scene.ts';

const MAX_NAMED_BLOCKS = 4;

/** Whether two files collide and whether either holds an attack are separate facts. Both are told. */
function verdictOf(scene: Scene): readonly [Tone, headline: string, detail: string] {
  const attacked = attackedBlocks(scene);
  const flagged = scene.opened.files.filter((file) => file.traces[scene.framing].attacks > 0);
  const identical = agree(scene.opened, (file) => file.sha256);
  const where = attacked.length > MAX_NAMED_BLOCKS ? 'many blocks' : nameBlocks(attacked);
  const one = identical === undefined ? flagged[0]?.name : `file ${flagged[0]?.letter}`;
  const whose = flagged.length === 2 ? 'both files' : one;
  const found = flagged.length > 0 ? `Detection flags ${where} of ${whose}.` : '';

  if (collides(scene)) {
    return [
      'bad',
      'Collision',
      `Different files, one SHA-1. ${found || 'Detection flags no block.'}`,
    ];
  }
  if (identical === false) {
    const digests = scene.framing === 'blob' ? 'The blob ids differ.' : 'The SHA-1s differ.';
    return found
      ? ['warning', 'No collision', `${digests} ${found}`]
      : ['good', 'No collision', `${digests} Neither file holds an attack.`];
  }
  const twins = identical ? 'The files are identical. ' : '';
  if (found) return ['bad', 'Attack', twins + found];
  return [
    'good',
    'No attack',
    `${twins}Checked ${plural(traces(scene)[0]?.blocks ?? 0, 'block')}.`,
  ];
}

export function Verdict({ scene }: { scene: Scene }): ReactElement {
  const [tone, headline, detail] = verdictOf(scene);
  const flips = flipCount(scene.opened);
  const reset = flips > 0 && (
    <Button icon={RotateCcw} onClick={resetFlips}>
      Reset {plural(flips, 'flip')} <kbd aria-hidden>R</kbd>
    </Button>
  );
  return (
    <Notice tone={tone} action={reset}>
      <output aria-label="Verdict">
        <strong>
          {headline}
          {scene.framing === 'blob' && ' in git'}.
        </strong>{' '}
        {detail}
      </output>
    </Notice>
  );
}
