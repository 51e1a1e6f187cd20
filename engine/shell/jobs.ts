import { z } from 'zod';
import { defineJob } from '../api/job.ts';
import { readSetting, writeSetting } from '../settings.ts';
import { classify } from './classify.ts';
import { listFolder, locate } from './folder.ts';
import { recoverPath } from './recover.ts';

const somePaths = z.object({ paths: z.array(z.string()) });
const oneView = z.object({ key: z.string(), state: z.json() });
const viewStates = z.record(z.string(), z.unknown()).catch({});
const readViews = (): Record<string, unknown> => viewStates.parse(readSetting('views'));

export const shellJobs = {
  'shell.classify': defineJob(somePaths, async ({ paths }) => {
    const classified = [];
    for (const path of paths) classified.push(await classify(path));
    return classified;
  }),
  'shell.recover': defineJob(somePaths, ({ paths }) => Promise.all(paths.map(recoverPath))),
  'shell.listFolder': defineJob(z.object({ path: z.string() }), ({ path }) => listFolder(path)),
  'shell.locate': defineJob(z.object({ path: z.string() }), ({ path }) => locate(path)),
  'shell.readViews': defineJob(z.object({}), readViews),
  'shell.writeView': defineJob(oneView, ({ key, state }) => ({
    notice: writeSetting('views', { ...readViews(), [key]: state }),
  })),
};
