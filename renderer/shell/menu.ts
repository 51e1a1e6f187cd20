import type { MenuCommand } from '../../engine/api/desktop.ts';
import { attempt } from '../api/index.ts';
import { cancelRunningTask } from '../api/task.ts';
import { measure } from '../tune/sweep.ts';
import { showView } from './navigation.ts';
import { openPaths } from './open-paths.ts';

export function obeyMenu(command: MenuCommand): void {
  switch (command.type) {
    case 'show':
      return showView(command.view);
    case 'open':
      return void attempt(() => openPaths(command.paths));
    case 'measure':
      showView('tune');
      return void measure();
    case 'cancel':
      return cancelRunningTask();
  }
}
