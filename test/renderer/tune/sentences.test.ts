// Renders the real view and writes the real report, and holds each sentence against the run.
import { Tooltip } from 'radix-ui';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test, vi } from 'vitest';
import { writeReport } from '../../../engine/runs/report.ts';
import { ISA_NAMES, pairName } from '../../../renderer/measurement/names.ts';
import { useMachine } from '../../../renderer/shell/machine.ts';
import { TuneView } from '../../../renderer/tune/index.tsx';
import { useRuns } from '../../../renderer/tune/runs.ts';
import { useSettings } from '../../../renderer/tune/settings.ts';
import { compiledBudgets, KERNEL_PAIRS, parseKernelId } from '../../../solver/index.ts';
import { claimsAbout } from './claims.ts';
import { generatedRun, KINDS } from './runs.ts';

vi.hoisted(() => {
  const ruler = { measureText: () => ({ width: 50 }) };
  vi.stubGlobal('document', { createElement: () => ({ getContext: () => ruler }) });
  vi.stubGlobal('getComputedStyle', () => ({}));
});
vi.mock('../../../renderer/api/transport.ts', () => ({ connect: () => async () => {} }));
// Rendered to a string, a store would give its first state.
vi.mock('zustand', async () => {
  const { createStore, useStore } = await vi.importActual('zustand');
  function create(start) {
    const store = createStore(start);
    store.getInitialState = store.getState;
    return Object.assign(function useBound(select) {
      return useStore(store, select);
    }, store);
  }
  return { create };
});
// Recharts needs a page. Its stand-in is a plot so tall that every note finds room.
vi.mock('recharts', () => {
  const hooks = {
    DefaultZIndexes: {},
    usePlotArea: () => ({ x: 0, y: 0, width: 2000, height: 6000 }),
    useXAxisScale: () => (value) => -500 * Math.log(value || 1),
    useYAxisScale: () => (value) => 5000 - value,
  };
  const part = ({ children }) => children;
  return new Proxy(hooks, {
    has: () => true,
    get: (_, name) => (name === 'then' ? undefined : (hooks[name] ?? part)),
  });
});

const { machine } = generatedRun(1, {});
const kernels = KERNEL_PAIRS.flatMap((pair) =>
  compiledBudgets(pair).map((budget) => ({ ...pair, budget, supported: true })),
);
useMachine.setState({ list: { machine, kernels } });

/** Controls, the names of lines and panels, and the lists that the solver's own tests cover. */
const UNREAD =
  /<(button|label|select|pre|header)\b.*?<\/\1>|<g class="chart-names">.*?<\/g><\/g>|<table[^>]*"(Groups|Survival of type).*?<\/table>/gs;

const sentencesIn = (lines) =>
  lines
    .flatMap((line) => line.replaceAll(/\s+/g, ' ').split(/\.(?: |$)/))
    .map((each) => each.trim())
    .filter(Boolean);

function screen(run, kernel, tab) {
  const mode = run?.workload.many ? 'many' : 'one';
  useRuns.setState({ saved: { [mode]: run && { id: 'run', run } } });
  useSettings.setState({ mode, tab, [mode]: { selection: parseKernelId(kernel) } });
  const html = renderToStaticMarkup(createElement(Tooltip.Provider, {}, createElement(TuneView)));
  const text = html
    .slice(html.indexOf('<div class="view-body'))
    .replaceAll(UNREAD, '')
    .replace(/<table[^>]*What each step buys.*?<\/table>/s, (table) =>
      table.replaceAll(/<\/?tr\b[^>]*>/g, ' '),
    )
    .replaceAll(/<\/(td|th|dt)><(?=td|th|dd)/g, ' | <')
    .replaceAll(/<\/?(p|h2|h3|div|tr|li|text)\b[^>]*>|<span class="badge"[^>]*>/g, '\n')
    .replaceAll(/<[^>]*>/g, '');
  return sentencesIn(text.split('\n'));
}

/** Its paragraphs, but for the tables, the list of facts and the command. */
function report(run) {
  const blocks = writeReport(run, 'text').split('\n\n');
  return sentencesIn(blocks.filter((block) => !/  |To repeat it/.test(block)));
}

/** What the view says before there is any run can be no claim about one. */
const TABS = ['time', 'dvs', 'samples', 'own-plan', 'what-if'];
const background = new Set([
  ...TABS.flatMap((tab) => screen(undefined, 'shani+sse2@26', tab)).filter(
    (text) => !/\d[.%]|@/.test(text),
  ),
  'Plan 1',
  '“Time this kernel” adds it',
  ...KERNEL_PAIRS.map(pairName),
]);

const untried = new Set(
  claimsAbout(generatedRun(1, {}), 'shani+sse2@26', []).map(([pattern]) => pattern),
);
const compiled = Object.fromEntries(
  [...untried].map((each) => [each, new RegExp(`^(?:${each})$`)]),
);

function hold(sentences, run, kernel) {
  const spec = parseKernelId(kernel);
  const claims = claimsAbout(run, kernel, [ISA_NAMES[spec.isa], pairName(spec)]);
  for (const sentence of sentences) {
    const [pattern, holds] = claims.find(([each]) => compiled[each].test(sentence)) ?? [];
    if (holds ? !holds(...compiled[pattern].exec(sentence).slice(1)) : !background.has(sentence)) {
      expect.soft(`${holds ? 'false' : 'unknown'}: "${sentence}" at ${kernel}`).toBe('');
    }
    untried.delete(pattern);
  }
}

test.each(Object.entries(KINDS))('every sentence holds of a run that is %s', (_, options) => {
  for (const seed of [1, 2]) {
    const run = generatedRun(seed * 7919, options);
    const ids = run.points.map(({ kernel }) => kernel);
    const best = run.recommended?.kernel ?? ids[3];
    hold(report(run), run, best);
    const others = ids.filter((_, at) => at % 3 === seed - 1);
    for (const id of [best, ...others]) hold(screen(run, id, 'time'), run, id);
    if (seed > 1) continue;
    for (const tab of ['dvs', 'samples', 'what-if', 'own-plan'])
      hold(screen(run, best, tab), run, best);
    hold(screen(run, 'shani+scalar@60', 'samples'), run, 'shani+scalar@60');
  }
});

test('the runs above met every claim', () => {
  expect([...untried]).toEqual([]);
});
