// The workflows' steps publish two tags, main and a pull request to a local repository, beside another site.
import {cpSync, rmSync} from 'node:fs';
import path from 'node:path';
import {expect} from '@playwright/test';
import {folderOf, writeFiles} from '../plugin/test/folder';
import {commit, git} from '../plugin/test/repository';
import {runStep} from '../plugin/test/workflow';
import {entryOf, expectAccessible, open, serve, test} from './site';

const kernel = (name, value = 1) => `// Writes ${value}.\n__global__ void ${name}(float* x) { x[0] = ${value}; }\n`;
const THEIRS = {'index.html': 'Sphinx', 'versions.json': '[]', 'versions/index.html': 'Theirs', CNAME: 'example.org'};
/** Git allows all of these signs in a tag. */
const SECOND = 'v2.0/<b>$(id)&"x"';

test.describe.configure({mode: 'serial'});
const host = folderOf();
const pages = writeFiles(path.join(host, 'lib'), THEIRS);
const filesOn = (...folders) => git(pages, 'ls-tree', '-r', 'gh-pages', ...folders).split('\n');
let root, theirs, first;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  const DOCS_URL = `${await serve(host)}/lib`;
  root = `${DOCS_URL}/warpdoc/`;
  git(pages, 'init', '--quiet', '--initial-branch', 'gh-pages');
  git(commit(pages), 'config', 'receive.denyCurrentBranch', 'updateInstead');
  theirs = filesOn();

  const repository = folderOf();
  git(repository, 'init', '--quiet', '--initial-branch', 'main');
  git(repository, 'remote', 'add', 'origin', 'https://example.org/org/a-library-of-kernels-with-a-long-name');
  const publish = (event, outputs) => {
    const given = {GITHUB_REPOSITORY: 'org/lib', DOCS_URL, RUNNER_TEMP: folderOf(), SOURCES: 'src', ...event};
    const built = ['address', event.PULL_REQUEST ? 'base' : 'version', 'build'].reduce(
      (variables, step) => runStep(step, repository, variables),
      {...given, SITE_FOLDER: 'warpdoc', TAG: outputs.TAG ?? ''},
    );
    const runner = folderOf();
    cpSync('lib/workflows/warpdoc', path.join(runner, '.github/warpdoc'), {recursive: true});
    git(runner, 'init', '--quiet');
    git(runner, 'remote', 'add', 'origin', `file://${pages}`);
    const SITE = path.join(built.RUNNER_TEMP, 'docs/site');
    runStep('deploy', runner, {SITE, SITE_FOLDER: 'warpdoc', LIMIT_MB: '1000', ...outputs}, 'publish');
  };

  // The first tag is older than the workflows, so a maintainer publishes it by hand.
  commit(repository, {'src/a.cu': kernel('scale') + kernel('blur'), 'src/math/sum.cu': kernel('sum')});
  git(repository, 'tag', 'v1.0');
  cpSync('lib/workflows/warpdoc', path.join(repository, '.github/warpdoc'), {recursive: true});
  commit(repository, {'src/a.cu': kernel('scale', 2), 'src/b.cu': kernel('blur'), 'src/math/max.cu': kernel('top')});
  publish({GITHUB_EVENT_NAME: 'workflow_dispatch'}, {TAG: 'v1.0'});
  first = filesOn('warpdoc/versions/v1.0');
  git(repository, 'tag', '--annotate', '--message', 'A release', SECOND);
  publish({GITHUB_EVENT_NAME: 'push'}, {TAG: SECOND});
  commit(repository, {'src/a.cu': kernel('scale', 3)});
  publish({GITHUB_EVENT_NAME: 'push'}, {});
  commit(repository, {'src/a.cu': kernel('scale', 4)});
  publish({PULL_REQUEST: 'https://example.org/org/lib/pull/7'}, {PREVIEW: 'pr-preview/pr-7'});
});

const menuOf = (page) => page.locator('.wd-versions summary');

async function switchTo(page, name) {
  await menuOf(page).click();
  await page.locator('.wd-versions').getByRole('link', {name, exact: true}).click();
  await expect(menuOf(page)).toHaveText(name);
}

test('the other site and the first version keep their bytes, and the preview is there', async ({page}) => {
  expect(filesOn().filter((row) => !row.includes('\twarpdoc/') && !row.endsWith('\t.nojekyll'))).toEqual(theirs);
  expect(filesOn('warpdoc/versions/v1.0')).toEqual(first);
  await open(page, `${root}pr-preview/pr-7/kernels/a-cu/`);
  await expect(entryOf(page, 'scale')).toContainText('Writes 4.');
  await expect(menuOf(page)).toHaveCount(0);
});

test('the oldest version leads to the later ones, and the reader stays on the entry', async ({page}) => {
  await open(page, `${root}versions/v1.0/kernels/a-cu/#scale`);
  await expect(entryOf(page, 'scale')).toContainText('Writes 1.');
  await expect(page.locator('.wd-versions a')).toHaveText(['latest', SECOND, 'v1.0']);
  await switchTo(page, SECOND);
  await expect(entryOf(page, 'scale')).toContainText('Writes 2.');
  await switchTo(page, 'latest');
  await expect(page).toHaveURL(`${root}kernels/a-cu/#scale`);
  await expect(entryOf(page, 'scale')).toContainText('Writes 3.');
});

for (const [what, from, to] of [
  ['an entry that moved to its other file', 'kernels/b-cu/#blur', 'kernels/a-cu/#blur'],
  ['a file that is not there to its folder', 'kernels/math/max-cu/?view=source#top', 'kernels/math/'],
  ['the source view to the source view', 'kernels/a-cu/?view=source#L2', 'kernels/a-cu/?view=source#L2'],
  ['the changes to the index, where the first version has none', 'kernels/changes/', 'kernels/'],
  ['the front page to the front page', '', ''],
])
  test(`the switcher follows ${what}`, async ({page}) => {
    await open(page, root + from);
    await switchTo(page, 'v1.0');
    await expect(page).toHaveURL(`${root}versions/v1.0/${to}`);
  });

test('each version says what changed since the one before it', async ({page}) => {
  await open(page, `${root}kernels/changes/`);
  await expect(page.getByRole('article')).toContainText(`Since ${SECOND}:`);
  await switchTo(page, SECOND);
  await expect(page.getByRole('article')).toContainText(/Since v1\.0:.*1 kernel added/);
});

test('the switcher works by keyboard, and fits a phone in both colour modes', async ({page}, {outputDir}) => {
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 1280],
    ['light', 320],
    ['dark', 375],
  ] as const) {
    await page.emulateMedia({colorScheme});
    await page.setViewportSize({width, height: 500});
    await open(page, `${root}kernels/a-cu/`);
    await switchTo(page, SECOND);
    await menuOf(page).press('Enter');
    const list = page.locator('.wd-versions ul');
    await expect(list).toBeInViewport({ratio: 1});
    const [title, menu] = [
      await page.locator('.navbar__inner .navbar__brand').boundingBox(),
      await menuOf(page).boundingBox(),
    ];
    expect(title.x + title.width).toBeLessThanOrEqual(menu.x);
    await expectAccessible(page);
    await page.screenshot({path: path.join(outputDir, `${colorScheme}-${width}.png`)});
    await page.keyboard.press('Escape');
    await expect(list).toBeHidden();
  }
});

test.describe('where a file is missing on the host', () => {
  test.use({expectedErrors: /404/});

  test('a site with no list of pages is still reached, and one with no list of versions still works', async ({
    page,
  }) => {
    rmSync(path.join(pages, 'warpdoc/warpdoc-pages.json'));
    await open(page, `${root}versions/v1.0/kernels/a-cu/#scale`);
    await switchTo(page, 'latest');
    await expect(page).toHaveURL(`${root}kernels/a-cu/#scale`);

    rmSync(path.join(pages, 'warpdoc/warpdoc-versions.json'));
    await Promise.all([page.waitForResponse(/warpdoc-versions/), page.reload()]);
    await expect(entryOf(page, 'scale')).toBeVisible();
    await expect(menuOf(page)).toHaveCount(0);
  });
});
