import { FilePlus, OctagonX } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted, formatCount } from '../../kit/format.ts';
import { Badge, Button, GLOSSARY, Panel, Term } from '../../kit/index.ts';
import { chooseSecondFile } from '../actions.ts';
import type { LabFile, Scene } from '../scene.ts';
import { FileName } from './parts.tsx';

/** A file's embedded JPEG. Nothing is drawn if a flipped byte has broken it. */
export function Picture(props: { file: LabFile; className?: string }): ReactElement | null {
  const { name, jpeg } = props.file;
  const [broken, setBroken] = useState<string>();
  if (!jpeg || broken === jpeg) return null;
  const picture = { src: `data:image/jpeg;base64,${jpeg}`, className: props.className };
  return <img {...picture} alt={`The page in ${name}`} onError={() => setBroken(jpeg)} />;
}

function FileCard({ file, scene }: { file: LabFile; scene: Scene }): ReactElement {
  const { blocks, tailEntries, recompressions, attacks } = file.traces[scene.framing];
  return (
    <div className="collisions-file line">
      <Picture file={file} />
      <div className="column">
        <FileName file={file} />
        <p className="muted">{counted(file.size, 'byte')}</p>
        <p className="muted" hidden={scene.step !== 'overview'}>
          {counted(blocks, 'block')}, {formatCount(tailEntries)} reached the{' '}
          <Term meaning={GLOSSARY.tail}>tail</Term>,{' '}
          <Term meaning={GLOSSARY.recompress}>{counted(recompressions, 'recompression')}</Term>
        </p>
        <p>
          {attacks > 0 ? (
            <Badge tone="bad" icon={OctagonX}>
              {counted(attacks, 'attacked block')}
            </Badge>
          ) : (
            <Badge tone="good">no attack</Badge>
          )}
        </p>
      </div>
    </div>
  );
}

export function FilesPanel({ scene }: { scene: Scene }): ReactElement {
  const { opened, step } = scene;
  const add = opened.files.length === 1 && (
    <Button variant="quiet" icon={FilePlus} onClick={() => void chooseSecondFile()}>
      Compare with…
    </Button>
  );
  return (
    <Panel title="Files" actions={add} className={step === 'overview' ? '' : 'collisions-pictures'}>
      <div className="collisions-pair">
        {opened.files.map((file) => (
          <FileCard key={file.letter} file={file} scene={scene} />
        ))}
      </div>
    </Panel>
  );
}
