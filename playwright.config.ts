import { defineConfig } from '@playwright/test';

const BROWSER_ONLY = 'browser-*.spec.ts';
/**
 * These take minutes of sweeps and compiling, all inside the engine. What they send through the
 * transport, tune.spec.ts sends too: a sweep's progress, a chosen folder, and a job's error. The
 * sources that they compile and export, the packaged app needs for shorter specs as well.
 */
const LONG_SWEEPS =
  /by keyboard alone: measure|kernels are timed under the user|a wide plan opens|a run on a file takes/;
/**
 * The packaged app has Electron's transport, and differs only in the files that it holds. This spec
 * needs none that tune.spec.ts and profiler.spec.ts do not.
 */
const SAME_WHEN_PACKAGED = 'tune-state.spec.ts';

/** The same specs run against each way of starting the app; test/e2e/launch.ts has the three. */
export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  // The specs time kernels, and would disturb each other.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'electron', testIgnore: ['packaged.spec.ts', BROWSER_ONLY] },
    { name: 'serve', testIgnore: ['packaged.spec.ts', 'desktop.spec.ts'], grepInvert: LONG_SWEEPS },
    { name: 'packaged', testIgnore: [BROWSER_ONLY, SAME_WHEN_PACKAGED], grepInvert: LONG_SWEEPS },
  ],
});
