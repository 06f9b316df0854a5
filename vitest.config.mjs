import {pathToFileURL} from 'node:url';
import {defineConfig} from 'vitest/config';

const SOURCES = pathToFileURL('plugin/src/').href;
const BUILT = pathToFileURL('lib/').href;

/** The grammars, templates and workers exist only in the built package, so a source looks for them from its place there. */
const builtAssets = {
  name: 'built-assets',
  transform(code, file) {
    const {href} = pathToFileURL(file);
    return href.startsWith(SOURCES) && code.includes('import.meta.url')
      ? {code: code.replaceAll('import.meta.url', JSON.stringify(href.replace(SOURCES, BUILT))), map: null}
      : undefined;
  },
};

export default defineConfig({
  plugins: [builtAssets],
  test: {
    include: ['plugin/test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
    maxWorkers: '100%',
    server: {deps: {external: [/\/lib\//]}},
  },
});
