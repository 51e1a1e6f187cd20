/**
 * A scene is replaced whole, once its blocks have arrived, so no panel ever mixes two files' facts.
 * Keys can be pressed faster than that, so each action builds on what was last asked for.
 */
import { create } from 'zustand';
import type { BlockFacts } from '../../engine/lab/inspect.ts';
import { call, createTask, errorText, type JobResult } from '../api/index.ts';
import {
  attackIn,
  blockTotal,
  chosenFile,
  flipCount,
  type LabFile,
  type Opened,
  PAGE_BLOCKS,
  type Place,
  type Request,
  type Scene,
} from './scene.ts';

export const useLab = create<{
  scene?: Scene;
  /** Which of the block's 64 bytes the flip key flips. */
  cursor: number;
  error?: string;
}>(() => ({ cursor: 0 }));

export const opening = createTask('lab.open', {
  label: 'Scanning',
  describe: ({ name, bytes, size }) => ({ fraction: bytes / size, detail: name }),
});

let wantedPlace: Place | undefined;
let wantedRequest: Request | undefined;
let lastOpening: ReturnType<typeof opening.start> | undefined;

/** Whether nothing has been asked for since the app started. */
export function isUntouched(): boolean {
  return !wantedPlace && !wantedRequest && opening.useState.getState().status === 'idle';
}

async function fetchPage(place: Place, from: number, file: LabFile): Promise<BlockFacts[]> {
  const { opened, framing } = place;
  const { source, kernel, traces } = file;
  if (from >= traces[framing].blocks) return [];
  const checkpoint = traces[framing].checkpoints.findLast(({ block }) => block <= from);
  const page = { framing, checkpoint, from, count: PAGE_BLOCKS };
  return call('lab.inspect', { source, kernel, reducedRound: opened.reducedRound, ...page });
}

let knownAttack: BlockFacts | undefined;

/** Fetches SHAttered's flagged block, which is on its first page. */
async function fetchKnownAttack({ kernel }: LabFile): Promise<BlockFacts | undefined> {
  const source: LabFile['source'] = { origin: { example: 'shattered-1.pdf' }, flips: [] };
  const page = { framing: 'file', from: 0, count: PAGE_BLOCKS } as const;
  const blocks = await call('lab.inspect', { source, kernel, reducedRound: false, ...page });
  return blocks.find(attackIn);
}

async function sceneAt(place: Place): Promise<Scene> {
  if (place.step === 'recompression') knownAttack ??= await fetchKnownAttack(chosenFile(place));
  const { scene } = useLab.getState();
  const stays = scene && place.block >= scene.from && place.block < scene.from + PAGE_BLOCKS;
  if (stays && scene.opened === place.opened && scene.framing === place.framing) {
    return { ...place, from: scene.from, page: scene.page, knownAttack };
  }
  const start = stays ? scene.from : place.block - PAGE_BLOCKS / 2;
  const from = Math.max(0, Math.min(start, blockTotal(place) - PAGE_BLOCKS));
  const page = await Promise.all(place.opened.files.map((file) => fetchPage(place, from, file)));
  return { ...place, from, page, knownAttack };
}

async function show(asked: Place): Promise<void> {
  const place = { ...asked, block: Math.max(0, Math.min(asked.block, blockTotal(asked) - 1)) };
  wantedPlace = place;
  try {
    const scene = await sceneAt(place);
    if (wantedPlace === place) useLab.setState({ scene, error: undefined });
  } catch (error) {
    if (wantedPlace !== place) return;
    wantedPlace = useLab.getState().scene;
    useLab.setState({ error: errorText(error) });
  }
}

export function move(change: (place: Place) => Partial<Place>): void {
  if (wantedPlace) void show({ ...wantedPlace, ...change(wantedPlace) });
}

export const skipBlocks = (blocks: number): void =>
  move(({ block }) => ({ block: block + blocks }));

/** Gives up what is being opened, so that it does not replace what the user has asked for since. */
export function abandonOpening(): void {
  wantedRequest = undefined;
  opening.cancel();
}

/** Scans files as a task, which waits for a running measurement. Witnesses and made pairs are small, so they do not wait. */
async function scanInTurn(request: Request): Promise<JobResult<'lab.open'> | undefined> {
  if (request.sources.every(({ origin }) => 'witness' in origin || 'base64' in origin)) {
    return call('lab.open', request);
  }
  lastOpening = opening.start(request);
  const result = await lastOpening;
  const { error } = opening.useState.getState();
  if (!result && error) throw new Error(error);
  return result;
}

/** Scans files with and without their flips; `known` may hold the latter. Undefined if the scan was cancelled or declined. */
async function scanFiles(request: Request, known?: Opened): Promise<Opened | undefined> {
  const result = await scanInTurn(request);
  if (!result) return undefined;
  const files = result.scans.map((scan, side) => {
    const source = { ...request.sources[side]!, stamp: scan.stamp };
    return { ...scan, source, letter: 'AB'.charAt(side) };
  });
  const opened = { files, reducedRound: request.reducedRound, differing: result.differing };
  if (flipCount(opened) === 0) return opened;
  if (wantedRequest !== request) return undefined;
  const sources = request.sources.map((source) => ({ ...source, flips: [] }));
  const unflipped =
    known?.reducedRound === request.reducedRound ? known : await scanFiles({ ...request, sources });
  return unflipped && { ...opened, unflipped };
}

/** Opens other files, at the place that `arrive` picks. Until then, and on failure, the scene stays whole. */
export async function open(
  request: Request,
  arrive: (place: Place) => Partial<Place>,
  known?: Opened,
): Promise<void> {
  wantedRequest = request;
  opening.cancel();
  await lastOpening;
  if (wantedRequest !== request) return;
  const opened = await scanFiles(request, known).catch((error: unknown) => {
    const kept = wantedPlace ? ' What was open before is still shown.' : '';
    if (wantedRequest === request) useLab.setState({ error: errorText(error) + kept });
  });
  if (wantedRequest !== request) return;
  wantedRequest = undefined;
  if (!opened) return;
  const start: Place = { step: 'overview', opened, framing: 'file', block: 0, subject: 0 };
  await show({ ...start, ...arrive(start) });
}

/** Scans the open files again with something changed, and stays in place. */
export function revise(change: (request: Request, place: Place) => Partial<Request>): void {
  if (!wantedPlace) return;
  const { opened: before } = wantedPlace;
  const sources = before.files.map(({ source }) => source);
  const request = wantedRequest ?? { sources, reducedRound: before.reducedRound };
  // The change is dropped if other files are being opened, since it was meant for the old ones.
  if (request.sources[0]?.origin !== sources[0]?.origin) return;
  const revised = { ...request, ...change(request, wantedPlace) };
  if (JSON.stringify(revised) === JSON.stringify(request)) return;
  void open(revised, ({ opened }) => ({ ...wantedPlace, opened }), before.unflipped ?? before);
}
