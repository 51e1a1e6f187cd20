/** Short messages about something that has no place of its own in the window. */
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { IconButton } from './controls.tsx';
import { Notice, type Tone } from './layout.tsx';

const LINGER_MS = 6000;
const MOST_SHOWN = 4;

const useToasts = create<{ message: string; tone: Tone }[]>(() => []);

function dismiss(message: string): void {
  useToasts.setState((toasts) => toasts.filter((toast) => toast.message !== message), true);
}

const lasts = (tone: Tone): boolean => tone === 'bad' || tone === 'warning';

/** Dismisses the warnings when the user moves on, to other files or another view. */
export function dismissWarnings(): void {
  useToasts.setState((toasts) => toasts.filter(({ tone }) => !lasts(tone)), true);
}

/** Shows a toast. Good news goes away by itself. A warning or an error stays, under the view and not over it. */
export function notify(message: string, tone: Tone = 'good'): void {
  dismiss(message);
  useToasts.setState((toasts) => [...toasts, { message, tone }].slice(-MOST_SHOWN), true);
  if (!lasts(tone)) setTimeout(() => dismiss(message), LINGER_MS);
}

export function Toasts(): ReactElement {
  const toasts = useToasts();
  return (
    <div className="toasts stack" aria-live="polite">
      {toasts.map(({ message, tone }) => (
        <Notice
          key={message}
          tone={tone}
          action={<IconButton icon={X} label="Dismiss" onClick={() => dismiss(message)} />}
        >
          {message}
        </Notice>
      ))}
    </div>
  );
}
