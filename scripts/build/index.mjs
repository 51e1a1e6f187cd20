// The build, in steps that each do nothing when they are up to date.
import { bundleEntries } from './bundle.mjs';
import { buildLesson } from './lesson.mjs';
import { buildNative } from './native.mjs';
import { checkNode } from './prerequisites.mjs';
import { run, runPackage } from './run.mjs';
import { filesIn, whenChanged } from './stamps.mjs';

function packages() {
  return whenChanged({ stamp: 'node_modules/.stamp', files: ['package-lock.json'] }, () => {
    const args = ['install', '--no-save', '--include=dev', '--ignore-scripts', '--loglevel=error'];
    run('npm', args, { shell: process.platform === 'win32' });
  });
}

function typescript() {
  const sources = filesIn('tsconfig.json', 'solver', 'native', 'engine', 'cli', 'electron');
  const files = [
    ...sources.filter((file) => /\.(c?ts|json|wasm)$/.test(file)),
    'package-lock.json',
    'scripts/build/bundle.mjs',
    'scripts/build/library.mjs',
  ];
  return whenChanged({ stamp: 'dist/.stamp', files }, async () => {
    runPackage('typescript', []);
    await bundleEntries();
  });
}

function renderer() {
  const files = filesIn('vite.config.ts', 'package-lock.json', 'renderer', 'solver', 'engine');
  return whenChanged({ stamp: 'dist/renderer/.stamp', files }, () =>
    runPackage('vite', ['build', '--logLevel', 'warn']),
  );
}

function lesson() {
  const sources = filesIn('lesson', 'renderer', 'engine', 'native', 'solver', 'assets/collisions');
  const files = [...sources, 'package-lock.json', 'scripts/build/lesson.mjs'];
  return whenChanged({ stamp: 'dist/lesson/.stamp', files }, buildLesson);
}

/** @type {Record<string, () => Promise<void> | void>} */
export const STEPS = { packages, typescript, native: buildNative, renderer, lesson };

/** @param {string[]} [names] The steps to run; all of them if left out. */
export async function build(names = Object.keys(STEPS)) {
  checkNode();
  for (const [name, step] of Object.entries(STEPS)) if (names.includes(name)) await step();
}
