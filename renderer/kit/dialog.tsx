import { type ReactElement, type ReactNode, useId } from 'react';
import { Button, Form } from './controls.tsx';

function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  return () => dialog.close();
}

/** A modal dialog, open for as long as it is rendered. Esc and Cancel call `onClose`. */
export function Dialog(props: {
  title: string;
  onClose: () => void;
  /** Called by the last button, which reads `submit`, and by Enter in a text field. */
  onSubmit: () => void;
  submit: string;
  disabled?: boolean;
  danger?: boolean;
  /** More buttons, between Cancel and the last. */
  actions?: ReactNode;
  children: ReactNode;
}): ReactElement {
  const id = useId();
  const { submit, disabled, danger } = props;
  return (
    <dialog ref={showModal} className="dialog wrap" aria-labelledby={id} onCancel={props.onClose}>
      <Form className="stack" onSubmit={props.onSubmit}>
        <h2 id={id} className="large">
          {props.title}
        </h2>
        {props.children}
        <footer className="row">
          <Button onClick={props.onClose}>Cancel</Button>
          {props.actions}
          <Button type="submit" variant={danger ? 'danger' : 'primary'} disabled={disabled}>
            {submit}
          </Button>
        </footer>
      </Form>
    </dialog>
  );
}
