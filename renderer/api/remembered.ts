/** View state that outlives the window. The engine keeps it in the data folder. */
import { z } from 'zod';
import { create } from 'zustand';
import { call, sentence } from './call.ts';
import { notify } from '../kit/toasts.tsx';

// Zod would otherwise compile its parsers with eval, which the content security policy forbids.
z.config({ jitless: true });

const restorers = new Map<string, (saved: unknown) => void>();
let warned = false;

async function save(key: string, state: object): Promise<void> {
  const input = { key, state: JSON.parse(JSON.stringify(state)) as never };
  // A failed save is ignored: the banner reports a dead engine, and the next change saves the whole state again.
  const { notice } = await call('shell.writeView', input).catch(() => ({ notice: undefined }));
  if (notice && !warned) notify(sentence(notice), 'warning');
  warned ||= notice !== undefined;
}

/**
 * A zustand store of plain JSON that is restored before the first render. Each field's schema gives
 * its default with `catch`, so a saved value that no longer fits gives way to that.
 */
export function remembered<Shape extends z.ZodRawShape>(key: string, shape: Shape) {
  const schema = z.object(shape);
  const store = create(() => schema.parse({}));
  let saving = false;
  // A change is saved at once, since the window may close next. Saves do not overlap, since a slider sends many changes.
  async function saveLatest(): Promise<void> {
    if (saving) return;
    saving = true;
    const state = store.getState();
    await save(key, state);
    saving = false;
    if (store.getState() !== state) await saveLatest();
  }
  restorers.set(key, (saved) => {
    store.setState(schema.safeParse(saved).data ?? {});
    store.subscribe(() => void saveLatest());
  });
  return store;
}

export async function restoreRemembered(): Promise<void> {
  const saved: Record<string, unknown> = await call('shell.readViews', {}).catch(() => ({}));
  for (const [key, restore] of restorers) restore(saved[key]);
}
