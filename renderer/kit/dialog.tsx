import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { Button } from './controls.tsx';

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
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className="dialog" aria-labelledby={id} onCancel={props.onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          props.onSubmit();
        }}
      >
        <h2 id={id}>{props.title}</h2>
        {props.children}
        <footer className="row">
          <Button onClick={props.onClose}>Cancel</Button>
          {props.actions}
          <Button
            type="submit"
            variant={props.danger ? 'danger' : 'primary'}
            disabled={props.disabled}
          >
            {props.submit}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
