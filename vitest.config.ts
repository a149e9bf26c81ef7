import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{common,server,workers,web,models,scripts}/**/*.test.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          globalSetup: 'test/support/global-setup.ts',
        },
      },
    ],
    coverage: { include: ['{common,server,workers}/**/*.ts'], reporter: ['text-summary', 'html'] },
    // The default leaves a core free, which on two cores is half the machine.
    maxWorkers: Math.min(availableParallelism(), 6),
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
