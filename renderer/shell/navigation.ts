import { z } from 'zod';
import { VIEW_IDS, type ViewId } from '../../engine/api/desktop.ts';
import { remembered } from '../api/remembered.ts';
import { dismissWarnings } from '../kit/toasts.tsx';

export const useNavigation = remembered('shell', { view: z.enum(VIEW_IDS).catch('tune') });

export function showView(view: ViewId): void {
  if (view !== useNavigation.getState().view) dismissWarnings();
  useNavigation.setState({ view });
}
