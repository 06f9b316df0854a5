// The plugin in a site of someone else's.
import {readFileSync} from 'node:fs';
import path from 'node:path';
import {expect} from '@playwright/test';
import {writeFiles} from '../plugin/test/folder';
import {BLEND, CLASSIC, DOCUSAURUS, siteWith} from './host-site';
import {attempt, entryOf, open, run, serve, startServer, test} from './site';

// The sites share this repository's node_modules, where the bundler would keep its cache.
test.beforeAll(() => void (process.env.DOCUSAURUS_NO_PERSISTENT_CACHE = 'true'));
test.afterAll(() => void delete process.env.DOCUSAURUS_NO_PERSISTENT_CACHE);

test('no command of Docusaurus changes a source or a sidecar', () => {
  const files = {'src/gpu/a.cu': BLEND, 'src/gpu/a.cu.md': '## Overview\n', 'src/gpu/b.py': '## Kernels\n'};
  const site = siteWith(CLASSIC, {...files, 'docs/more.md': '## Heading\n'});
  for (const command of ['write-heading-ids', 'write-translations', 'clear'])
    run(site, process.execPath, DOCUSAURUS, command);
  expect(readFileSync(path.join(site, 'docs/more.md'), 'utf8')).toContain('{#heading}');
  for (const [name, text] of Object.entries(files)) expect(readFileSync(path.join(site, name), 'utf8')).toBe(text);
});

let customized;
/** One build serves all the tests of a site with styles and components of its own. */
function serveCustomized() {
  if (customized) return customized;
  const wrapper = (name) =>
    `import Original from '@theme-original/Warpdoc/${name}';\nexport default (props) => <div data-wraps="${name}"><Original {...props} /></div>;`;
  const ejected = (name) =>
    readFileSync(`e2e/ejected/0.2/${name}.tsx.txt`, 'utf8').replace('className=', `data-ejected="${name}" className=`);
  const wrapped = ['Entry', 'FileReference', 'IndexPage', 'SearchButton'];
  const site = siteWith(CLASSIC, {
    'src/pages/own.js': "import './own.css';\nexport default () => null;",
    'src/pages/own.css': '@layer own { .own { color: red; } }',
    ...Object.fromEntries([
      ...wrapped.map((name) => [`src/theme/Warpdoc/${name}.js`, wrapper(name)]),
      ...['Badge', 'Frame'].map((name) => [`src/theme/Warpdoc/${name}.tsx`, ejected(name)]),
    ]),
  });
  run(site, process.execPath, DOCUSAURUS, 'build');
  return (customized = serve(path.join(site, 'build')));
}

test('a reference-style link leads to its symbol, and the site keeps its own PostCSS settings', async ({page}) => {
  await open(page, await serveCustomized());
  // With no browserslist, old browsers count, and layers are imitated.
  const rules = await page.evaluate(() =>
    [...document.styleSheets].flatMap(({cssRules}) => [...cssRules].map(({cssText}) => cssText)),
  );
  expect(rules.filter((rule) => rule.includes('.own'))).toEqual(['.own { color: red; }']);
  await page.getByRole('link', {name: 'the kernel'}).click();
  await expect(entryOf(page, 'blend').getByRole('link', {name: 'Guide', exact: true})).toBeVisible();
  await expect(entryOf(page, 'blend').locator('.wd-params code')).toHaveCSS('border-top-width', '0px');
});

test('the search button is there when the classic theme is listed under themes', async ({page}) => {
  const site = siteWith("themes: ['@docusaurus/theme-classic'], onBrokenLinks: 'ignore'");
  run(site, process.execPath, DOCUSAURUS, 'build');
  await open(page, `${await serve(path.join(site, 'build'))}/kernels`);
  await expect(page.getByRole('button', {name: 'Search Kernels'})).toBeVisible();
});

test('a site still builds that wraps each safe component, and has ejected those of release 0.2', async ({page}) => {
  await open(page, `${await serveCustomized()}/kernels`);
  await expect(page.locator('[data-wraps=SearchButton] button')).toBeVisible();
  await page.locator('[data-wraps=IndexPage] [data-ejected=Frame]').getByRole('link', {name: 'blend'}).click();
  await expect(page.locator('[data-wraps=FileReference] [data-wraps=Entry] [data-ejected=Badge]').first()).toHaveText(
    'kernel',
  );
  await expect(page.locator('[data-ejected=Frame] .wd-toc').getByRole('link', {name: 'blend'})).toBeVisible();
});

for (const [fault, settings, files, message] of [
  [
    'a wrong name in a reference-style link',
    CLASSIC,
    {'docs/index.md': '[a][k]\n\n[k]: warpdoc:blent'},
    'docs/index.md:3: No symbol is called "blent"',
  ],
  [
    'links that the remark plugin does not see',
    CLASSIC,
    {'src/pages/about.md': '[a](warpdoc:blend)\n\n```warpdoc-card\nblend\n```'},
    'warpdoc:blend in about/index.html, warpdoc-card in about/index.html',
  ],
  ['the hash router', `${CLASSIC}, future: {experimental_router: 'hash'}`, {}, 'does not work with the hash router'],
]) {
  test(`a build fails on ${fault}`, () => {
    const {status, stderr} = attempt(siteWith(settings, files), process.execPath, DOCUSAURUS, 'build');
    expect({status, stderr}).toEqual({status: 1, stderr: expect.stringContaining(message)});
  });
}

test.describe(() => {
  test.use({expectedErrors: /No symbol is called|Errors while compiling/});

  test("under start, a guide's error goes when the sources or the guide are mended", async ({page}) => {
    const site = siteWith(CLASSIC);
    const server = await startServer(site, DOCUSAURUS, 'start', '--no-open');
    const overlay = page.locator('#webpack-dev-server-client-overlay, #rspack-dev-server-client-overlay');
    const guide = readFileSync(path.join(site, 'docs/index.md'), 'utf8');
    try {
      await expect(() => open(page, server.origin)).toPass({timeout: 120_000});
      for (const [file, text] of [
        ['src/gpu/a.cu', BLEND],
        ['docs/index.md', guide],
      ]) {
        writeFiles(site, {[file]: text.replace('blend', 'mix')});
        await expect(overlay.contentFrame().locator('body')).toContainText('No symbol is called');
        writeFiles(site, {[file]: text});
        await expect(overlay).toBeHidden();
        // An overlay also goes for a moment while the page is compiled.
        await page.waitForTimeout(3000);
        await expect(overlay).toBeHidden();
        await expect(page.getByRole('link', {name: 'the kernel'})).toBeVisible();
      }
    } finally {
      server.stop();
    }
  });
});
