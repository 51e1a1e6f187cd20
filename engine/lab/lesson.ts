// Not file-system.ts: in the packaged app the page is inside the archive, which only node:fs can see.
import { readFile } from 'node:fs/promises';
import { cannot } from '../errors.ts';

/** The whole lesson as one HTML page, which scripts/build/lesson.mjs builds. */
export function lessonPage(): Promise<string> {
  const page = new URL('../../lesson/index.html', import.meta.url);
  return readFile(page, 'utf8').catch(cannot('read the built lesson', 'run "npm run build"'));
}
