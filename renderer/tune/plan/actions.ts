/** Opening and saving plan files. */
import {
  type Compress,
  type Isa,
  type IsaPlan,
  serializePlan,
  widthOf,
} from '../../../solver/index.ts';
import { attempt, call } from '../../api/index.ts';
import { baseName, saveText } from '../../kit/index.ts';
import { pickPaths } from '../../shell/index.ts';
import { canRun, pairsFor } from '../kernels.ts';
import { useSettings } from '../settings.ts';
import { editPlan, planFileName } from './store.ts';

/** The compression to run a plan of this ISA on: the wanted one, or the best that there is. */
export function compressFor(isa: Isa, wanted: Compress): Compress {
  const pairs = pairsFor(useSettings.getState().mode).filter((pair) => pair.isa === isa);
  const same = pairs.find(({ compress }) => compress === wanted);
  return (same ?? pairs.find(canRun) ?? pairs[0])?.compress ?? 'portable';
}

export async function openPlan(wanted: Compress): Promise<void> {
  const [path] = await pickPaths({ title: 'Open a plan', kind: 'file' });
  if (path === undefined) return;
  await attempt(async () => {
    const { compress = wanted, ...plan } = await call('plan.read', { path });
    if (widthOf(compress) > 1) useSettings.setState({ mode: 'many' });
    editPlan({ origin: baseName(path), compress: compressFor(plan.isa, compress), plan });
  });
}

export function savePlan(compress: Compress, plan: IsaPlan): void {
  const saved = { compress, ...plan };
  saveText(planFileName({ compress, plan }), serializePlan(saved));
}
