import {expect} from '@playwright/test';
import {folderOf} from '../plugin/test/folder';
import {entryOf, expectAccessible, open, serve, test, warpdoc} from './site';

let origin;
test.beforeAll(async () => {
  const out = folderOf();
  warpdoc('build', 'src/kernels', '--out', out);
  origin = await serve(out);
});

test('a reader goes from the index to a kernel, a device function, back through its callers, and to the launch', async ({
  page,
}) => {
  await open(page, `${origin}/kernels`);
  await page.getByRole('searchbox').fill('reduce_sum in:cuda');
  await expect(page.locator('.wd-kernels tbody tr')).toHaveCount(1);
  await page.getByRole('link', {name: 'reduce_sum'}).click();
  await expect(page).toHaveURL(/cuda\/reduce-cu\/#sample-reduce_sum$/);

  await entryOf(page, 'reduce_sum').locator('dt:text-is("Calls") + dd').getByRole('link', {name: 'block_sum'}).click();
  await expect(page.getByRole('heading', {level: 1})).toHaveText('warp.cuh');
  await entryOf(page, 'block_sum')
    .locator('dt:text-is("Called by") + dd')
    .getByRole('link', {name: 'reduce_sum'})
    .click();
  await entryOf(page, 'reduce_sum')
    .locator('.wd-launch')
    .getByRole('link', {name: /^line \d+$/})
    .click();

  const line = page.locator('.wd-selected');
  await expect(line).toContainText('reduce_sum<<<blocks, REDUCE_THREADS, 0, stream>>>');
  await expect(line).toBeInViewport();
  await line.getByRole('link', {name: 'reduce_sum'}).click();
  await expect(entryOf(page, 'reduce_sum')).toBeInViewport();
});

test('the index sorts, filters by click, and keeps its state in the address', async ({page}) => {
  await open(page, `${origin}/kernels`);
  await page.getByRole('button', {name: 'CUDA', exact: true}).click();
  await page.getByRole('button', {name: 'atomic'}).click();
  await page.getByRole('button', {name: 'Kernel', exact: true}).click();
  await page.reload();
  await expect(page.locator('.wd-kernels .wd-name')).toHaveText(['histogram', 'reduce_sum']);
});

test('a body unfolds with its links, and a graph leads to its nodes', async ({page}) => {
  await open(page, `${origin}/kernels/cuda/reduce-cu`);
  const entry = entryOf(page, 'reduce_sum');
  await entry.getByText(/^Body/).click();
  await expect(entry.locator('.wd-listing').getByRole('link', {name: 'block_sum'})).toBeVisible();
  await entry.getByText('Call graph').first().click();
  await entry.locator('svg a', {hasText: 'warp_sum'}).click();
  await expect(entryOf(page, 'warp_sum')).toBeInViewport();
});

const KINDS_OF_PAGE = [
  '',
  '/..',
  '/files',
  '/cuda/reduce-cu',
  '/triton/reduction-py',
  '/cuda/reduce-cu?view=source#L25',
  '/portability',
  '/coverage',
  '/search?q=sum',
];
for (const [colorScheme, width] of [
  ['light', 1400],
  ['dark', 390],
]) {
  test(`every kind of page is accessible and fits the screen: ${colorScheme}, ${width} pixels wide`, async ({page}) => {
    await page.emulateMedia({colorScheme});
    await page.setViewportSize({width, height: 900});
    for (const path of KINDS_OF_PAGE) {
      await open(page, `${origin}/kernels${path}`);
      if (path.includes('?')) await page.locator('.wd-selected, .wd-hits li').first().waitFor();
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(width);
    }
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox').fill('sum');
    await page.getByRole('option').first().waitFor();
    await expectAccessible(page);
  });
}

test.describe('without JavaScript', () => {
  test.use({javaScriptEnabled: false});

  test('the root leads to the index, and the index to an entry', async ({page}) => {
    await page.goto(origin);
    await page.getByRole('link', {name: 'All kernels'}).click();
    await page.getByRole('link', {name: 'histogram'}).first().click();
    await expect(entryOf(page, 'histogram')).toContainText('Counts how often each byte occurs');
  });
});
