// The build, in steps that each do nothing when they are up to date.
import { rmSync } from 'node:fs';
import { bundleCommandLine } from './command-line.mjs';
import { digestOf, filesIn, whenChanged } from './files.mjs';
import { buildLesson } from './lesson.mjs';
import { bundleLibrary } from './library.mjs';
import { buildNative } from './native.mjs';
import { fail, run, runPackage } from './run.mjs';

const BUNDLED = ['package-lock.json', 'scripts/build', 'solver', 'native', 'engine'];
const FOR_NODE = [...BUNDLED, 'tsconfig.json', 'cli', 'electron', 'bench', 'scripts/simulate'];
const FOR_PAGES = [...BUNDLED, 'vite.config.ts', 'renderer'];

/** @type {(folder: string, sources: string[], make: () => unknown) => () => Promise<void>} */
const step = (folder, sources, make) => () => {
  // Only the native step reads C and its kin.
  const files = filesIn(...sources).filter((file) => !/\.(c|cc|h|go|rs|s)$/.test(file));
  return whenChanged(`${folder}/.stamp`, digestOf(files), make);
};

const STEPS = {
  packages: step('node_modules', ['package-lock.json'], () => {
    const args = ['install', '--no-save', '--include=dev', '--ignore-scripts', '--loglevel=error'];
    run('npm', args, { shell: process.platform === 'win32' });
  }),
  typescript: step('dist', FOR_NODE, async () => {
    // tsc keeps the output of deleted sources, which would then be packed.
    for (const path of FOR_NODE) rmSync(`dist/${path}`, { recursive: true, force: true });
    runPackage('typescript', []);
    await bundleCommandLine();
    await bundleLibrary();
  }),
  native: buildNative,
  renderer: step('dist/renderer', FOR_PAGES, () =>
    runPackage('vite', ['build', '--logLevel=warn']),
  ),
  lesson: step('dist/lesson', [...FOR_PAGES, 'lesson', 'assets/collisions'], buildLesson),
};

/** Runs the named steps in their own order, or all of them. @param {string[]} names */
export async function build(...names) {
  if (process.versions.node.localeCompare('20.19', 'en', { numeric: true }) < 0) {
    fail(`this is Node ${process.versions.node}; install Node 20.19 or later`);
  }
  const known = Object.keys(STEPS);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) fail(`no build step is called ${unknown}; they are ${known.join(', ')}`);
  for (const [name, runStep] of Object.entries(STEPS)) {
    if (names.length === 0 || names.includes(name)) await runStep();
  }
}
