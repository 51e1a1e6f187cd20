/** The three ways to start the app. Each gives a page, and what differs around it. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { _electron, chromium, type ElectronApplication, type Page } from '@playwright/test';
import { inspectableApp } from './packaged.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Launched {
  page: Page;
  /** Undefined under `serve`. */
  electron?: ElectronApplication;
  /** Runs `trigger`, which opens the path picker, and answers it with these paths. */
  pick(paths: string[], trigger: () => Promise<unknown>): Promise<void>;
  /** Runs `trigger`, which saves this many files, and returns their paths in the scratch folder. */
  savedFiles(trigger: () => Promise<unknown>, count: number): Promise<string[]>;
  enginePid(): Promise<number>;
  close(): Promise<void>;
}

const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-gpu'];

async function launchElectron(executablePath: string | undefined, args: string[], env) {
  const options = {
    executablePath,
    args: [...args, ...OFFLINE, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    env,
    timeout: 40_000,
  };
  // Playwright now and then never attaches to an app that starts without it, as the packaged one must.
  const electron = await _electron.launch(options).catch((error) => {
    console.warn(`Starting Electron again, after: ${error.message}`);
    return _electron.launch(options);
  });
  const launched: Launched = {
    electron,
    page: await electron.firstWindow(),
    async pick(filePaths, trigger) {
      await electron.evaluate(({ dialog }, paths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: paths });
      }, filePaths);
      await trigger();
    },
    async savedFiles(trigger, count) {
      const downloads = await electron.evaluateHandle(
        ({ session }, { folder, count }) => {
          const done = new Promise<string[]>((resolve) => {
            const paths = [];
            session.defaultSession.on('will-download', function save(_event, item) {
              item.setSavePath(`${folder}/${item.getFilename()}`);
              item.once('done', () => {
                if (paths.push(item.getSavePath()) < count) return;
                session.defaultSession.off('will-download', save);
                resolve(paths.toSorted((a, b) => a.localeCompare(b)));
              });
            });
          });
          return { done };
        },
        { folder: dirname(env.SHA1SCOPE_HOME), count },
      );
      await trigger();
      return downloads.evaluate(({ done }) => done);
    },
    enginePid: () =>
      electron.evaluate(
        ({ app }) => app.getAppMetrics().find(({ name }) => name === 'sha1scope engine')!.pid,
      ),
    close: () => electron.close(),
  };
  return launched;
}

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error('install chromium, or set CHROMIUM to its path');
  return found;
}

export const launchChromium = () =>
  chromium.launch({ executablePath: findChromium(), args: OFFLINE });

/** `savedFiles`, for a page in a browser. */
export async function downloaded(page: Page, folder: string, trigger, count: number) {
  const downloads = [];
  const all = page.waitForEvent('download', (download) => downloads.push(download) === count);
  await Promise.all([all, trigger()]);
  const paths = downloads.map((download) => join(folder, download.suggestedFilename()));
  await Promise.all(downloads.map((download, at) => download.saveAs(paths[at])));
  return paths.toSorted((a, b) => a.localeCompare(b));
}

async function launchServe(env): Promise<Launched> {
  const server = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'serve', '--no-open'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  const [url] = await once(createInterface(server.stdout), 'line');
  const browser = await launchChromium();
  const page = await (await browser.newContext()).newPage();
  await page.goto(url);
  return {
    page,
    async pick(paths, trigger) {
      await trigger();
      const dialog = page.getByRole('dialog');
      const field = dialog.getByLabel('Path on the server');
      // The first listing puts its full path into the field, which must not happen while that is filled.
      await dialog.locator('[aria-busy=false]').waitFor();
      await field.fill(paths.length > 1 ? dirname(paths[0]) : paths[0]);
      await field.press('Enter');
      if (paths.length === 1) return;
      for (const path of paths) await dialog.getByLabel(basename(path), { exact: true }).check();
      await dialog.getByRole('button', { name: /^Choose/ }).click();
    },
    savedFiles: (trigger, count) => downloaded(page, dirname(env.SHA1SCOPE_HOME), trigger, count),
    enginePid: async () => Number(execFileSync('pgrep', ['-P', String(server.pid)])),
    async close() {
      await browser.close();
      server.kill();
      await exited;
    },
  };
}

export async function launch(project: string, env): Promise<Launched> {
  if (project === 'serve') return launchServe(env);
  if (project === 'packaged') return launchElectron(await inspectableApp(), [], env);
  // Given no path, Playwright finds Electron itself, and holds the app back until it has attached.
  return launchElectron(undefined, [ROOT], env);
}
