import { defineConfig } from 'vitest/config';

/** The tests that run on Windows. The others need a Unix shell, signals, a compiler or much time. */
export default defineConfig({
  test: {
    include: ['test/{cli,engine/checksums,engine/library,engine/repository,windows}/*.test.ts'],
    exclude: ['**/{attacked-ids,hash-against-sha1sum,hook,large,signals}.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
