import { z } from 'zod';
import { defineJob } from '../api/job.ts';
import { describeMachine } from '../measure/machine.ts';
import { compareRuns } from './compare.ts';
import { sameCpu, shareCurve, summarizeRun } from './meaning/index.ts';
import { readRun } from './read.ts';
import { REPORT_FORMATS, writeReport } from './report.ts';
import { type Machine, type Run, runName } from './schema.ts';
import { SIMULATED_IDS } from './simulated.ts';
import { deleteRun, importRun, listRuns, loadRun, renameRun, serializeRun } from './store.ts';
import { watchData } from './watch.ts';

const byId = z.object({ id: z.string() });

/** Whether a run counts as this machine's. A run identifies no machine, so the same CPU and compiler are enough. */
const alike = (there: Machine, here: Machine): boolean =>
  sameCpu(there, here) && (there.shippedCompiler ?? there.compiler) === here.compiler;

async function list() {
  const here = describeMachine();
  const listed = (id: string, run: Run) => ({
    id,
    ...summarizeRun(run),
    thisMachine: alike(run.machine, here),
  });
  const { runs, damaged } = await listRuns(listed);
  return {
    runs: runs.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt)),
    shipped: await Promise.all(SIMULATED_IDS.map(async (id) => listed(id, await loadRun(id)))),
    damaged,
  };
}

export const runsJobs = {
  'runs.list': defineJob(z.object({}), list),
  'runs.watch': defineJob(z.object({}), watchData),
  'runs.load': defineJob(byId, ({ id }) => loadRun(id)),
  'runs.export': defineJob(byId, async ({ id }) => serializeRun(await loadRun(id))),
  'runs.report': defineJob(
    byId.extend({ format: z.enum(REPORT_FORMATS) }),
    async ({ id, format }) => writeReport(await loadRun(id), format),
  ),
  'runs.rename': defineJob(byId.extend({ name: runName }), ({ id, name }) => renameRun(id, name)),
  'runs.delete': defineJob(byId, ({ id }) => deleteRun(id)),
  'runs.import': defineJob(z.object({ path: z.string() }), async ({ path }) =>
    importRun(await readRun(path)),
  ),
  'runs.compare': defineJob(z.object({ ids: z.array(z.string()).min(1) }), async ({ ids }) => {
    const runs: Run[] = [];
    for (const id of ids) runs.push(await loadRun(id));
    return { ...compareRuns(runs), curves: runs.map(shareCurve) };
  }),
};
