import { defineConfig } from 'vitest/config';

/** Apart from `npm test`, because it needs Go and Rust, each with its target for 64-bit ARM. */
export default defineConfig({
  test: { include: ['test/modules/*.check.ts'], testTimeout: 300_000, maxWorkers: 2 },
});
