import { defineConfig } from 'vitest/config';

/** Apart from `npm test`, because each install needs the registry and compiles the core afresh. */
export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    testTimeout: 120_000,
    hookTimeout: 900_000,
  },
});
