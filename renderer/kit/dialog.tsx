import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from 'react';

/** A modal dialog, open for as long as it is rendered. Esc calls `onClose`. */
export function Dialog(props: {
  title: string;
  onClose: () => void;
  /** Called by a button of `type="submit"` among the actions, and by Enter in a text field. */
  onSubmit?: () => void;
  actions: ReactNode;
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
          props.onSubmit?.();
        }}
      >
        <h2 id={id}>{props.title}</h2>
        {props.children}
        <footer className="row">{props.actions}</footer>
      </form>
    </dialog>
  );
}
