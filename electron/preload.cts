/** The window's only way out of its sandbox. A sandboxed preload script must be CommonJS. */
import type { Calls, Desktop, Events } from '../engine/api/desktop.ts';

const { contextBridge, ipcRenderer, webUtils } = require('electron') as typeof import('electron');

const CHANNELS: Record<keyof Calls | keyof Events, true> = {
  connect: true,
  request: true,
  pick: true,
  reply: true,
  menu: true,
};

function known(channel: string): string {
  if (!Object.hasOwn(CHANNELS, channel)) throw new Error(`there is no channel ${channel}`);
  return channel;
}

const desktop: Desktop = {
  call: (channel, ...input) => ipcRenderer.invoke(known(channel), ...input),
  on(channel, listener) {
    ipcRenderer.on(known(channel), (_event, payload) => listener(payload));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('desktop', desktop);
