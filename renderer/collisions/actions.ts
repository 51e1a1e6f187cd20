/** What the user can do here, whether by a button, a key or a drop. */
import { attempt } from '../api/index.ts';
import { dismissWarnings, notify } from '../kit/toasts.tsx';
import { FULL_REACH, insideOf } from './facts.ts';
import { host } from './host.ts';
import { pdfsFor } from './made-pair.ts';
import { type ExampleName, EXAMPLES, usePreferences } from './preferences.ts';
import { fileOffset, type Opened, type Request } from './scene.ts';
import { abandonOpening, move, open, revise, useLab } from './store.ts';
import { STEP_IDS, type StepId, STEPS } from './story.ts';

type Origin = Request['sources'][number]['origin'];

/** The files that a witness or a made pair took the place of. They come back with the next step. */
let shelved: Opened | undefined;

const bringsItsOwnFiles = (step: StepId): boolean => step === 'witness' || step === 'pair';

const requestFor = (origins: Origin[], reducedRound = false): Request => ({
  sources: origins.map((origin) => ({ origin, flips: [] })),
  reducedRound,
});

function openAfresh(request: Request, example?: ExampleName): Promise<void> {
  dismissWarnings();
  return open(request, (place) => {
    const wanted = usePreferences.getState().step;
    const step = bringsItsOwnFiles(wanted) ? 'overview' : wanted;
    shelved = undefined;
    usePreferences.setState({ example, step });
    return { ...STEPS[step].arrive(place), step };
  });
}

function openForStep(step: StepId, origins: Origin[]): Promise<void> {
  dismissWarnings();
  return open(requestFor(origins), (place) => {
    const { scene } = useLab.getState();
    if (scene && !bringsItsOwnFiles(scene.step)) shelved = scene.opened;
    return { ...STEPS[step].arrive(place), step };
  });
}

export function showsExample({ files }: Opened, name: ExampleName): boolean {
  const shown = files.map(({ source: { origin } }) => 'example' in origin && origin.example);
  return shown.join() === EXAMPLES[name].join();
}

export function openExample(name: ExampleName): Promise<void> {
  const origins = EXAMPLES[name].map((example) => ({ example }));
  return openAfresh(requestFor(origins, name === 'Reduced-round'), name);
}

export async function openFiles(paths: string[]): Promise<void> {
  if (paths.length > 0) await openAfresh(requestFor(paths.slice(0, 2).map((path) => ({ path }))));
  if (paths.length > 2) notify('Only the first two files are opened here.', 'warning');
}

export async function chooseFiles(): Promise<void> {
  await openFiles(await host.pickPaths({ title: 'Open one or two files', kind: 'files' }));
}

/** Asks for a file to compare with the first, from any folder. The first keeps its flipped bytes and reduced-round mode. */
export async function chooseSecondFile(): Promise<void> {
  const [path] = await host.pickPaths({ title: 'Compare with a file', kind: 'file' });
  const { files: [first] = [], reducedRound = false } = useLab.getState().scene?.opened ?? {};
  if (!first || path === undefined) return;
  await openAfresh({ sources: [first.source, { origin: { path }, flips: [] }], reducedRound });
}

let witnessSeed = 0;

export function makeWitness(witnessDv = usePreferences.getState().witnessDv): Promise<void> {
  usePreferences.setState({ step: 'witness', witnessDv });
  return openForStep('witness', [{ witness: witnessDv, seed: ++witnessSeed }]);
}

/** The queue that makes one PDF pair at a time. Captions that the user has already typed past are skipped. */
let making = Promise.resolve();

export function makePair(captions = usePreferences.getState().captions): Promise<void> {
  usePreferences.setState({ step: 'pair', captions });
  const wanted = (): boolean => {
    const now = usePreferences.getState();
    return now.step === 'pair' && now.captions === captions;
  };
  const make = async (): Promise<void> => {
    const pdfs = wanted() && (await pdfsFor(captions));
    if (pdfs && wanted()) await openForStep('pair', pdfs);
  };
  return (making = making.then(() => attempt(make)));
}

/** Takes the made pair through the lesson, in the place of the files that were open. */
export async function keepPair(): Promise<void> {
  await making;
  shelved = undefined;
  usePreferences.setState({ example: undefined });
  await goToStep('digests');
}

/** Inverts the byte under the cursor, or puts it back. */
export function flip(where: 'subject' | 'both'): void {
  const { cursor } = useLab.getState();
  dismissWarnings();
  revise(({ sources }, { opened, framing, block, subject }) => ({
    sources: sources.map((source, i) => {
      const file = opened.files[i];
      if (!file || (where === 'subject' && i !== subject)) return source;
      const offset = fileOffset(file, framing, block, cursor);
      if (offset < 0 || offset >= file.size) {
        const part = offset < 0 ? 'git’s header' : 'padding';
        notify(`That byte is ${part}, not part of ${file.name}.`, 'warning');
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

export async function goToStep(step: StepId): Promise<void> {
  if (step === 'witness') return makeWitness();
  if (step === 'pair') return makePair();
  if (bringsItsOwnFiles(usePreferences.getState().step)) abandonOpening();
  usePreferences.setState({ step });
  move((place) => {
    const opened = (bringsItsOwnFiles(place.step) && shelved) || place.opened;
    const arrival = STEPS[step].arrive({ ...place, opened });
    return { ...arrival, opened, step, at: undefined, reach: undefined };
  });
}

/** Moves through SHA-1's 80 steps. False if this step of the lesson does not show them. */
export function advance(distance: number): boolean {
  const { scene } = useLab.getState();
  const within = (most: number, from: number): number =>
    Math.max(0, Math.min(most, from + distance));
  if (scene?.step === 'inside')
    move(({ at }) => ({ at: within(79, at ?? insideOf(scene)?.at ?? 0) }));
  else if (scene?.step === 'recompression')
    move(({ reach }) => ({ reach: within(FULL_REACH, reach ?? FULL_REACH) }));
  else return false;
  return true;
}

export function stepBy(distance: number): void {
  const step = STEP_IDS[STEP_IDS.indexOf(usePreferences.getState().step) + distance];
  if (step) void goToStep(step);
}
