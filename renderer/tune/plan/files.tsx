/** Opening, saving and exporting a plan. */
import { FolderOpen, Save } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Compress, type IsaPlan, serializePlan, widthOf } from '../../../solver/index.ts';
import { attempt, call } from '../../api/index.ts';
import { baseName } from '../../kit/format.ts';
import { Button, saveText } from '../../kit/index.ts';
import { pickPaths } from '../../shell/index.ts';
import { ExportButton } from '../export-dialog.tsx';
import { pairFor } from '../kernels.ts';
import { useSettings } from '../settings.ts';
import { type Draft, editPlan, planFileName } from './store.ts';

async function open(wanted: Compress): Promise<void> {
  const [path] = await pickPaths({ title: 'Open a plan', kind: 'file' });
  if (path === undefined) return;
  const { compress = wanted, ...plan } = await call('plan.read', { path });
  if (widthOf(compress) > 1) useSettings.setState({ mode: 'many' });
  editPlan({ origin: baseName(path), compress: pairFor(plan.isa, compress).compress, plan });
}

function save(compress: Compress, plan: IsaPlan): void {
  const saved = { compress, ...plan };
  saveText(planFileName({ compress, plan }), serializePlan(saved));
}

/** A plan for lanes that no ISA has can be neither saved nor exported. */
export function FileButtons({ compress, plan }: Draft): ReactElement {
  const { isa, budget } = plan;
  return (
    <div className="tune-plan-files">
      <Button variant="quiet" icon={FolderOpen} onClick={() => void attempt(() => open(compress))}>
        Open…
      </Button>
      {isa && (
        <Button variant="quiet" icon={Save} onClick={() => save(compress, { ...plan, isa })}>
          Save…
        </Button>
      )}
      {isa && <ExportButton spec={{ compress, isa, budget }} plan={plan} />}
    </div>
  );
}
