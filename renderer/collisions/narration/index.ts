/** The narration of each step. Every claim about the open files is derived from the scene, so it holds for any files. */
import type { Scene } from '../scene.ts';
import type { StepId } from '../story.ts';
import type { Narrator } from './background.ts';
import * as block from './block.ts';
import * as files from './files.ts';

const NARRATORS: Record<Exclude<StepId, 'overview'>, Narrator> = { ...files, ...block };

/** The narration of one step. The overview has none, since it shows the verdict instead. */
export function narrate(scene: Scene, step = scene.step) {
  if (step === 'overview') return undefined;
  const [heading, ...sentences] = NARRATORS[step](scene);
  return { heading, text: sentences.filter(Boolean).join(' ') };
}
