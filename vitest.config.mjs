import {defineConfig} from 'vitest/config';

export default defineConfig({
  // The tests run the built package, since its grammars and workers exist only there.
  test: {
    include: ['plugin/test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    maxWorkers: '100%',
    server: {deps: {external: [/\/lib\//]}},
  },
});
