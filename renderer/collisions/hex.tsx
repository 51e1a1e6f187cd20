/** Hex for comparing by eye: digests, chaining values and blocks. */
import { Equal, EqualNot } from 'lucide-react';
import type { ReactElement } from 'react';
import { Badge } from '../kit/index.ts';
import type { LabFile } from './scene.ts';

export function hexBytes(hex: string): string[] {
  return hex.match(/../g) ?? [];
}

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

export function FileName({ file }: { file: LabFile }): ReactElement {
  return (
    <>
      <Letter>{file.letter}</Letter> <span className="truncate">{file.name}</span>
    </>
  );
}

/** Five words, with the digits that differ from another value marked. */
export function Chaining({ value, beside }: { value: string; beside?: string }): ReactElement {
  return (
    <code className="collisions-chaining">
      {Array.from(value, (digit, i) =>
        beside && beside[i] !== digit ? <mark key={i}>{digit}</mark> : <span key={i}>{digit}</span>,
      )}
    </code>
  );
}

/** A block to look at, with the bytes that differ from another block marked. */
export function StaticBlock({ data, beside }: { data: string; beside: string }): ReactElement {
  const others = hexBytes(beside);
  return (
    <div className="collisions-hex mono">
      {hexBytes(data).map((byte, i) => (
        <span key={i} data-differs={byte !== others[i] || undefined}>
          {byte}
        </span>
      ))}
    </div>
  );
}
