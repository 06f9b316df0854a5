import {expect} from '@playwright/test';
import {folderOf} from '../plugin/test/folder';
import {entryOf, expectAccessible, open, serve, test, warpdoc} from './site';

const many = (count, write) => Array.from({length: count}, (_, i) => write(i)).join('\n');
const FILES = {
  'README.md':
    '# Tides\n[Down](#the-end) [![Badge](https://a.org/b.svg)](https://a.org)\n\n<b><ul><li>Bold list</ul></b>\n\n## The end\nDone.',
  'long.cu': `__device__ void shared_helper() {}
struct Gemm { void load(); void store(); /** Runs it. */ void run(); };
${many(60, (i) => `__global__ void step${i}() {\n${many(20, () => '  shared_helper();')}\n}`)}
// the very last words ${'and more '.repeat(40)}`,
  'wide.cu': many(520, (i) => `/** Row ${i}. */ __global__ void row${i}() {}`),
  ...Object.fromEntries(Array.from({length: 40}, (_, i) => [`a${i}.cu`, `__global__ void other${i}() {}`])),
};

let origin;
let url;
test.beforeAll(async () => {
  const out = folderOf();
  warpdoc('build', folderOf(FILES), '--out', out);
  origin = await serve(out);
  url = `${origin}/kernels/long-cu/`;
});

const topOf = (page) => page.evaluate(() => scrollY);

test('Back returns to where the reader had scrolled, with the body still open', async ({page}) => {
  await open(page, `${url}#step3`);
  const entry = entryOf(page, 'step20');
  await entry.getByText(/^Body/).click();
  const line = entry.locator('.wd-line-number').nth(3);
  await line.scrollIntoViewIfNeeded();
  const top = await topOf(page);
  await line.click();
  await expect(page.locator('.wd-selected')).toBeInViewport();
  await page.goBack();
  await expect(line).toBeInViewport();
  await expect.poll(() => topOf(page)).toBe(top);
});

test('a reload and then Back keep each place, though the host redirects addresses with no slash', async ({page}) => {
  await open(page, `${origin}/kernels/a1-cu`);
  await page.locator('.wd-sidebar').getByRole('link', {name: 'long.cu'}).click();
  const callers = entryOf(page, 'shared_helper').locator('dt:text-is("Called by") + dd');
  await callers.getByRole('button', {name: 'and 20 more'}).click();
  const last = callers.getByRole('link').nth(59);
  await last.scrollIntoViewIfNeeded();
  const first = await topOf(page);
  await last.click();
  await entryOf(page, 'step33').scrollIntoViewIfNeeded();
  const second = await topOf(page);
  await page.reload();
  await expect.poll(() => topOf(page)).toBe(second);
  await page.goBack();
  await expect(last).toBeInViewport();
  await expect.poll(() => topOf(page)).toBe(first);
});

test("an inventory's address, which names index.html, leads to its entry", async ({page}) => {
  // The test's server redirects such an address, and most hosts do not.
  await page.route(`${url}index.html`, async (route) => route.fulfill({response: await route.fetch({url})}));
  await open(page, `${url}index.html#step40`);
  await expect(page.locator('[data-wd-target]')).toBeInViewport();
});

test('a page that was reached by a link with no slash keeps its place too', async ({page}) => {
  await open(page, `${origin}/kernels/a1-cu/`);
  await page.evaluate(() => {
    history.pushState(null, '', '/kernels/long-cu');
    dispatchEvent(new PopStateEvent('popstate', {state: null}));
  });
  await entryOf(page, 'step33').scrollIntoViewIfNeeded();
  const top = await topOf(page);
  await page.reload();
  await page.locator('html[data-has-hydrated=true]').waitFor();
  await expect(page).toHaveURL(url);
  await expect.poll(() => topOf(page)).toBe(top);
});

test('Back keeps the rows that the index was asked to show', async ({page}) => {
  await open(page, `${origin}/kernels/`);
  await page.getByRole('button', {name: /^Show more/}).click();
  const link = page.getByRole('link', {name: 'row519', exact: true});
  await link.click();
  await expect(entryOf(page, 'row519')).toBeInViewport();
  await page.goBack();
  await expect(link).toBeInViewport();
});

test('on a phone, the filter of a page lists its matches, or says that there is none', async ({page}) => {
  await page.setViewportSize({width: 390, height: 800});
  await open(page, url);
  const contents = page.locator('.wd-toc-mobile');
  await contents.getByRole('searchbox').fill('nothing');
  await expect(contents.getByRole('status')).toContainText('No entry');
  await contents.getByRole('searchbox').fill('step41');
  await contents.getByRole('link').click();
  await expect(page.locator('#step41')).toBeInViewport();
});

test('on a phone, an entry that was chosen from the contents is still in view after a reload', async ({page}) => {
  await page.setViewportSize({width: 390, height: 800});
  await open(page, url);
  await page.getByRole('button', {name: 'On this page'}).click();
  await page.locator('.wd-toc-mobile').getByRole('link', {name: 'step30', exact: true}).click();
  await expect(page.locator('#step30')).toBeInViewport();
  await page.reload();
  await page.locator('html[data-has-hydrated=true]').waitFor();
  await page.waitForTimeout(1000);
  await expect(page.locator('#step30')).toBeInViewport();
});

test('a link to an anchor leads there a second time too', async ({page}) => {
  await open(page, url);
  for (let round = 0; round < 2; round++) {
    await page.mouse.wheel(0, -100_000);
    await expect.poll(() => topOf(page)).toBe(0);
    await page.locator('.wd-toc').getByRole('link', {name: 'step12', exact: true}).click();
    await page.waitForTimeout(700);
    await expect(page.locator('#step12')).toBeInViewport();
  }
});

test('the highlight follows the entry that was last asked for', async ({page}) => {
  await open(page, `${url}#step3`);
  await page.keyboard.press('/');
  await page.getByRole('combobox').fill('step41');
  await page.keyboard.press('Enter');
  await expect(page.locator('[data-wd-target]')).toHaveText('step41');
});

test('a link to an overload that has changed leads to the entry of its name', async ({page}) => {
  await open(page, `${url}#step40-float-ptr`);
  await expect(page.locator('#step40')).toBeInViewport();
  await expect(page).toHaveURL(`${url}#step40`);
});

test('a reload leaves the source where it was', async ({page}) => {
  await open(page, `${url}?view=source#L30`);
  await page.locator('#L900').scrollIntoViewIfNeeded();
  const top = await topOf(page);
  await page.reload();
  await expect(page.locator('#L900')).toBeInViewport();
  await expect.poll(() => topOf(page)).toBe(top);
});

test('Find has all of the source, which scrolls sideways as one and keeps its line numbers', async ({page}) => {
  await open(page, `${url}?view=source`);
  await expect.poll(() => page.evaluate(() => window.find('very last words'))).toBe(true);
  await page.locator('.wd-source').evaluate((source) => (source.scrollLeft = 600));
  await page.locator('.wd-toc').getByRole('link', {name: 'step5', exact: true}).click();
  await expect(page.locator('.wd-selected .wd-line-number')).toBeInViewport();
});

test('a long page has a filter that reaches methods, its lists open, and the sidebar shows it', async ({page}) => {
  await open(page, url);
  await expect(page.locator('.wd-sidebar [aria-current=page]')).toBeInViewport();
  // The HTML has only the sidebar's first screen.
  expect(await (await page.request.get(url)).text()).not.toContain('a9.cu');
  await expect(page.locator('.wd-sidebar').getByRole('link', {name: /^a\d+\.cu$/})).toHaveCount(40);
  const callers = entryOf(page, 'shared_helper').locator('dt:text-is("Called by") + dd');
  await callers.getByRole('button', {name: 'and 20 more'}).click();
  await expect(callers.getByRole('link')).toHaveCount(60);
  await page.locator('.wd-toc').getByRole('searchbox').fill('Gemm::run');
  await page.locator('.wd-toc').getByRole('link').click();
  await expect(page.locator('#gemm-run')).toBeInViewport();
  await expect(page.locator('.wd-members')).toContainText('Runs it.');
});

test("a README's own links work, and a page can be copied as Markdown", async ({page, context}) => {
  await open(page, `${origin}/kernels/files`);
  await page.getByRole('link', {name: 'Down'}).click();
  await expect(page.getByText('Done.')).toBeInViewport();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page, url);
  await page.getByRole('button', {name: 'Copy as Markdown'}).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('### step59');
});

test('results have a total and keep their length on Back, and coverage leads to the index', async ({page}) => {
  await open(page, `${origin}/kernels/search?q=reaches:shared_helper`);
  await expect(page.getByRole('status')).toContainText('60 results');
  await page.getByRole('button', {name: 'Show more'}).click();
  await expect(page.locator('.wd-hits a').nth(20)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/long-cu/);
  await page.goBack();
  await expect(page.locator('.wd-hits li')).toHaveCount(40);

  await open(page, `${origin}/kernels/coverage`);
  await page.getByRole('link', {name: '100 kernels'}).click();
  await expect(page.locator('.wd-kernels tbody tr')).toHaveCount(100);
  await page.getByRole('searchbox').fill('reaches:shared_helper');
  await expect(page.locator('.wd-kernels tbody tr')).toHaveCount(60);
});

test('the index of classes leads to an entry', async ({page}) => {
  await open(page, `${origin}/kernels/class--index`);
  await expectAccessible(page);
  await page.getByRole('link', {name: 'Gemm'}).click();
  await expect(page.locator('.wd-members')).toBeInViewport();
});

test('a space and Enter in the search box lead nowhere', async ({page}) => {
  await open(page, `${origin}/`);
  await page.keyboard.press('/');
  await page.getByRole('combobox').pressSequentially(' \nstep4');
  await expect(page.getByRole('option').first()).toBeVisible();
  await expect(page).toHaveURL(`${origin}/`);
});
