/** The `app` fixture: a freshly started app with a data folder of its own. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { launch, type Launched, ROOT } from './launch.ts';
import { scratch } from './scratch.ts';

export { expect, ROOT };

export class App {
  /** A scratch folder, removed after the test. */
  readonly folder = scratch();
  readonly home = join(this.folder, 'home');
  /** The environment of the app's next start. A quick sweep takes just its fewest rounds. */
  readonly env = { ...process.env, SHA1SCOPE_HOME: this.home, SHA1SCOPE_QUICK_SECONDS: '1' };
  /** Uncaught exceptions and violations of the content security policy. Any one fails the test. */
  readonly faults: string[] = [];
  readonly project: string;
  launched!: Launched;

  constructor(project: string) {
    this.project = project;
  }

  get page() {
    return this.launched.page;
  }

  async start({ resize = true } = {}) {
    this.launched = await launch(this.project, this.env);
    this.page.on('pageerror', (error) => this.faults.push(error.stack ?? error.message));
    this.page.on('console', (message) => {
      if (/Content Security Policy/i.test(message.text())) this.faults.push(message.text());
    });
    if (resize) await this.page.setViewportSize({ width: 1440, height: 900 });
    await this.page.getByRole('navigation', { name: 'Views' }).waitFor();
  }

  /** Closes the app and opens it again on the same data folder. `page` is then a new one. */
  async restart(options?: { resize: boolean }) {
    await this.launched.close();
    await this.start(options);
  }

  async show(view: string) {
    await this.page.getByRole('navigation').getByRole('button', { name: view }).click();
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Runs the command line on the app's data folder. */
  cli(...args: string[]) {
    return execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], {
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** Writes JSON to the scratch folder, and returns its path. */
  write(name: string, content: unknown) {
    writeFileSync(join(this.folder, name), JSON.stringify(content));
    return join(this.folder, name);
  }

  /** The runs in the data folder, oldest first. */
  savedRuns() {
    const folder = join(this.home, 'runs');
    const names = readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name));
    return names.sort().map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  }

  pick(paths: string[], trigger: () => Promise<unknown>) {
    return this.launched.pick(paths, trigger);
  }

  savedFiles(trigger: () => Promise<unknown>, count = 1) {
    return this.launched.savedFiles(trigger, count);
  }

  /** Runs `trigger`, which saves a file, and returns the file's text. */
  async saved(trigger: () => Promise<unknown>, encoding: BufferEncoding = 'utf8') {
    return readFileSync((await this.savedFiles(trigger))[0], encoding);
  }

  /** Drops real files on the window, as a file manager does. */
  async drop(...files: string[]) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    const drag = (type) => devtools.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
    await drag('dragEnter');
    await this.page.getByText('Drop to open').waitFor();
    await drag('dragOver');
    await drag('drop');
    await devtools.detach();
  }

  /** Fails on any serious or critical finding of axe in what is shown now, light or dark. */
  async expectAccessible() {
    for (const colorScheme of ['dark', 'light'] as const) {
      await this.page.emulateMedia({ colorScheme });
      // Legacy mode runs in the page itself; the default opens a tab, which Electron cannot.
      const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
      const serious = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
        );
      expect(serious, `axe, ${colorScheme}`).toEqual([]);
    }
  }
}

export const test = base.extend<{ app: App }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  app: async ({}, provide, info) => {
    const app = new App(info.project.name);
    await app.start();
    await provide(app);
    if (info.status !== info.expectedStatus) {
      await app.page.screenshot({ path: info.outputPath('failure.png') }).catch(() => undefined);
    }
    await app.launched.close();
    rmSync(app.folder, { recursive: true, force: true });
    expect(app.faults).toEqual([]);
  },
});
