/**
 * A scene is replaced whole, once its blocks have arrived, so no panel ever mixes two files' facts.
 * Keys can be pressed faster than that, so each action builds on what was last asked for.
 */
import { create } from 'zustand';
import type { BlockFacts } from '../../engine/lab/inspect.ts';
import { call, createTask, errorText } from '../api/index.ts';
import {
  attackedBlocks,
  blockTotal,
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
let lastOpening: Promise<unknown> = Promise.resolve();

/** Whether nothing has been asked for since the app started. */
export function isUntouched(): boolean {
  return !wantedRequest && opening.useState.getState().status === 'idle';
}

async function fetchBlocks(place: Place, from: number, file: LabFile): Promise<BlockFacts[]> {
  const { source, stamp, kernel, traces } = file;
  const {
    framing,
    opened: { reducedRound },
  } = place;
  const checkpoint = traces[framing].checkpoints.findLast(({ block }) => block <= from);
  if (!checkpoint || from >= traces[framing].blocks) return [];
  const range = { checkpoint, from, count: PAGE_BLOCKS };
  return call('lab.inspect', { source, stamp, kernel, reducedRound, framing, ...range });
}

async function sceneAt(place: Place): Promise<Scene> {
  const { scene } = useLab.getState();
  const stays = scene && place.block >= scene.from && place.block < scene.from + PAGE_BLOCKS;
  if (stays && scene.opened === place.opened && scene.framing === place.framing) {
    return { ...scene, ...place };
  }
  const start = stays ? scene.from : place.block - PAGE_BLOCKS / 2;
  const from = Math.max(0, Math.min(start, blockTotal(place) - PAGE_BLOCKS));
  const page = await Promise.all(place.opened.files.map((file) => fetchBlocks(place, from, file)));
  return { ...place, from, page };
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

async function scanFiles(request: Request): Promise<Opened | undefined> {
  wantedRequest = request;
  opening.cancel();
  await lastOpening;
  if (wantedRequest !== request) return undefined;
  const result = await (lastOpening = opening.start(request));
  if (wantedRequest !== request) return undefined;
  wantedRequest = undefined;
  if (!result) {
    const { error } = opening.useState.getState();
    const kept = wantedPlace ? ' What was open before is still shown.' : '';
    useLab.setState({ error: error && error + kept });
    return undefined;
  }
  const files = request.sources.flatMap((source, i) => {
    const scan = result.scans[i];
    return scan ? [{ ...scan, source, letter: 'AB'.charAt(i) }] : [];
  });
  return { files, reducedRound: request.reducedRound, differing: result.differing };
}

/** Where there is most to see: an attack, or else the first difference. */
export function highlight(place: Place): Partial<Place> {
  const subject = place.opened.files.findIndex(({ traces }) => traces.file.attacks > 0);
  const [attacked] = attackedBlocks({ ...place, framing: 'file' });
  const [different] = place.opened.differing.blocks;
  return { block: attacked ?? different ?? 0, subject: Math.max(0, subject) };
}

/** Opens other files, at the place that `arrive` picks. */
export async function open(
  request: Request,
  arrive: (place: Place) => Partial<Place>,
): Promise<void> {
  const opened = await scanFiles(request);
  if (!opened) return;
  const start: Place = { opened, framing: 'file', block: 0, subject: 0 };
  await show({ ...start, ...arrive(start) });
}

/** Scans the open files again with something changed, and stays in place. */
export function revise(change: (request: Request, place: Place) => Partial<Request>): void {
  if (!wantedPlace) return;
  const { files, reducedRound } = wantedPlace.opened;
  const request = wantedRequest ?? { sources: files.map(({ source }) => source), reducedRound };
  const revised = { ...request, ...change(request, wantedPlace) };
  if (JSON.stringify(revised) === JSON.stringify(request)) return;
  void open(revised, ({ opened }) => ({
    ...wantedPlace,
    subject: Math.min(wantedPlace?.subject ?? 0, opened.files.length - 1),
    opened,
  }));
}
