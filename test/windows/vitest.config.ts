import { defineConfig } from 'vitest/config';

/** The tests of what differs on Windows: files, paths, streams, threads and loading the core. */
export default defineConfig({
  test: {
    include: ['test/{cli,engine/checksums,engine/library,engine/repository,windows}/*.test.ts'],
    exclude: [
      // These need a Unix shell, signals, a compiler or much time.
      '**/{attacked-ids,hash-against-sha1sum,hook,large,memory,signals}.test.ts',
      // These test only parsing and arithmetic, which are the same on every system.
      '**/{drop-in,inspect,links,plan,reftable,staging-index,summary,walks}.test.ts',
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
