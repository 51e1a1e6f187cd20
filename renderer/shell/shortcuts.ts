import { useEffect, useEffectEvent } from 'react';

const TYPING = 'input:not([type=range], [type=radio], [type=checkbox]), textarea';

/**
 * Handles bare keys, named as `KeyboardEvent.key` names them, while the component is shown. They
 * are left alone while the user types, while a dialog is open, and where a control has used them.
 */
export function useShortcuts(handlers: Readonly<Record<string, () => void>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const handler = Object.hasOwn(handlers, event.key) ? handlers[event.key] : undefined;
    if (!handler || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const typing = event.key !== 'Escape' && (event.target as Element).matches(TYPING);
    if (typing || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
