/** The small parts that several panels share. */
import { Equal, EqualNot } from 'lucide-react';
import type { PropsWithChildren, ReactElement } from 'react';
import { Badge } from '../../kit/index.ts';
import type { LabFile } from '../scene.ts';

export function Sameness({ same }: { same: boolean }): ReactElement {
  return (
    <Badge tone={same ? 'info' : 'neutral'} icon={same ? Equal : EqualNot}>
      {same ? 'same' : 'different'}
    </Badge>
  );
}

export function Letter({ children }: { children: string }): ReactElement {
  return <span className="collisions-letter">{children}</span>;
}

export function FileName({ file, children }: PropsWithChildren<{ file: LabFile }>): ReactElement {
  return (
    <h3 className="line nowrap" title={file.name}>
      <Letter>{file.letter}</Letter> <span className="truncate grow">{file.name}</span>
      {children}
    </h3>
  );
}

/** What a panel says in the place of a picture that it cannot draw. */
export function Absent({ children }: { children: string }): ReactElement {
  return <p className="empty muted">{children}</p>;
}
