// The build, in steps that each do nothing when they are up to date.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { buildNative } from './native.mjs';
import { checkBuildTools, checkNode } from './prerequisites.mjs';
import { ROOT, run, runPackage } from './run.mjs';
import { filesIn, whenChanged } from './stamps.mjs';

function packages() {
  return whenChanged({ stamp: 'node_modules/.stamp', files: ['package-lock.json'] }, () => {
    checkBuildTools();
    const args = ['install', '--no-save', '--include=dev', '--ignore-scripts', '--loglevel=error'];
    run('npm', args, { shell: process.platform === 'win32' });
  });
}

/** `hash` stands in for sha1sum, so its start-up counts, and Node loads one file faster than many. */
async function bundleHashCommand() {
  const { build: bundle } = await import('rolldown');
  const file = join(ROOT, 'dist/cli/commands/hash.js');
  await bundle({
    input: file,
    platform: 'node',
    // Packages stay where they are installed, and package-root.js finds files by its own place.
    external: [/^(?![./]|[a-z]:\\)/i, /package-root\.js$/],
    output: { file, codeSplitting: false },
  });
}

function typescript() {
  const sources = filesIn('tsconfig.json', 'solver', 'native', 'engine', 'cli', 'electron');
  const files = sources.filter((file) => /\.(c?ts|json)$/.test(file));
  return whenChanged({ stamp: 'dist/.stamp', files }, async () => {
    runPackage('typescript', []);
    await bundleHashCommand();
    chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);
  });
}

function renderer() {
  const files = filesIn('vite.config.ts', 'package-lock.json', 'renderer', 'solver');
  return whenChanged({ stamp: 'dist/renderer/.stamp', files }, () =>
    runPackage('vite', ['build', '--logLevel', 'warn']),
  );
}

/** @type {Record<string, () => Promise<void> | void>} */
export const STEPS = { packages, typescript, native: buildNative, renderer };

/** @param {string[]} [names] The steps to run; all of them if left out. */
export async function build(names = Object.keys(STEPS)) {
  checkNode();
  for (const [name, step] of Object.entries(STEPS)) if (names.includes(name)) await step();
}
