import {defineConfig} from '@playwright/test';
import {findChromium} from './scripts/chromium.mjs';

export default defineConfig({
  testDir: 'e2e',
  // Most tests build a site first, and a build takes all the cores there are.
  workers: 1,
  timeout: 300_000,
  expect: {timeout: 15_000},
  reporter: 'list',
  use: {actionTimeout: 15_000, launchOptions: {executablePath: findChromium()}},
});
