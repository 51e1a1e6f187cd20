/** What the user can do here, whether by a button, a key or a drop. */
import { z } from 'zod';
import { DVS } from '../../solver/index.ts';
import { remembered } from '../api/index.ts';
import { notify } from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';
import { fileOffset, type Opened, type Request } from './scene.ts';
import { move, open, revise, useLab } from './store.ts';
import { STEP_IDS, type StepId, STEPS } from './story.ts';

type Origin = Request['sources'][number]['origin'];

export const EXAMPLE_NAMES = ['SHAttered', 'Shambles', 'Reduced-round'] as const;
export type ExampleName = (typeof EXAMPLE_NAMES)[number];

const EXAMPLES = {
  SHAttered: ['shattered-1.pdf', 'shattered-2.pdf'],
  Shambles: ['sha-mbles-1.bin', 'sha-mbles-2.bin'],
  'Reduced-round': ['sha1_reducedsha_coll.bin'],
} as const;

/** The user's own files are not reopened at launch: they may be large, or gone. */
export const usePreferences = remembered(
  'collisions',
  z.object({
    example: z.enum(EXAMPLE_NAMES).optional(),
    step: z.enum(STEP_IDS),
    largeType: z.boolean(),
    witnessDv: z.enum(DVS.map(({ name }) => name)),
  }),
  { step: 'overview', largeType: false, witnessDv: 'II(52,0)' },
);

/** The files that a witness took the place of. They come back with the next step. */
let shelved: Opened | undefined;

function openAfresh(origins: Origin[], example?: ExampleName): Promise<void> {
  const sources = origins.map((origin) => ({ origin, flips: [] }));
  return open({ sources, reducedRound: example === 'Reduced-round' }, (place) => {
    shelved = undefined;
    usePreferences.setState(({ step }) => ({
      example,
      step: step === 'witness' ? 'overview' : step,
    }));
    return STEPS[usePreferences.getState().step].arrive(place);
  });
}

export function showsExample({ files }: Opened, name: ExampleName): boolean {
  const shown = files.map(({ source: { origin } }) => 'example' in origin && origin.example);
  return shown.join() === EXAMPLES[name].join();
}

export function openExample(name: ExampleName): void {
  void openAfresh(
    EXAMPLES[name].map((example) => ({ example })),
    name,
  );
}

export async function openFiles(paths: string[]): Promise<void> {
  if (paths.length > 2)
    notify('Only the first two files are opened here. Digests lists any number.');
  if (paths.length > 0) await openAfresh(paths.slice(0, 2).map((path) => ({ path })));
}

export async function chooseFiles(): Promise<void> {
  await openFiles(await pickPaths({ title: 'Open one or two files', kind: 'files' }));
}

/** For a second file that is not in the first one's folder. */
export async function chooseSecondFile(): Promise<void> {
  const [path] = await pickPaths({ title: 'Compare with a file', kind: 'file' });
  const first = useLab.getState().scene?.opened.files[0];
  if (first && path !== undefined) await openAfresh([first.source.origin, { path }]);
}

let witnessSeed = 0;

export function makeWitness(): void {
  const origin = { witness: usePreferences.getState().witnessDv, seed: ++witnessSeed };
  void open({ sources: [{ origin, flips: [] }], reducedRound: false }, () => {
    shelved ??= useLab.getState().scene?.opened;
    return {};
  });
}

/** Inverts the byte under the cursor, or puts it back. */
export function flip(where: 'subject' | 'both'): void {
  const { cursor } = useLab.getState();
  revise(({ sources }, { opened, framing, block, subject }) => ({
    sources: sources.map((source, i) => {
      const file = opened.files[i];
      if (!file || (where === 'subject' && i !== subject)) return source;
      const offset = fileOffset(file, framing, block, cursor);
      if (offset < 0 || offset >= file.size) {
        notify(
          `That byte is ${offset < 0 ? 'git’s header' : 'padding'}, not part of ${file.name}.`,
        );
        return source;
      }
      const others = source.flips.filter((flipped) => flipped !== offset);
      return { ...source, flips: source.flips.includes(offset) ? others : [...others, offset] };
    }),
  }));
}

export function resetFlips(): void {
  revise(({ sources }) => ({ sources: sources.map((source) => ({ ...source, flips: [] })) }));
}

export function goToStep(step: StepId): void {
  usePreferences.setState({ step });
  if (step === 'witness') return makeWitness();
  move((place) => {
    const opened = shelved ?? place.opened;
    shelved = undefined;
    return { opened, ...STEPS[step].arrive({ ...place, opened }) };
  });
}

export function stepBy(distance: number): void {
  const step = STEP_IDS[STEP_IDS.indexOf(usePreferences.getState().step) + distance];
  if (step) goToStep(step);
}

export function toggleLargeType(): void {
  usePreferences.setState(({ largeType }) => ({ largeType: !largeType }));
}
