import { RotateCcw } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../kit/format.ts';
import { Button, Notice } from '../../kit/index.ts';
import { resetFlips } from '../actions.ts';
import { verdictOf } from '../narration/verdict.ts';
import { flipCount, type Scene } from '../scene.ts';

export function VerdictPanel({ scene }: { scene: Scene }): ReactElement {
  const [tone, headline, detail] = verdictOf(scene);
  const flips = flipCount(scene.opened);
  const reset = flips > 0 && (
    <Button icon={RotateCcw} onClick={resetFlips}>
      Reset {counted(flips, 'flip')} <kbd aria-hidden>R</kbd>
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
