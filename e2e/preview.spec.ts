import {cpSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {expect} from '@playwright/test';
import {folderOf} from '../plugin/test/folder';
import {git, repositoryOf} from '../plugin/test/repository';
import {runStep} from '../plugin/test/workflow';
import {entryOf, expectAccessible, open, serve, test} from './site';

const source = (factor, more = '') => `
__device__ float weigh(float x) { return ${factor} * x; }
// Scales a vector.
__global__ void scale(float* x) { x[threadIdx.x] = weigh(x[threadIdx.x]); }
${more}`;

test("a reviewer follows the comment's links, the search and the source view without leaving the preview", async ({
  page,
}) => {
  const repository = repositoryOf(
    {'src/a.cu': source(2)},
    {'src/a.cu': source(3, '__global__ void transpose_tile(float* x) {}')},
  );
  const host = folderOf({'lib/warpdoc-versions.json': '[]'});
  const origin = await serve(host);
  const publish = (branch, PULL_REQUEST, SINCE) => {
    git(repository, 'checkout', '--quiet', branch);
    const given = {
      GITHUB_REPOSITORY: 'org/lib',
      DOCS_URL: `${origin}/lib`,
      RUNNER_TEMP: folderOf(),
      SOURCES: 'src',
      PULL_REQUEST,
      SINCE,
    };
    const {RUNNER_TEMP, BASE_URL} = runStep('build', repository, runStep('address', repository, given));
    cpSync(path.join(RUNNER_TEMP, 'docs/site'), path.join(host, BASE_URL), {recursive: true});
    return path.join(RUNNER_TEMP, 'docs/comment.md');
  };
  publish('main', '', '');
  const comment = readFileSync(
    publish('topic', 'https://example.org/org/lib/pull/7', git(repository, 'rev-parse', 'main')),
    'utf8',
  );
  expect(() => runStep('check', repository, {SOURCES: 'src', SINCE: 'main'})).not.toThrow();

  await open(page, `${origin}/lib/kernels`);
  await expect(page.locator('.wd-kernels tbody tr')).toHaveCount(1);
  await expect(page.locator('.wd-preview, meta[name=robots]')).toHaveCount(0);

  const preview = `${origin}/lib/pr-preview/pr-7/`;
  const strays = [];
  page.on('request', (request) => request.url().startsWith(preview) || strays.push(request.url()));
  const links = [...comment.matchAll(/\[`?(\w+)`?\]\((.*?)\)/g)];
  expect(comment).toContain(`Documentation preview: [show](${preview})`);
  expect(links.map(([, text]) => text)).toEqual(['show', 'transpose_tile', 'weigh', 'scale']);
  for (const [, text, url] of links) {
    await open(page, url);
    await expect(
      text === 'show' ? page.locator('.wd-ways', {hasText: 'What changed'}) : entryOf(page, text),
    ).toBeInViewport();
  }
  await expect(entryOf(page, 'weigh').locator('header')).toContainText('changed');
  await expect(page.locator('meta[name=robots]')).toHaveAttribute('content', 'noindex');
  await expect(page.locator('.wd-preview')).toContainText('preview of pull request #7');
  await page.getByRole('link', {name: 'See what changed'}).click();
  await expect(page.getByRole('article')).toContainText('1 kernel added');
  await page.locator('html[data-has-hydrated=true]').waitFor();
  await expectAccessible(page);

  await page.keyboard.press('/');
  await page.getByRole('combobox').fill('transpose');
  await page.keyboard.press('Enter');
  await expect(entryOf(page, 'transpose_tile').locator('header')).toContainText('added');
  await page.getByRole('link', {name: 'Source', exact: true}).click();
  await expect(page.locator('#L2')).toContainText('3 * x');
  expect([page.url(), strays]).toEqual([`${preview}kernels/a-cu/?view=source`, []]);
});
