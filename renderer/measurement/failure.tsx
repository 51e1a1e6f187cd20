import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button, IconButton, Notice } from '../kit/index.ts';
import { useRivals } from './rivals.tsx';

type Props = { error: string; onClose?: () => void; children?: ReactNode };

/** A job's error, with `children` as buttons that remedy it. If the error names a rival, a button offers to leave it out. */
export function Failure({ error, onClose, children }: Props): ReactElement {
  const { paths } = useRivals();
  const others = paths.filter((path) => !error.includes(`${path}:`));
  const leaveOut = (): void => {
    useRivals.setState({ paths: others });
    onClose?.();
  };
  const actions = (
    <span className="row">
      {others.length < paths.length && <Button onClick={leaveOut}>Leave this rival out</Button>}
      {children}
      {onClose && <IconButton icon={X} label="Dismiss" onClick={onClose} />}
    </span>
  );
  return (
    <Notice tone="bad" action={actions}>
      {error}
    </Notice>
  );
}
