import {expect} from '@playwright/test';
import {folderOf} from '../plugin/test/folder';
import {entryOf, open, serve, test, warpdoc} from './site';

const FILES = {
  'softmax.cu': `__device__ float warp_max(float v) { return __shfl_xor_sync(~0u, v, 1); }
${[1, 2, 3, 4].map((i) => `__global__ void softmax${i}(float* p) { p[0] = warp_max(p[1]); }`).join('\n')}`,
};

let origin;
test.beforeAll(async () => {
  const out = folderOf();
  warpdoc('build', folderOf(FILES), '--out', out);
  origin = await serve(out);
});

test.use({hasTouch: true});

const WAYS = {
  key: async (page, _, place) => {
    for (let i = 0; i < place; i++) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
  },
  mouse: (_, hit) => hit.click(),
  tap: (_, hit) => hit.tap(),
};
for (const [way, choose] of Object.entries(WAYS))
  test(`the second and the third hit can be chosen by ${way}`, async ({page}) => {
    for (const place of [1, 2]) {
      await open(page, `${origin}/`);
      await page.keyboard.press('/');
      await page.getByRole('combobox').fill('softmax kind:kernel');
      const hit = page.getByRole('option').nth(place);
      const name = await hit.locator('.wd-name').innerText();
      await choose(page, hit, place);
      await expect(page.locator('[data-wd-target]')).toHaveText(name);
      await expect(entryOf(page, name)).toBeInViewport();
    }
  });

test.describe('a failed download is no answer', () => {
  test.use({expectedErrors: /Failed to load resource/});

  const FAILURES = {
    blocked: (route) => route.abort(),
    'refused in JSON': (route) => route.fulfill({status: 403, json: {message: 'Forbidden'}}),
    'answered with a page': (route) => route.fulfill({contentType: 'text/html', body: '<!doctype html>Sign in'}),
  };
  for (const [how, fail] of Object.entries(FAILURES))
    test(`when it is ${how}, and can be tried again`, async ({page}) => {
      for (const [path, answer] of [
        ['?q=reaches:warp_max', '4 of 4 kernels'],
        ['search/?q=reaches:warp_max', '4 results'],
        ['softmax-cu/?view=source', '__shfl_xor_sync'],
      ]) {
        await page.route('**/warpdoc-data/**', fail);
        await open(page, `${origin}/kernels/${path}`);
        await expect(page.getByRole('article').getByRole('alert')).toContainText('could not be loaded');
        await expect(page.getByRole('article')).not.toContainText(/0 of 4|No results/);
        await page.unroute('**/warpdoc-data/**');
        await page.getByRole('button', {name: 'Try again'}).click();
        await expect(page.getByRole('article')).toContainText(answer);
      }
    });
});
