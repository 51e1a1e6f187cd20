/** What the user has set in the view. All of it is restored on reopening. */
import { z } from 'zod';
import { COMPRESSIONS, ISAS, type KernelSpec, LANGUAGES, MAX_LANES } from '../../solver/index.ts';
import { remembered } from '../api/index.ts';

const workload = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('random'), messageBytes: z.int() }),
  z.object({ kind: z.literal('crowded') }),
  z.object({ kind: z.literal('path'), path: z.string() }),
]);
export type Workload = z.infer<typeof workload>;

/** The settings that the two modes, one message and many, each have for themselves. */
const perMode = z.object({
  /** The selected kernel. It is unset until the user or a sweep picks one. */
  selection: z
    .object({ compress: z.enum(COMPRESSIONS), isa: z.enum(ISAS), budget: z.int() })
    .optional(),
  /** A workload that has been chosen and not yet measured. */
  next: workload.optional(),
  /** The run that the user opened, and the creation time of the newest run at that moment. */
  opened: z.object({ id: z.string(), newest: z.string() }).optional(),
  /** The last sweep's run id and the path of its workload, which the run itself does not record. */
  source: z.object({ id: z.string(), path: z.string() }).optional(),
  /** Kernels that a quick sweep would skip, and that the user has asked for. */
  also: z.array(z.string()).optional(),
});
type ModeSettings = z.infer<typeof perMode>;

export const useSettings = remembered('tune', {
  mode: z.enum(['one', 'many']).catch('one'),
  one: perMode.catch({}),
  many: perMode.catch({}),
  effort: z.enum(['quick', 'thorough']).catch('quick'),
  /** The CPU whose simulation stands in for ARM kernels. If it is unset, the first simulation does. */
  simulatedCpu: z.string().optional(),
  /** Set if kernels are to be timed as the user's own compiler builds them. */
  compiler: z
    .object({ lang: z.enum(LANGUAGES).optional(), command: z.string(), flags: z.string() })
    .optional(),
  tab: z.enum(['time', 'dvs', 'plan', 'samples', 'own-plan', 'what-if']).catch('time'),
  wide: z.boolean().catch(false),
  /** Whether the speed axis shows only the top of the curves. */
  zoomed: z.boolean().catch(false),
  whatIf: z
    .object({
      /** The number of lanes to solve for. If it is unset, the selected ISA's is used. */
      lanes: z.int().min(1).max(MAX_LANES).optional(),
      shape: z.enum(['shared-bits', 'per-lane-bits']),
      effort: z.enum(['greedy', 'quick', 'thorough']),
    })
    .catch({ shape: 'per-lane-bits', effort: 'quick' }),
});
export type Settings = ReturnType<typeof useSettings.getState>;
export type Mode = Settings['mode'];

export function setForMode(change: ModeSettings, mode = useSettings.getState().mode): void {
  useSettings.setState((settings) => ({ [mode]: { ...settings[mode], ...change } }));
}

export function select({ compress, isa, budget }: KernelSpec): void {
  setForMode({ selection: { compress, isa, budget } });
}
