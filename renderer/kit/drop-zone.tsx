import { Import } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { EmptyState } from './layout.tsx';

const DRAG_EVENTS = ['dragenter', 'dragover', 'dragleave', 'drop'] as const;

/**
 * Makes the whole window take files and folders. It covers the window during a drag, because a drop
 * on an element that a redraw has just removed would be lost.
 */
export function DropZone(props: {
  onDrop: (data: DataTransfer) => void;
  children: ReactNode;
}): ReactElement | null {
  const [hovering, setHovering] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    const { type, dataTransfer, relatedTarget } = event;
    if (!dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setHovering(type === 'dragleave' ? relatedTarget !== null : type !== 'drop');
    if (type === 'drop') props.onDrop(dataTransfer);
  });
  useEffect(() => {
    for (const type of DRAG_EVENTS) addEventListener(type, onDrag);
    return () => DRAG_EVENTS.forEach((type) => removeEventListener(type, onDrag));
  }, []);
  if (!hovering) return null;
  return (
    <div className="drop-target line" onPointerMove={() => setHovering(false)}>
      <EmptyState icon={Import} title="Drop to open">
        {props.children}
      </EmptyState>
    </div>
  );
}
