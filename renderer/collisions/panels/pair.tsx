/** Two captions, and the colliding PDFs that show them. Each picture is decoded from its file's bytes. */
import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatCount } from '../../kit/format.ts';
import { Button, TextInput } from '../../kit/index.ts';
import { keepPair, makePair } from '../actions.ts';
import { MAX_CAPTION } from '../card.ts';
import { savePair } from '../made-pair.ts';
import { usePreferences } from '../preferences.ts';
import type { Scene } from '../scene.ts';
import { Picture } from './files.tsx';
import { Letter } from './parts.tsx';

export function PairPanel({ scene: { opened, framing } }: { scene: Scene }): ReactElement {
  const captions = usePreferences((preferences) => preferences.captions);
  const retype = (side: number, text: string): void =>
    void makePair(side === 0 ? [text, captions[1]] : [captions[0], text]);
  return (
    <section className="panel collisions-made tight" aria-label="Your pair">
      <div className="collisions-beside">
        {opened.files.map((file, side) => (
          <div key={file.letter} className="collisions-card column grow wrap">
            <div className="row">
              <Letter>{file.letter}</Letter>
              <TextInput
                label={`Caption ${file.letter}`}
                hideLabel
                maxLength={MAX_CAPTION}
                value={captions[side] ?? ''}
                onChange={(text) => retype(side, text)}
              />
            </div>
            <figure>
              <Picture file={file} className="cover" />
            </figure>
            <code>{file.traces[framing].digest}</code>
          </div>
        ))}
      </div>
      <div className="row tight small">
        <span className="collisions-cell">192 shared bytes</span>
        <span className="collisions-cell" data-differs>
          128 colliding bytes
        </span>
        <span className="collisions-cell collisions-ending">
          {formatCount((opened.files[0]?.size ?? 0) - 320)} bytes of ending: picture B, picture A,
          the page
        </span>
        <Button variant="primary" icon={Download} onClick={() => void savePair(captions)}>
          Save both
        </Button>
        <Button onClick={() => void keepPair()}>Take it through the lesson</Button>
      </div>
    </section>
  );
}
