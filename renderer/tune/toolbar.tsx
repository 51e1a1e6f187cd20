import type { ReactElement } from 'react';
import { ISAS, type KERNEL_PAIRS, type KernelPair, widthOf } from '../../solver/index.ts';
import { choicesOf, GLOSSARY, Segmented, Select, Slider, StartButton, Term } from '../kit/index.ts';
import { bestOf, COMPRESS_NAMES, ISA_NAMES, pairName, pointsOf } from '../measurement/index.ts';
import { budgetsOf, canRun, modePairs } from './kernels.ts';
import { useRuns } from './runs.ts';
import { select, useSettings, type Workload } from './settings.ts';
import { runFor, useSelection, useShown, workloadName } from './shown.ts';
import { chooseWorkload, measure, pickWorkload, sweep } from './sweep.ts';
import { TERMS } from './terms.ts';

const MESSAGE_SIZES = [64, 256, 1024, 4096, 16_384, 65_536, 2 ** 20];
const WORKLOADS: Workload[] = [
  ...MESSAGE_SIZES.map((messageBytes) => ({ kind: 'random' as const, messageBytes })),
  { kind: 'crowded' },
];

/** Where a pair's speeds would come from, if it were selected. */
function sourceOf(pair: KernelPair): 'timed' | 'simulated' | undefined {
  const { run } = runFor(pair);
  if (pointsOf(run, pair).length === 0) return undefined;
  return run?.machine.simulated ? 'simulated' : 'timed';
}

const isTimed = (pair: KernelPair): boolean => canRun(pair) || sourceOf(pair) === 'timed';

/**
 * Selects one of these pairs: the fastest, or else the first that this CPU can run. Budgets mean
 * different things for different pairs, so each opens at its best one.
 */
function selectAmong(pairs: typeof KERNEL_PAIRS): void {
  const speedOf = (pair: KernelPair): number =>
    Math.max(0, ...pointsOf(runFor(pair).run, pair).map(({ mibPerSec }) => mibPerSec));
  const runnable = pairs.some(canRun) ? pairs.filter(isTimed) : pairs;
  const pair = runnable.toSorted((a, b) => speedOf(b) - speedOf(a))[0]!;
  select({ ...pair, budget: bestOf(runFor(pair).run, pair)?.budget ?? pair.defaultBudget });
}

/** Kernels come in families: by ISA for one message, and by width for many. */
function PairControls(): ReactElement {
  const { pair, mode } = useShown();
  // `runFor` reads the runs without subscribing, so this draws the controls again when they change.
  useRuns();
  const many = mode === 'many';
  const familyOf = ({ isa, compress }: KernelPair): string =>
    many ? String(widthOf(compress)) : ISA_NAMES[isa];
  // WebAssembly's plans are those of SSE2 and NEON, so as a model it would add nothing.
  const offered = modePairs().filter(
    (each) => each.architecture !== 'wasm' || isTimed(each) || each === pair,
  );
  const members = (family: string) => offered.filter((each) => familyOf(each) === family);
  const byIsa = offered.toSorted((a, b) => ISAS.indexOf(a.isa) - ISAS.indexOf(b.isa));
  const choices = byIsa.map(familyOf).map((family) => {
    if (members(family).some(isTimed)) return [family, family] as const;
    const simulated = members(family).some((each) => sourceOf(each) === 'simulated');
    const mark = <small key="mark">{simulated ? 'simulated' : 'model only'}</small>;
    return [family, [`${family} `, mark]] as const;
  });
  const nameOf = (each: KernelPair): string =>
    many ? pairName(each) : COMPRESS_NAMES[each.compress];
  const relatives = members(familyOf(pair));

  function chooseFamily(family: string): void {
    const alike = members(family).filter(({ compress }) => compress === pair.compress);
    selectAmong(alike.some(isTimed) ? alike : members(family));
  }

  return (
    <>
      <Segmented
        label={<Term meaning={GLOSSARY[many ? 'width' : 'isa']}>{many ? 'Width' : 'ISA'}</Term>}
        choices={Object.fromEntries(choices)}
        value={familyOf(pair)}
        onChange={chooseFamily}
      />
      <Select
        label={<Term meaning={GLOSSARY.compress}>Compression</Term>}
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
    <Slider
      label={<Term meaning={GLOSSARY.budget}>Budget</Term>}
      min={0}
      max={budgets.length - 1}
      value={budgets.indexOf(selection.budget)}
      valueText={String(selection.budget)}
      onChange={(index) => select({ ...selection, budget: budgets[index] ?? 0 })}
    />
  );
}

const keyOf = (workload: object): string => JSON.stringify(workload);

async function choose(key: string): Promise<void> {
  const picks = key === 'file' || key === 'folder';
  const chosen = picks ? await pickWorkload(key) : WORKLOADS.find((each) => keyOf(each) === key);
  if (chosen) await chooseWorkload(chosen);
}

export function Toolbar(): ReactElement {
  const { mode, workload, busy } = useShown();
  const effort = useSettings((settings) => settings.effort);
  const listed = [...WORKLOADS, workload].map((each) => [keyOf(each), workloadName(each)] as const);
  return (
    <>
      <Segmented
        label={<Term meaning={TERMS.messages}>Messages</Term>}
        choices={{ one: 'One', many: 'Many' }}
        value={mode}
        onChange={(mode) => useSettings.setState({ mode })}
      />
      <PairControls />
      <BudgetSlider />
      <div className="tune-sweep-controls">
        <Select
          label={<Term meaning={TERMS.workload}>Workload</Term>}
          choices={{ ...Object.fromEntries(listed), file: 'A file…', folder: 'A repository…' }}
          value={keyOf(workload)}
          onChange={(key) => void choose(key)}
          disabled={busy}
        />
        <Segmented
          label={<Term meaning={TERMS.effort}>Sweep</Term>}
          choices={{ quick: 'Quick', thorough: 'Thorough' }}
          value={effort}
          onChange={(effort) => useSettings.setState({ effort })}
          disabled={busy}
        />
        <StartButton running={busy} onStart={() => void measure()} onStop={sweep.cancel}>
          Measure
        </StartButton>
      </div>
    </>
  );
}
