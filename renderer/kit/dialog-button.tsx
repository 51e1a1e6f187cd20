import { type ComponentProps, type ReactElement, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button } from './controls.tsx';

interface Props extends ComponentProps<typeof Button> {
  dialog: (close: () => void) => ReactElement;
}

/** A button that opens a dialog. The dialog lies in the page's body, so that it inherits no style from around the button. */
export function DialogButton({ dialog, ...button }: Props): ReactElement {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button
        variant="quiet"
        title={button['aria-label']}
        {...button}
        onClick={() => setOpen(true)}
      />
      {open && createPortal(dialog(close), document.body)}
    </>
  );
}
