import { Play, Square } from 'lucide-react';
import type { ReactElement } from 'react';
import { ISAS, type KernelPair, pairId, widthOf } from '../../solver/index.ts';
import { Button, GLOSSARY, Segmented, Select, Slider, Term } from '../kit/index.ts';
import { COMPRESS_NAMES, ISA_NAMES, pairName } from '../measurement/index.ts';
import { pointsOf } from './points.ts';
import {
  budgetsOf,
  canRun,
  pairsFor,
  select,
  selectAmong,
  useSelectedPair,
  useSelection,
} from './selection.ts';
import { useMode, useSettings, type Workload } from './settings.ts';
import { standInFor, useOpened, useRun, useShown } from './shown.ts';
import { chooseWorkload, measure, pickWorkload, sweep, useMeasuring } from './sweep.ts';
import { TERMS } from './terms.ts';
import { useWorkload, workloadName } from './workload.ts';

const MESSAGE_SIZES = [64, 256, 1024, 4096, 16_384, 65_536, 2 ** 20];

function ModeControl(): ReactElement {
  return (
    <Segmented
      label={<Term meaning={TERMS.messages}>Messages</Term>}
      choices={[
        { value: 'one', label: 'One' },
        { value: 'many', label: 'Many' },
      ]}
      value={useMode()}
      onChange={(mode) => useSettings.setState({ mode })}
      disabled={useMeasuring()}
    />
  );
}

/** Kernels come in families: by ISA for one message, and by width for many. */
function PairControls(): ReactElement {
  const pair = useSelectedPair();
  const [shown, opened] = [useRun(), useOpened()];
  const run = shown?.machine.simulated ? opened?.run : shown;
  const mode = useMode();
  // standInFor reads them, and they arrive after the first drawing.
  useShown(({ shipped }) => shipped);
  const many = mode === 'many';
  const familyOf = ({ isa, compress }: KernelPair): string =>
    many ? String(widthOf(compress)) : ISA_NAMES[isa];
  const isTimed = (each: KernelPair): boolean =>
    canRun(each) || (!run?.machine.simulated && pointsOf(run, each).length > 0);
  const isSimulated = (each: KernelPair): boolean =>
    pointsOf(standInFor(each)?.run ?? (run?.machine.simulated ? run : undefined), each).length > 0;
  // WebAssembly's plans are those of SSE2 and NEON, so as a model it would add nothing.
  const offered = pairsFor(mode).filter(
    (each) => each.architecture !== 'wasm' || isTimed(each) || pairId(each) === pairId(pair),
  );
  const members = (family: string) => offered.filter((each) => familyOf(each) === family);
  const families = many
    ? [...new Set(offered.map(familyOf))].sort((a, b) => Number(a) - Number(b))
    : ISAS.map((isa) => ISA_NAMES[isa]).filter((family) => members(family).length > 0);
  const choices = families.map((family) => {
    const timed = members(family).some(isTimed);
    const mark = members(family).some(isSimulated) ? 'simulated' : 'model only';
    const label = (
      <>
        {family} {!timed && <small className="tune-model-mark">{mark}</small>}
      </>
    );
    return { value: family, label };
  });
  const nameOf = (each: KernelPair): string =>
    many ? pairName(each) : COMPRESS_NAMES[each.compress];
  const relatives = members(familyOf(pair));

  function chooseFamily(family: string): void {
    const alike = members(family).filter(
      (each) => each.compress === pair.compress && isTimed(each),
    );
    selectAmong(alike.length > 0 ? alike : members(family), run);
  }

  return (
    <>
      <Segmented
        label={
          many ? (
            <Term meaning={GLOSSARY.width}>Width</Term>
          ) : (
            <Term meaning={GLOSSARY.isa}>ISA</Term>
          )
        }
        choices={choices}
        value={familyOf(pair)}
        onChange={chooseFamily}
      />
      <Select
        label={<Term meaning={GLOSSARY.compression}>Compression</Term>}
        choices={relatives.map((each) => ({ value: nameOf(each), label: nameOf(each) }))}
        value={nameOf(pair)}
        onChange={(name) =>
          selectAmong(
            relatives.filter((each) => nameOf(each) === name),
            run,
          )
        }
      />
    </>
  );
}

function BudgetSlider(): ReactElement {
  const selection = useSelection();
  const budgets = budgetsOf(selection);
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

function WorkloadControl(): ReactElement {
  const { workload } = useWorkload();
  const standard: Workload[] = [
    ...MESSAGE_SIZES.map((messageBytes) => ({ kind: 'random' as const, messageBytes })),
    { kind: 'crowded' },
  ];
  const keyOf = (each: object): string => JSON.stringify(each);
  const listed = standard.some((each) => keyOf(each) === keyOf(workload));

  async function choose(key: string): Promise<void> {
    const picks = key === 'file' || key === 'folder';
    const chosen = picks ? await pickWorkload(key) : standard.find((each) => keyOf(each) === key);
    if (chosen) await chooseWorkload(chosen);
  }

  return (
    <Select
      label={<Term meaning={TERMS.workload}>Workload</Term>}
      choices={[
        ...[...standard, ...(listed ? [] : [workload])].map((each) => ({
          value: keyOf(each),
          label: workloadName(each),
        })),
        { value: 'file', label: 'A file…' },
        { value: 'folder', label: 'A repository…' },
      ]}
      value={keyOf(workload)}
      onChange={(key) => void choose(key)}
      disabled={useMeasuring()}
    />
  );
}

function SweepControls(): ReactElement {
  const effort = useSettings((settings) => settings.effort);
  const running = useMeasuring();
  return (
    <div className="tune-sweep-controls">
      <WorkloadControl />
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
      <Button
        variant={running ? undefined : 'primary'}
        icon={running ? Square : Play}
        onClick={running ? sweep.cancel : () => void measure()}
      >
        {running ? 'Stop' : 'Measure'}
      </Button>
    </div>
  );
}

export function Toolbar(): ReactElement {
  return (
    <>
      <ModeControl />
      <PairControls />
      <BudgetSlider />
      <SweepControls />
    </>
  );
}
