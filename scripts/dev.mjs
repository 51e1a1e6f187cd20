// `npm run dev`: the desktop app on Vite's server. An edit to the renderer shows at once, and any
// other edit rebuilds and reopens the app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { build } from './build/index.mjs';
import { fail } from './build/run.mjs';
import { openDesktop } from './desktop.mjs';

const REBUILT = ['electron', 'engine', 'native', 'solver'].map((folder) => resolve(folder));

await build('packages', 'typescript', 'native');
const { createServer } = await import('vite');
const vite = await (await createServer({ clearScreen: false })).listen();
const env = { ...process.env, SHA1SCOPE_DEV_URL: vite.resolvedUrls?.local[0] };
const quit = () => process.exit();

async function open() {
  const opened = await openDesktop(process.cwd(), env).catch((error) => fail(error.message));
  opened.stderr?.pipe(process.stderr);
  return opened.once('exit', quit);
}

let app = await open();
process.once('exit', () => app.kill());
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, quit);

let rebuilding = Promise.resolve();
let isQueued = false;

/** Rebuilds in another process, so that a compile error leaves this script and the open app running. */
async function rebuild() {
  isQueued = false;
  const args = ['scripts/build.mjs', 'typescript', 'native'];
  const [code] = await once(spawn(process.execPath, args, { stdio: 'inherit' }), 'exit');
  if (code !== 0) return;
  app.off('exit', quit).kill();
  await once(app, 'exit');
  app = await open();
}

vite.watcher.add(REBUILT).on('change', (path) => {
  if (isQueued || !REBUILT.some((folder) => path.startsWith(folder))) return;
  isQueued = true;
  rebuilding = rebuilding.then(rebuild);
});
