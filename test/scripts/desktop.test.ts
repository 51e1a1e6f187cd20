import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDesktop } from '../../scripts/desktop.mjs';
import { scratch } from '../tools.ts';

const ENV = { PATH: process.env.PATH, DISPLAY: ':stand-in', ELECTRON_OVERRIDE_DIST_PATH: 'x' };

/** A checkout whose electron package is `index`, and whose Electron is the script `program`. */
function checkout({ index = 'module.exports = `${__dirname}/program`', program = '' }) {
  const root = scratch();
  const folder = join(root, 'node_modules/electron');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'index.js'), index);
  writeFileSync(join(folder, 'program'), `#!/usr/bin/env node\n${program}`, { mode: 0o755 });
  return root;
}

test('an Electron that shows its window is handed back', async () => {
  const app = await openDesktop(checkout({ program: 'process.send("shown")' }), ENV);
  expect(await once(app, 'exit')).toEqual([0, null]);
});

test.runIf(process.platform === 'linux')('with no display, nothing is downloaded', async () => {
  const root = checkout({ index: 'throw new Error("must not be required")' });
  await expect(openDesktop(root, {})).rejects.toThrow(/^there is no display$/);
});

test('a failed download is one line with its cause', async () => {
  const index = 'console.error("TypeError: fetch failed\\n  at get"); throw new Error("no")';
  await expect(openDesktop(checkout({ index }), ENV)).rejects.toThrow(
    /^Electron could not be downloaded \(fetch failed\)$/,
  );
});

test.each([
  [
    'electron: error while loading shared libraries: libnss3.so: cannot open',
    /library libnss3.so,/,
  ],
  [
    'FATAL:setuid_sandbox_host.cc] The SUID sandbox helper binary was found',
    /sandbox cannot start/,
  ],
  ['ERROR:ozone_platform_x11.cc] Missing X server or $DISPLAY', /cannot reach the display/],
  ['first\nsomething new', /^Electron would not start \(something new\)$/],
])('an Electron that prints %j and ends gets a reason', async (log, reason) => {
  const program = `console.error(${JSON.stringify(log)}); process.exit(1)`;
  await expect(openDesktop(checkout({ program }), ENV)).rejects.toThrow(reason);
});
