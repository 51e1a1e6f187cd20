import { z } from 'zod';
import type { ViewId } from '../../engine/api/desktop.ts';
import { remembered } from '../api/remembered.ts';
import { dismissWarnings } from '../kit/toasts.tsx';

/** In the order of the rail and its number keys. */
export const VIEW_IDS = [
  'tune',
  'benchmark',
  'repository',
  'collisions',
  'runs',
  'digests',
] as const satisfies ViewId[];

export const useNavigation = remembered('shell', z.object({ view: z.enum(VIEW_IDS) }), {
  view: 'tune',
});

export function showView(view: ViewId): void {
  if (view !== useNavigation.getState().view) dismissWarnings();
  useNavigation.setState({ view });
}
