import type { ReactElement } from 'react';
import { ISAS, type KERNEL_PAIRS, type KernelPair, pairId, widthOf } from '../../solver/index.ts';
import { choicesOf, GLOSSARY, Segmented, Select, Slider, StartButton, Term } from '../kit/index.ts';
import { bestOf, COMPRESS_NAMES, ISA_NAMES, pairName, pointsOf } from '../measurement/index.ts';
import { budgetsOf, canRun, pairsFor } from './kernels.ts';
import { useRuns } from './runs.ts';
import { select, useMode, useSettings, type Workload } from './settings.ts';
import { runFor, useSelectedPair, useSelection, useShown, workloadName } from './shown.ts';
import { chooseWorkload, measure, pickWorkload, sweep, useBusy } from './sweep.ts';
import { TERMS } from './terms.ts';

const MESSAGE_SIZES = [64, 256, 1024, 4096, 16_384, 65_536, 2 ** 20];

function ModeControl(): ReactElement {
  return (
    <Segmented
      label={<Term meaning={TERMS.messages}>Messages</Term>}
      choices={{ one: 'One', many: 'Many' }}
      value={useMode()}
      onChange={(mode) => useSettings.setState({ mode })}
    />
  );
}

/** Where a pair's speeds would come from, if it were selected. */
function sourceOf(pair: KernelPair): 'timed' | 'simulated' | undefined {
  const { run } = runFor(pair);
  if (pointsOf(run, pair).length === 0) return undefined;
  return run?.machine.simulated ? 'simulated' : 'timed';
}

/**
 * Selects one of these pairs: the fastest, or else the first that this CPU can run. Budgets mean
 * different things for different pairs, so each opens at its best one.
 */
function selectAmong(pairs: typeof KERNEL_PAIRS): void {
  const speedOf = (pair: KernelPair): number =>
    Math.max(0, ...pointsOf(runFor(pair).run, pair).map(({ mibPerSec }) => mibPerSec));
  const runnable = pairs.some(canRun)
    ? pairs.filter((pair) => canRun(pair) || sourceOf(pair) === 'timed')
    : pairs;
  const [pair] = runnable.toSorted((a, b) => speedOf(b) - speedOf(a));
  if (pair)
    select({ ...pair, budget: bestOf(runFor(pair).run, pair)?.budget ?? pair.defaultBudget });
}

/** Kernels come in families: by ISA for one message, and by width for many. */
function PairControls(): ReactElement {
  const pair = useSelectedPair();
  const mode = useMode();
  // `runFor` reads the runs without subscribing, so this draws the controls again when they change.
  useRuns();
  const many = mode === 'many';
  const familyOf = ({ isa, compress }: KernelPair): string =>
    many ? String(widthOf(compress)) : ISA_NAMES[isa];
  const isTimed = (each: KernelPair): boolean => canRun(each) || sourceOf(each) === 'timed';
  // WebAssembly's plans are those of SSE2 and NEON, so as a model it would add nothing.
  const offered = pairsFor(mode).filter(
    (each) => each.architecture !== 'wasm' || isTimed(each) || pairId(each) === pairId(pair),
  );
  const members = (family: string) => offered.filter((each) => familyOf(each) === family);
  const byIsa = offered.toSorted((a, b) => ISAS.indexOf(a.isa) - ISAS.indexOf(b.isa));
  const choices = byIsa.map(familyOf).map((family) => {
    const timed = members(family).some(isTimed);
    const mark = members(family).some((each) => sourceOf(each) === 'simulated')
      ? 'simulated'
      : 'model only';
    const label = (
      <>
        {family} {!timed && <small className="tune-model-mark">{mark}</small>}
      </>
    );
    return [family, label] as const;
  });
  const nameOf = (each: KernelPair): string =>
    many ? pairName(each) : COMPRESS_NAMES[each.compress];
  const relatives = members(familyOf(pair));

  function chooseFamily(family: string): void {
    const alike = members(family).filter(
      (each) => each.compress === pair.compress && isTimed(each),
    );
    selectAmong(alike.length > 0 ? alike : members(family));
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
        choices={Object.fromEntries(choices)}
        value={familyOf(pair)}
        onChange={chooseFamily}
      />
      <Select
        label={<Term meaning={GLOSSARY.compression}>Compression</Term>}
        choices={choicesOf(relatives.map(nameOf))}
        value={nameOf(pair)}
        onChange={(name) => selectAmong(relatives.filter((each) => nameOf(each) === name))}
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
  const workload = useShown((shown) => shown.workload);
  const standard: Workload[] = [
    ...MESSAGE_SIZES.map((messageBytes) => ({ kind: 'random' as const, messageBytes })),
    { kind: 'crowded' },
  ];
  const keyOf = (each: object): string => JSON.stringify(each);
  const listed = [...standard, workload].map((each) => [keyOf(each), workloadName(each)] as const);

  async function choose(key: string): Promise<void> {
    const picks = key === 'file' || key === 'folder';
    const chosen = picks ? await pickWorkload(key) : standard.find((each) => keyOf(each) === key);
    if (chosen) await chooseWorkload(chosen);
  }

  return (
    <Select
      label={<Term meaning={TERMS.workload}>Workload</Term>}
      choices={{ ...Object.fromEntries(listed), file: 'A file…', folder: 'A repository…' }}
      value={keyOf(workload)}
      onChange={(key) => void choose(key)}
      disabled={useBusy()}
    />
  );
}

function SweepControls(): ReactElement {
  const effort = useSettings((settings) => settings.effort);
  const running = useBusy();
  return (
    <div className="tune-sweep-controls">
      <WorkloadControl />
      <Segmented
        label={<Term meaning={TERMS.effort}>Sweep</Term>}
        choices={{ quick: 'Quick', thorough: 'Thorough' }}
        value={effort}
        onChange={(value) => useSettings.setState({ effort: value })}
        disabled={running}
      />
      <StartButton running={running} onStart={() => void measure()} onStop={sweep.cancel}>
        Measure
      </StartButton>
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
