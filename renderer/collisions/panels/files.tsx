import { FilePlus, OctagonX } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Trace } from '../../../engine/lab/trace.ts';
import { Badge, Button, formatCount, GLOSSARY, Panel, plural, Term } from '../../kit/index.ts';
import { chooseSecondFile } from '../actions.ts';
import { FileName } from '../hex.tsx';
import type { LabFile, Scene } from '../scene.ts';

/** A file's embedded JPEG. Nothing is drawn if a flipped byte has broken it. */
export function Picture({ name, jpeg }: { name: string; jpeg: string }): ReactElement | null {
  const [broken, setBroken] = useState<string>();
  if (broken === jpeg) return null;
  const source = `data:image/jpeg;base64,${jpeg}`;
  return <img src={source} alt={`The page in ${name}`} onError={() => setBroken(jpeg)} />;
}

function FileCard({ file, trace }: { file: LabFile; trace: Trace }): ReactElement {
  return (
    <div className="collisions-file">
      {file.jpeg && <Picture name={file.name} jpeg={file.jpeg} />}
      <div>
        <h3 title={file.name}>
          <FileName file={file} />
        </h3>
        <p className="muted">{plural(file.size, 'byte')}</p>
        <p className="muted">
          {plural(trace.blocks, 'block')}, {formatCount(trace.tailEntries)} reached the{' '}
          <Term meaning={GLOSSARY.tail}>tail</Term>,{' '}
          <Term meaning={GLOSSARY.recompression}>
            {plural(trace.recompressions, 'recompression')}
          </Term>
        </p>
        {trace.attacks > 0 ? (
          <Badge tone="bad" icon={OctagonX}>
            {plural(trace.attacks, 'attacked block')}
          </Badge>
        ) : (
          <Badge tone="good">no attack</Badge>
        )}
      </div>
    </div>
  );
}

export function FilesPanel({ scene: { opened, framing } }: { scene: Scene }): ReactElement {
  const add = opened.files.length === 1 && (
    <Button variant="quiet" icon={FilePlus} onClick={() => void chooseSecondFile()}>
      Compare with…
    </Button>
  );
  return (
    <Panel title="Files" actions={add}>
      <div className="collisions-pair">
        {opened.files.map((file) => (
          <FileCard key={file.letter} file={file} trace={file.traces[framing]} />
        ))}
      </div>
    </Panel>
  );
}
