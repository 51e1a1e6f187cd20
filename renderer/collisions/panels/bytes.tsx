import { type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react';
import { formatCount } from '../../kit/format.ts';
import { Button, Panel, Stepper } from '../../kit/index.ts';
import { flip } from '../actions.ts';
import { blocksAt, fileOffset, type LabFile, type Scene } from '../scene.ts';
import { move, skipBlocks, useLab } from '../store.ts';
import { FileName } from './parts.tsx';

/** How far each arrow key moves the cursor, in a grid of 16 bytes a row. */
const ARROWS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -16,
  ArrowDown: 16,
};

function moveFocus(event: KeyboardEvent<HTMLButtonElement>, byte: number): void {
  const distance = ARROWS[event.key];
  if (distance === undefined) return;
  event.preventDefault();
  event.currentTarget.parentElement?.querySelectorAll('button')[byte + distance]?.focus();
}

function FileBytes(props: { scene: Scene; file: LabFile; side: number }): ReactElement {
  const { scene, file, side } = props;
  const cursor = useLab((lab) => lab.cursor);
  const bytesOf = (of: number): string[] => blocksAt(scene)[of]?.data.match(/../g) ?? [];
  const [bytes, others] = [bytesOf(side), bytesOf(1 - side)];
  const start = fileOffset(file, scene.framing, scene.block, 0);
  const point = (byte: number): void => {
    useLab.setState({ cursor: byte });
    if (side !== scene.subject) move(() => ({ subject: side }));
  };
  const outside = [
    start < 0 && 'git’s header',
    start + bytes.length > file.size && 'padding',
  ].filter(Boolean);

  return (
    <fieldset className="collisions-block stack tight" aria-label={`Bytes of ${file.name}`}>
      <FileName file={file}>
        <small>
          {bytes.length === 0 && 'ends before this block'}
          {bytes.length > 0 && start < file.size && `from byte ${formatCount(Math.max(0, start))}`}
          {bytes.length > 0 && outside.length > 0 && <i> {outside.join(' and ')} in italics</i>}
        </small>
      </FileName>
      <div className="collisions-hex mono">
        {bytes.map((value, byte) => {
          const offset = start + byte;
          const inFile = offset >= 0 && offset < file.size;
          const differs = others.length > 0 && value !== others[byte];
          return (
            <button
              key={byte}
              type="button"
              aria-label={`${inFile ? `Flip byte ${offset}` : 'Not in the file'}: ${value}${differs ? ', differs' : ''}`}
              aria-pressed={file.source.flips.includes(offset)}
              tabIndex={byte === cursor && side === scene.subject ? 0 : -1}
              data-differs={differs || undefined}
              data-outside={!inFile || undefined}
              onFocus={() => point(byte)}
              onKeyDown={(event) => moveFocus(event, byte)}
              onClick={() => {
                point(byte);
                flip('subject');
              }}
            >
              {value}
            </button>
          );
        })}
      </div>
    </fieldset>
  );
}

export function BytesPanel({ scene }: { scene: Scene }): ReactElement {
  const { files } = scene.opened;
  // The focused byte is always the boxed one, so the focus follows when a key chooses the other file.
  const grids = useRef<HTMLDivElement>(null);
  useEffect(() => {
    grids.current?.querySelector<HTMLElement>(':scope:focus-within [tabindex="0"]')?.focus();
  }, [scene.subject]);
  const actions = (
    <>
      <Stepper of="block" onStep={skipBlocks} />
      <Button variant="quiet" repeats onClick={() => flip('subject')}>
        Flip the boxed byte <kbd aria-hidden>F</kbd>
      </Button>
      {files.length === 2 && (
        <Button variant="quiet" repeats onClick={() => flip('both')}>
          Flip it in both <kbd aria-hidden>⇧F</kbd>
        </Button>
      )}
    </>
  );
  return (
    <Panel title={`Bytes of block ${formatCount(scene.block)}`} actions={actions}>
      <div className="collisions-pair" ref={grids}>
        {files.map((file, side) => (
          <FileBytes key={file.letter} scene={scene} file={file} side={side} />
        ))}
      </div>
    </Panel>
  );
}
