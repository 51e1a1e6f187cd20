import type { ReactElement } from 'react';
import { Term } from '../../kit/index.ts';
import { agree, type LabFile, type Scene } from '../scene.ts';
import { Letter, Sameness } from './parts.tsx';

const SHA1 = {
  name: 'SHA-1',
  meaning: 'The ordinary 160-bit digest, as sha1sum prints it.',
  of: (file: LabFile): string => file.traces.file.digest,
};
type Digest = typeof SHA1;

const BLOB_ID: Digest = {
  name: 'git blob id',
  meaning: 'The SHA-1 of “blob”, the size and a zero byte, followed by the file.',
  of: (file) => file.traces.blob.digest,
};
const SHA256: Digest = {
  name: 'SHA-256',
  meaning: 'A hash with no known collision. Where it is the same, so are the files.',
  of: (file) => file.sha256,
};

/** The digests that a step lists. The first is the one that the narration speaks of: the SHA-1 of the shown framing. */
function digestsOf({ step, framing }: Scene): Digest[] {
  const [shown, other] = framing === 'blob' ? [BLOB_ID, SHA1] : [SHA1, BLOB_ID];
  const safe: Digest = {
    name: 'Safe hash',
    meaning: `The ${shown.name}, except that an attacked block is compressed twice more.`,
    of: (file) => file.safeHashes[framing],
  };
  if (step === 'overview') return [shown, safe, SHA256, other];
  if (step === 'digests') return [shown, SHA256];
  return step === 'safe' ? [shown, safe] : [shown];
}

export function DigestsPanel({ scene }: { scene: Scene }): ReactElement {
  const { opened } = scene;
  return (
    <section className="panel collisions-digests" aria-label="Digests">
      <dl>
        {digestsOf(scene).map(({ name, meaning, of }) => (
          <div key={name}>
            <dt>
              <Term meaning={meaning}>{name}</Term>
            </dt>
            <dd className="wrap">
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
