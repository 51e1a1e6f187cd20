import { useEffect, useEffectEvent } from 'react';

const TYPING = 'input:not([type=range], [type=radio], [type=checkbox]), textarea';
const USES_ARROWS = 'select, [type=range]';

/** Keys that work as shortcuts even in a text field, where they have no meaning. */
const NEVER_TYPED = ['Escape', 'PageUp', 'PageDown'];

/** A key's name. A letter is a capital only with Shift, whatever Caps Lock says. */
function nameOf({ key, shiftKey }: KeyboardEvent): string {
  if (!/^[a-z]$/i.test(key)) return key;
  return shiftKey ? key.toUpperCase() : key.toLowerCase();
}

/**
 * Handles bare keys, named as `KeyboardEvent.key` names them, while the component is shown. They
 * are left alone while the user types, while a dialog is open, and where a control has used them.
 */
export function useShortcuts(handlers: Readonly<Record<string, () => void>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const key = nameOf(event);
    const handler = Object.hasOwn(handlers, key) ? handlers[key] : undefined;
    if (!handler || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const target = event.target as Element;
    if (/^(Arrow|Home|End)/.test(key) && target.matches(USES_ARROWS)) return;
    const typing = !NEVER_TYPED.includes(key) && target.matches(TYPING);
    if (typing || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
