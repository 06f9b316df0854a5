// A site with frozen versions of its docs, and two locales.
import path from 'node:path';
import {expect} from '@playwright/test';
import {writeFiles} from '../plugin/test/folder';
import {CLASSIC, DOCUSAURUS, pluginWith, siteWith} from './host-site';
import {entryOf, open, run, serve, test} from './site';

const guideTo = (name) =>
  `# Setup\n\nSee [](warpdoc:${name}).\n\n\`\`\`warpdoc-source\n${name}\n\`\`\`\n\n## Setup\n\nMind the ${name}ward gap.\n`;
const kernel = (name, value) => `__global__ void ${name}(float* x) { x[0] = ${value}; }`;
let origin;

test.describe.configure({mode: 'serial'});
test.beforeAll(async () => {
  process.env.DOCUSAURUS_NO_PERSISTENT_CACHE = 'true';
  const plugins = `plugins: [${pluginWith(`versions: {'0.9': 'old'}`)}]`;
  const site = siteWith(`${CLASSIC}, ${plugins}, i18n: {defaultLocale: 'en', locales: ['en', 'fr']}`, {
    'docs/index.md': guideTo('blend'),
    'src/gpu/a.cu': kernel('blend', 100),
    'old/a.cu': kernel('blend', 90),
  });
  const git = (...args) => run(site, 'git', '-c', 'user.name=A', '-c', 'user.email=a@example.org', ...args);
  const docusaurus = (...args) => run(site, process.execPath, DOCUSAURUS, ...args);
  for (const version of ['0.8', '0.9', '1.0']) docusaurus('docs:version', version);
  git('init');
  git('add', 'src');
  git('commit', '-m', 'First');
  git('tag', 'v1.0');
  writeFiles(site, {'docs/index.md': guideTo('mix'), 'src/gpu/a.cu': kernel('mix', 200)});
  docusaurus('build');
  delete process.env.DOCUSAURUS_NO_PERSISTENT_CACHE;
  origin = await serve(path.join(site, 'build'));
});

for (const [guide, name, value, reference] of [
  ['/', 'blend', 100, '/kernels/version-1.0'],
  ['/0.9/', 'blend', 90, '/kernels/version-0.9'],
  ['/next/', 'mix', 200, '/kernels'],
  ['/fr/', 'blend', 100, '/fr/kernels/version-1.0'],
  ['/fr/next/', 'mix', 200, '/fr/kernels'],
])
  test(`the guide at ${guide} shows its own version's code, and its entry leads back`, async ({page}) => {
    await open(page, origin + guide);
    await expect(page.locator('article pre')).toContainText(kernel(name, value));
    await page.locator('article').getByRole('link', {name, exact: true}).click();
    await expect(page).toHaveURL(`${origin}${reference}/a-cu/#${name}`);
    await expect(entryOf(page, name).getByRole('link', {name: 'Setup'})).toHaveAttribute('href', guide);
    await page.getByRole('link', {name: 'Source', exact: true}).click();
    await expect(page.locator('#L1')).toContainText(`${value}`);
  });

test('a version with no sources builds, and shows no code', async ({page}) => {
  await open(page, `${origin}/0.8/`);
  await expect(page.locator('article')).toContainText('The code of blend is not available for version 0.8.');
  await expect(page.locator('article pre')).toHaveCount(0);
});

test("each reference's search has its own guides, and leads to their headings", async ({page}) => {
  for (const [reference, word, guide] of [
    ['/kernels', 'mixward', '/next/'],
    ['/kernels/version-1.0', 'blendward', '/'],
  ]) {
    await open(page, `${origin}${reference}/search/?q=${word}`);
    await page.locator('.wd-hits a').first().click();
    await expect(page).toHaveURL(`${origin}${guide}#setup-1`);
    await expect(page.locator('h2#setup-1')).toBeVisible();
  }
});
