/** The window reopens where it was closed, unless that display is gone. */
import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';
import { readSetting, writeSetting } from '../engine/settings.ts';

const placementSchema = z.object({
  x: z.int32(),
  y: z.int32(),
  width: z.int32().positive(),
  height: z.int32().positive(),
  maximized: z.boolean(),
});
type Placement = z.infer<typeof placementSchema>;

const FIRST_SIZE = { width: 1440, height: 900 };

function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function savedPlacement(): Partial<Placement> {
  const saved = placementSchema.safeParse(readSetting('window')).data;
  if (saved && overlap(saved, screen.getDisplayMatching(saved).workArea)) return saved;
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  return { width: Math.min(width, FIRST_SIZE.width), height: Math.min(height, FIRST_SIZE.height) };
}

export function rememberPlacement(window: BrowserWindow): void {
  window.on('close', () => {
    writeSetting('window', { ...window.getNormalBounds(), maximized: window.isMaximized() });
  });
}
