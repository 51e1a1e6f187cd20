/** The Workload box names the workload of the result, until the user chooses another. */
import { baseName, formatBytes } from '../kit/index.ts';
import { MOST_NAME_LETTERS } from '../measurement/index.ts';
import { type Mode, refersTo, type Settings, useSettings, type Workload } from './settings.ts';
import { type Saved, useOpened } from './shown.ts';

/** A file or repository that a saved run measured, and whose path is not known here. */
export interface Unlocated {
  kind: 'unlocated';
  name: string;
  pick: 'file' | 'folder';
}

const FIRST_MESSAGE_BYTES: Record<Mode, number> = { one: 2 ** 20, many: 16_384 };

function measuredWorkload(settings: Settings, saved: Saved | undefined): Workload | Unlocated {
  if (!saved) return { kind: 'random', messageBytes: FIRST_MESSAGE_BYTES[settings.mode] };
  const { name, machine, workload } = saved.run;
  const { kind, messageBytes, description } = workload;
  if (kind === 'random') return { kind, messageBytes };
  if (kind === 'crowded') return { kind };
  const { source } = settings[settings.mode];
  if (source && refersTo(source, { ...saved.run, id: saved.id }))
    return { kind: 'path', path: source.path };
  const pick = kind === 'file' ? kind : 'folder';
  return { kind: 'unlocated', name: name === machine.cpu ? description : name, pick };
}

/** What Measure would time. */
export function nextWorkload(settings: Settings, saved: Saved | undefined): Workload | Unlocated {
  return settings[settings.mode].next ?? measuredWorkload(settings, saved);
}

/** `pending` says that it is not the workload of the run on show. */
export function useWorkload(): { workload: Workload | Unlocated; pending: boolean } {
  const saved = useOpened();
  // As text, so that a change to any other setting draws nothing again.
  const next = useSettings((settings) => JSON.stringify(nextWorkload(settings, saved)));
  const measured = useSettings((settings) => JSON.stringify(measuredWorkload(settings, saved)));
  return {
    workload: JSON.parse(next) as Workload | Unlocated,
    pending: saved !== undefined && next !== measured,
  };
}

export function workloadName(workload: Workload | Unlocated): string {
  switch (workload.kind) {
    case 'random':
      return `Random, ${formatBytes(workload.messageBytes)}`;
    case 'crowded':
      return 'Crowded blocks';
    case 'unlocated':
      return workload.name;
    case 'path': {
      // Every repository's own folder is called .git, so the one above names it.
      const name = baseName(workload.path.replace(/(?<=.)[/\\]\.git[/\\]?$/, ''));
      return name.trim().slice(0, MOST_NAME_LETTERS) || 'Unnamed';
    }
  }
}
