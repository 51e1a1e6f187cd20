import { Play, Square } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import { compiledBudgets, COMPRESSIONS, ISAS } from '../../solver/index.ts';
import {
  baseName,
  Button,
  formatBytes,
  GLOSSARY,
  Segmented,
  Select,
  Slider,
  Term,
} from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';
import { COMPRESS_NAMES, ISA_NAMES, TERMS } from './names.ts';
import {
  canRun,
  compressFor,
  findPair,
  select,
  selectPair,
  useSelectedPair,
  useSelection,
} from './selection.ts';
import { useSettings } from './settings.ts';
import { measure, sweep, useMeasuring, useRun } from './sweep.ts';

const MESSAGE_SIZES = [64, 256, 1024, 4096, 16_384, 65_536, 2 ** 20];

function PairControls(): ReactElement {
  const pair = useSelectedPair();
  const run = useRun();
  const isaChoices = ISAS.map((isa) => {
    const timed = canRun({ isa }) || run?.points.some((point) => point.isa === isa);
    const label = (
      <>
        {ISA_NAMES[isa]} {!timed && <small className="tune-model-mark">model only</small>}
      </>
    );
    return { value: isa, label };
  });
  return (
    <>
      <Segmented
        label={<Term meaning={GLOSSARY.isa}>ISA</Term>}
        choices={isaChoices}
        value={pair.isa}
        onChange={(isa) => selectPair({ isa, compress: compressFor(isa, pair.compress) }, run)}
      />
      <Select
        label={<Term meaning={GLOSSARY.compression}>Compression</Term>}
        choices={COMPRESSIONS.filter((compress) => findPair({ ...pair, compress })).map(
          (value) => ({
            value,
            label: COMPRESS_NAMES[value],
          }),
        )}
        value={pair.compress}
        onChange={(compress) => selectPair({ ...pair, compress }, run)}
      />
    </>
  );
}

function BudgetSlider(): ReactElement {
  const selection = useSelection();
  const budgets = compiledBudgets(selection.isa);
  return (
    <div className="tune-budget">
      <Slider
        label={<Term meaning={GLOSSARY.budget}>Budget</Term>}
        min={0}
        max={budgets.length - 1}
        value={budgets.indexOf(selection.budget)}
        valueText={String(selection.budget)}
        onChange={(index) => select({ ...selection, budget: budgets[index] ?? 0 })}
      />
    </div>
  );
}

async function chooseWorkload(choice: string): Promise<void> {
  if (choice === 'file' || choice === 'folder') {
    const title = choice === 'file' ? 'Tune on a file' : 'Tune on a repository';
    const [path] = await pickPaths({ title, kind: choice });
    if (path) useSettings.setState({ workload: 'path', path });
  } else if (choice === 'path' || choice === 'crowded') {
    useSettings.setState({ workload: choice });
  } else {
    useSettings.setState({ workload: 'random', messageBytes: Number(choice) });
  }
}

function SweepControls(): ReactElement {
  const { workload, messageBytes, path, effort } = useSettings(
    useShallow(({ workload, messageBytes, path, effort }) => ({
      workload,
      messageBytes,
      path,
      effort,
    })),
  );
  const running = useMeasuring();
  const hasRun = useRun() !== undefined;
  const workloads = [
    ...MESSAGE_SIZES.map((size) => ({ value: `${size}`, label: `Random, ${formatBytes(size)}` })),
    { value: 'crowded', label: 'Crowded blocks' },
    ...(path ? [{ value: 'path', label: baseName(path) }] : []),
    { value: 'file', label: 'A file…' },
    { value: 'folder', label: 'A repository…' },
  ];
  return (
    <div className="tune-sweep-controls">
      <Select
        label={<Term meaning={TERMS.workload}>Workload</Term>}
        choices={workloads}
        value={workload === 'random' ? `${messageBytes}` : workload}
        onChange={(choice) => void chooseWorkload(choice)}
        disabled={running}
      />
      <Segmented
        label={<Term meaning={TERMS.effort}>Sweep</Term>}
        choices={[
          { value: 'quick', label: 'Quick' },
          { value: 'thorough', label: 'Thorough' },
        ]}
        value={effort}
        onChange={(value) => useSettings.setState({ effort: value })}
        disabled={running}
      />
      {/* Until there is a run, the headline has the one button to press. */}
      {(hasRun || running) && (
        <Button
          variant={running ? undefined : 'primary'}
          icon={running ? Square : Play}
          onClick={running ? sweep.cancel : () => void measure()}
        >
          {running ? 'Stop' : 'Measure'}
        </Button>
      )}
    </div>
  );
}

export function Toolbar(): ReactElement {
  return (
    <>
      <PairControls />
      <BudgetSlider />
      <SweepControls />
    </>
  );
}
