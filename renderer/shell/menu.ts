import type { MenuCommand } from '../../engine/api/desktop.ts';
import { errorText } from '../api/call.ts';
import { cancelRunningTask } from '../api/task.ts';
import { notify } from '../kit/toasts.tsx';
import { measure } from '../tune/sweep.ts';
import { showView } from './navigation.ts';
import { openPaths } from './open-paths.ts';

export function obeyMenu(command: MenuCommand): void {
  switch (command.type) {
    case 'show':
      return showView(command.view);
    case 'open':
      return void openPaths(command.paths).catch((error: unknown) =>
        notify(errorText(error), 'bad'),
      );
    case 'measure':
      showView('tune');
      return void measure();
    case 'cancel':
      return cancelRunningTask();
  }
}
