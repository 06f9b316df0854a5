import path from 'node:path';
import {expect} from '@playwright/test';
import {folderOf} from '../plugin/test/folder';
import {entryOf, expectAccessible, open, serve, test, warpdoc} from './site';

const stages = Array.from({length: 25}, () => 'step<<<1, 32>>>();').join('\n');
const sources = folderOf({
  'api.py': `from . import _C
def attend(q, width, causal=False):
    if width > 128:
        raise ValueError("<b>width</b> is at most 128")
    _C.prepare()
    return _C.attend(q, 64 if width <= 64 else 128, causal)
`,
  'ext.cu': `#include <torch/extension.h>
__global__ void step() {}
__global__ void last_step() {}
template <int Width, bool Causal> __global__ void attend_kernel() {}
template <int Width> void launch(bool causal) {
  if (causal) attend_kernel<Width, true><<<1, Width>>>();
  else attend_kernel<Width, false><<<1, Width>>>();
}
void prepare() { ${stages} last_step<<<1, 32>>>(); }
void attend(torch::Tensor q, int width, bool causal) { if (width == 64) launch<64>(causal); else launch<128>(causal); }
PYBIND11_MODULE(_C, m) { m.def("attend", &attend); m.def("prepare", &prepare); }`,
});
let address;

test.beforeAll(async () => {
  const out = path.join(folderOf(), 'site');
  warpdoc('build', sources, '--out', out);
  address = `${await serve(out)}/kernels/api-py/`;
});

test('a folded callee opens on a click, and only then are the plans fetched', async ({page}) => {
  const fetched = [];
  page.on('request', (request) => request.url().includes('plans.json') && fetched.push(request));
  await open(page, address);
  const entry = entryOf(page, 'attend');
  await expect(entry.locator('.wd-run-leaves')).toHaveText('may run step, last_step');
  expect(fetched).toEqual([]);
  await entry.getByRole('button', {name: 'prepare'}).click();
  await entry.getByRole('link', {name: 'last_step'}).click();
  await expect(page).toHaveURL(/ext-cu\/#last_step/);
});

test('values leave one variant or a refusal, and the address keeps them', async ({page}) => {
  await open(page, address);
  const entry = entryOf(page, 'attend');
  await expect(entry).toContainText('one of 4 variants');
  await entry.getByText('Try values').click();
  await entry.getByLabel('width').fill('96');
  await entry.getByLabel('causal').fill('true');
  await expect(entry).toContainText('attend_kernel<128, true>');
  await open(page, page.url());
  await expect(entry).toContainText('attend_kernel<128, true>');
  await expectAccessible(page);
  await entry.getByLabel('width').fill('200');
  await expect(entry.locator('[data-refused]')).toContainText('<b>width</b> is at most 128');
  await expect(entry.locator('.wd-runs li')).toHaveCount(0);
  await entry.getByRole('button', {name: 'Clear'}).click();
  await expect(entry).toContainText('one of 4 variants');
});
