import {expect} from '@playwright/test';
import {folderOf} from '../plugin/test/folder';
import {entryOf, open, serve, test, warpdoc} from './site';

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
  await expect(page).toHaveURL(/cuda\/reduce-cu#sample-reduce_sum$/);

  await entryOf(page, 'reduce_sum').locator('dt:text-is("Calls") + dd').getByRole('link', {name: 'block_sum'}).click();
  await expect(page.getByRole('heading', {level: 1})).toHaveText('warp.cuh');
  await entryOf(page, 'block_sum')
    .locator('dt:text-is("Called by") + dd')
    .getByRole('link', {name: 'reduce_sum'})
    .click();
  await entryOf(page, 'reduce_sum')
    .locator('.wd-launch')
    .getByRole('link', {name: /^reduce\.cu:\d+$/})
    .click();

  const line = page.locator('.wd-selected');
  await expect(line).toContainText('reduce_sum<<<blocks, REDUCE_THREADS, 0, stream>>>');
  await expect(line).toBeInViewport();
  await line.getByRole('link', {name: 'reduce_sum'}).click();
  await expect(entryOf(page, 'reduce_sum')).toBeInViewport();
});
