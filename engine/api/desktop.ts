/** Everything that crosses between the window and Electron's main process. */
import type { Reply, Request } from './protocol.ts';

export interface PickOptions {
  title: string;
  kind: 'file' | 'files' | 'folder';
}

/** The views' titles, in the order of the window's rail, its number keys and the View menu. */
export const VIEW_TITLES = {
  tune: 'Tune',
  benchmark: 'Benchmark',
  repository: 'Repository',
  collisions: 'Collisions',
  runs: 'Runs',
  digests: 'Digests',
};
export type ViewId = keyof typeof VIEW_TITLES;
export const VIEW_IDS = Object.keys(VIEW_TITLES) as ViewId[];

/** What a native menu item asks of the window. */
export type MenuCommand =
  | { type: 'show'; view: ViewId }
  | { type: 'open'; paths: string[] }
  | { type: 'measure' }
  | { type: 'cancel' };

/** Window to main: each channel's signature. */
export interface Calls {
  /** Starts a session with the engine. After a reload, it also ends the previous page's session. */
  connect: () => void;
  request: (request: Request) => void;
  pick: (options: PickOptions) => string[];
}

/** Main to window: each channel's payload. */
export interface Events {
  reply: Reply;
  menu: MenuCommand;
}

/** What the preload script gives the page as `window.desktop`. */
export interface Desktop {
  call<Name extends keyof Calls>(
    channel: Name,
    ...input: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>>;
  on<Name extends keyof Events>(channel: Name, listener: (payload: Events[Name]) => void): void;
  /** The path of a dropped `File`; empty if it is not on disk. */
  pathOf(file: File): string;
}
