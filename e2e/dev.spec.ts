import {renameSync, rmSync} from 'node:fs';
import path from 'node:path';
import {expect} from '@playwright/test';
import {folderOf, writeFiles} from '../plugin/test/folder';
import {CLI, entryOf, open, startServer, test} from './site';

// The tests share one server, and each goes on with the folder as the one before it left it.
test.describe.configure({mode: 'serial'});
// Docusaurus writes its routes and their chunks' names as two files. A hot update between the two throws, and the next mends it.
test.use({expectedErrors: /Cannot convert undefined or null to object[^]*at (\S+\.)?flat [^]*ComponentCreator/});
const parent = folderOf({'kernels (v2)/a.cu': '// Before.\n__global__ void k() {}'});
const folder = path.join(parent, 'kernels (v2)');
const described = (words) => ({'a.cu': `// ${words}\n__global__ void k() {}`});
let server;

test.beforeAll(async () => {
  server = await startServer('.', CLI, 'dev', folder);
});
test.afterAll(() => server.stop());
test.beforeEach(({page}) => expect(() => open(page, `${server.origin}/kernels/a-cu`)).toPass({timeout: 120_000}));

test('an edit and a new file reach the page, the source view and the search', async ({page}) => {
  await expect(entryOf(page, 'k')).toContainText('Before.');
  writeFiles(folder, described('After.'));
  await expect(entryOf(page, 'k')).toContainText('After.');
  await page.getByRole('link', {name: 'Source', exact: true}).click();
  await expect(page.locator('#L1')).toContainText('After.');

  writeFiles(folder, {'b.cu': '__global__ void newcomer() {}'});
  await expect(page.getByRole('link', {name: 'b.cu'})).toBeVisible();
  await open(page, `${server.origin}/kernels/search?q=newcomer`);
  await expect(page.locator('.wd-hits li').first()).toContainText('b.cu');
});

test('a file that is renamed takes its reader along, and one that is deleted leads to its folder', async ({page}) => {
  writeFiles(folder, {'sub/old.cu': '__global__ void wanderer() {}', 'sub/other.cu': '__global__ void settler() {}'});
  await expect(page.getByRole('link', {name: 'sub', exact: true})).toBeVisible();
  await open(page, `${server.origin}/kernels/sub/old-cu#wanderer`);
  renameSync(path.join(folder, 'sub/old.cu'), path.join(folder, 'sub/new.cu'));
  await expect(page).toHaveURL(/sub\/new-cu\/#wanderer$/);
  await expect(entryOf(page, 'wanderer')).toBeVisible();
  rmSync(path.join(folder, 'sub/new.cu'));
  await expect(page).toHaveURL(/kernels\/sub\/(#.*)?$/);
});

test('a first formula is typeset, and a new title shows', async ({page}) => {
  writeFiles(folder, described('Gives $x^2$.'));
  await expect(entryOf(page, 'k').locator('.katex')).toHaveCSS('font-family', /KaTeX/);
  writeFiles(folder, {'warpdoc.json': '{"title": "Tides"}'});
  await expect(page.locator('.navbar__title')).toHaveText('Tides', {timeout: 30_000});
  writeFiles(folder, described('After.'));
  await expect(entryOf(page, 'k')).toContainText('After.');
});

test('a profile that appears later reaches the page', async ({page}) => {
  writeFiles(folder, {'warpdoc.json': '{"profiles": ["out/*.csv"]}', ...described('Timed.')});
  await expect(entryOf(page, 'k')).toContainText('Timed.');
  writeFiles(folder, {'out/a.csv': 'Name,Calls,TotalDurationNs\nk(),2,4000\n'});
  await expect(entryOf(page, 'k')).toContainText('4 µs in 2 calls');
  rmSync(path.join(folder, 'warpdoc.json'));
  await expect(entryOf(page, 'k')).not.toContainText('2 calls');
});

test('a change of .gitignore takes a file away, and what is ignored or installed is not watched', async ({page}) => {
  writeFiles(folder, {'.gitignore': 'b.cu\nbuild/'});
  await expect(page.getByRole('link', {name: 'b.cu'})).toBeHidden();
  await page.waitForTimeout(1000);
  const before = server.output();
  writeFiles(folder, {'node_modules/x/c.cu': '', 'build/d.cu': ''});
  await page.waitForTimeout(2000);
  expect(server.output()).toBe(before);
});

test('a broken warpdoc.json gives one line and a notice, which goes when it is mended', async ({page}) => {
  writeFiles(folder, {'warpdoc.json': '{\n"title": }'});
  await expect(page.locator('.wd-problem')).toContainText('as JSON: line 2');
  await expect(entryOf(page, 'k')).toBeVisible();
  expect(server.output()).not.toMatch(/^\s+at /m);
  writeFiles(folder, {'warpdoc.json': '{}'});
  await expect(page.locator('.wd-problem')).toBeHidden();
});

test('a folder that is made anew, or swapped for another, is still watched', async ({page}) => {
  rmSync(folder, {recursive: true});
  await expect(page.locator('.wd-problem')).toContainText('does not exist');
  writeFiles(folder, described('Anew.'));
  await expect(entryOf(page, 'k')).toContainText('Anew.');

  const other = folderOf(described('Swapped.'));
  renameSync(folder, path.join(parent, 'old'));
  renameSync(other, folder);
  await expect(entryOf(page, 'k')).toContainText('Swapped.');
  writeFiles(folder, described('Edited.'));
  await expect(entryOf(page, 'k')).toContainText('Edited.');
});

test('a new routeBasePath moves the pages and their data', async ({page}) => {
  writeFiles(folder, {'warpdoc.json': '{"routeBasePath": "/"}'});
  await expect(async () => {
    await open(page, `${server.origin}/a-cu?view=source`);
    await expect(page.locator('#L1')).toContainText('Edited.', {timeout: 2000});
  }).toPass({timeout: 30_000});
  await open(page, server.origin);
  await expect(page.getByRole('link', {name: 'k', exact: true})).toBeVisible();
});
