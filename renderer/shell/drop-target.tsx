import type { ReactElement } from 'react';
import { MOST_COPY_BYTES } from '../../engine/api/drop.ts';
import { noteCopy } from '../api/copies.ts';
import { attempt, useRunningTask } from '../api/index.ts';
import { desktop, fetchApi } from '../api/transport.ts';
import { DropZone } from '../kit/drop-zone.tsx';
import { formatBytes } from '../kit/format.ts';
import { openPaths } from './open-paths.ts';

const cannotSend = ({ name }: File, reason: string): Error =>
  new Error(`cannot send ${name}: ${reason}; choose it by its path instead`);

/** Under `serve` the engine reads a copy, because a browser hides a file's path. */
async function upload(file: File, drop: string): Promise<string> {
  const request = { method: 'POST', body: file };
  const query = new URLSearchParams({ name: file.name, drop }).toString();
  const response = await fetchApi(`upload?${query}`, request).catch((error: Error) => {
    throw cannotSend(file, error.message);
  });
  const path = await response.text();
  noteCopy(path, file.name);
  return path;
}

async function droppedPaths({ files, items }: DataTransfer): Promise<string[]> {
  if (desktop) {
    const paths = Array.from(files, (file) => desktop?.pathOf(file) ?? '');
    if (!paths.includes('')) return paths;
    throw new Error('something that was dropped has no path; choose it with a button instead');
  }
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    throw new Error('a browser hides where a dropped folder is; choose it with a button instead');
  }
  // The size is checked here, because a browser would send the whole file before it read the server's refusal.
  const large = [...files].find(({ size }) => size > MOST_COPY_BYTES);
  if (large) throw cannotSend(large, `the limit is ${formatBytes(MOST_COPY_BYTES)}`);
  const drop = crypto.randomUUID();
  useRunningTask.setState({ sending: true });
  return Promise.all([...files].map((file) => upload(file, drop))).finally(() =>
    useRunningTask.setState({ sending: false }),
  );
}

export function DropTarget(): ReactElement {
  const open = (data: DataTransfer): void =>
    void attempt(async () => openPaths(await droppedPaths(data)));
  return (
    <DropZone onDrop={open}>
      A repository, pack or bundle is verified, and a saved run is imported. Other files are hashed,
      or inspected if you drop them on Collisions.
    </DropZone>
  );
}
