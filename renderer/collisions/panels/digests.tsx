import type { ReactElement } from 'react';
import { Term } from '../../kit/index.ts';
import { usePreferences } from '../actions.ts';
import { Letter, Sameness } from '../hex.tsx';
import { agree, type LabFile, type Scene } from '../scene.ts';
import type { StepId } from '../story.ts';

interface Digest {
  readonly name: string;
  readonly meaning: string;
  readonly of: (file: LabFile) => string;
  /** The steps that show it, beside the overview. */
  readonly steps: readonly StepId[];
}

const DIGESTS: readonly Digest[] = [
  {
    name: 'SHA-1',
    meaning: 'The ordinary 160-bit digest, as sha1sum prints it.',
    of: (file) => file.traces.file.digest,
    steps: ['digests', 'safe'],
  },
  {
    name: 'Safe hash',
    meaning:
      'SHA-1, except that an attacked block is compressed twice more. It differs from SHA-1 only for an attack.',
    of: (file) => file.safeHash,
    steps: ['safe'],
  },
  {
    name: 'SHA-256',
    meaning: 'A hash with no known collision. Where it is the same, so are the files.',
    of: (file) => file.sha256,
    steps: ['digests'],
  },
  {
    name: 'git blob id',
    meaning: 'The SHA-1 of “blob”, the size and a zero byte, followed by the file.',
    of: (file) => file.traces.blob.digest,
    steps: ['git'],
  },
];

export function DigestsPanel({ scene: { opened } }: { scene: Scene }): ReactElement {
  const step = usePreferences((preferences) => preferences.step);
  const shown = DIGESTS.filter(({ steps }) => step === 'overview' || steps.includes(step));
  return (
    <section className="panel collisions-digests" aria-label="Digests">
      <dl>
        {shown.map(({ name, meaning, of }) => (
          <div key={name}>
            <dt>
              <Term meaning={meaning}>{name}</Term>
            </dt>
            <dd>
              {opened.files.map((file) => (
                <span key={file.letter}>
                  <Letter>{file.letter}</Letter> <code>{of(file)}</code>
                </span>
              ))}
            </dd>
            <dd>{opened.files.length === 2 && <Sameness same={agree(opened, of) ?? false} />}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
