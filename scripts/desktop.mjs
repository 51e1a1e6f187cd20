// Opens the desktop app from a checkout, or says in one line why that cannot be done here.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** @import { ChildProcess } from 'node:child_process' */

const DOWNLOAD_LIMIT_MS = 300_000;
const LAUNCH_LIMIT_MS = 30_000;

/** What to do if this Node is older than the electron package's installer asks for. @param {string} folder */
function newerNode(folder) {
  const { engines } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const least = /[\d.]+/.exec(engines?.node ?? '')?.[0] ?? '0';
  const { node } = process.versions;
  if (node.localeCompare(least, 'en', { numeric: true }) >= 0) return '';
  return `. Its installer asks for Node ${least} or later, and this is ${node}: run "npm start" once with a newer Node`;
}

/**
 * Gives the path of the executable. The electron package downloads it when it is first required. It
 * does that in another process here, so that a failure's stack trace stays off the terminal.
 * @type {(root: string, env: NodeJS.ProcessEnv) => string}
 */
function findElectron(root, env) {
  const folder = join(root, 'node_modules', 'electron');
  if (!existsSync(folder)) throw new Error('the electron package is not installed');
  if (!env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(folder, 'path.txt'))) {
    console.error('Downloading Electron, once…');
  }
  const options = { cwd: root, env, timeout: DOWNLOAD_LIMIT_MS };
  const answer = spawnSync(process.execPath, ['--print', 'require("electron")'], options);
  if (answer.status === 0) return lastLine(String(answer.stdout));
  const cause = /^\w*Error.*?: (.+)$/m.exec(String(answer.stderr))?.[1] ?? 'no answer in time';
  throw new Error(`Electron could not be downloaded (${cause})${newerNode(folder)}`);
}

const lastLine = (/** @type {string} */ text) => text.trim().split('\n').at(-1) ?? '';

/** Why Electron ended, from what it printed. @type {(log: string, electron: string) => string} */
function launchFailure(log, electron) {
  const library = /error while loading shared libraries: ([^:]+)/.exec(log)?.[1];
  if (library) return `Electron needs the library ${library}, which is not installed`;
  if (/X server|\$DISPLAY|platform failed to init/i.test(log)) {
    return 'Electron cannot reach the display';
  }
  // Ubuntu 24.04 denies user namespaces to programs that it does not know, and Chromium then needs its
  // helper to be set-user-id root.
  if (process.platform === 'linux' && /sandbox|namespace/i.test(log)) {
    const helper = `'${join(dirname(electron), 'chrome-sandbox').replaceAll("'", "'\\''")}'`;
    const remedy = `sudo chown root ${helper} && sudo chmod 4755 ${helper}`;
    return `Electron's sandbox cannot start on this system. To allow it, run "${remedy}"`;
  }
  return `Electron would not start${lastLine(log) && ` (${lastLine(log)})`}`;
}

/**
 * Resolves once the window is showing. Otherwise rejects with the reason, as one line.
 * @type {(root: string, env: NodeJS.ProcessEnv) => Promise<ChildProcess>}
 */
export async function openDesktop(root, env) {
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw new Error('there is no display');
  }
  // Chromium refuses to run its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const electron = findElectron(root, env);
  const child = spawn(electron, [root, ...flags], {
    // An editor's terminal may set this, and Electron would then be a plain Node.
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
  });
  let log = '';
  child.stderr?.on('data', (text) => (log = (log + text).slice(-10_000)));
  const timer = setTimeout(() => child.kill('SIGKILL'), LAUNCH_LIMIT_MS);
  return new Promise((resolve, reject) => {
    child.once('message', () => resolve(child));
    child.once('error', (error) => reject(new Error(launchFailure(error.message, electron))));
    child.once('close', () => reject(new Error(launchFailure(log, electron))));
  }).finally(() => clearTimeout(timer));
}
