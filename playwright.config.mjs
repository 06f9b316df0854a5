import {defineConfig} from '@playwright/test';
import {findChromium} from './scripts/chromium.mjs';

export default defineConfig({
  testDir: 'e2e',
  // Most tests build a site first, and most of a build runs on one core.
  workers: 2,
  timeout: 600_000,
  expect: {timeout: 15_000},
  reporter: 'list',
  use: {actionTimeout: 15_000, launchOptions: {executablePath: findChromium()}},
});
