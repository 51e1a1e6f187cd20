/** Replaces renderer/collisions/host.ts in the one-file lesson, which has no Tune view and no need to save itself. */
import { adopt } from '../engine/lab/host.browser.ts';
import type { Host } from '../renderer/collisions/host.ts';

export const host: Host = {
  pickPaths: ({ kind }) =>
    new Promise((resolve) => {
      const input = document.createElement('input');
      input.type = 'file';
      input.multiple = kind === 'files';
      input.onchange = input.oncancel = () => resolve(Array.from(input.files ?? [], adopt));
      input.click();
    }),
};
