import { defineConfig } from '@playwright/test';

const BROWSER_ONLY = 'browser-*.spec.ts';

/**
 * Every test of the app runs in Electron. Those with @serve in their title also run in a browser, to
 * cover its transport, picker, drops and downloads. Those with @packaged also run in the packaged
 * app, where between them they use each kind of file that it must hold.
 */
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
    { name: 'serve', grep: /@serve|browser-\w+\.spec/ },
    { name: 'packaged', grep: /@packaged|packaged\.spec/ },
  ],
});
