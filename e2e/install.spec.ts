import {cpSync, existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {expect} from '@playwright/test';
import {folderOf, writeFiles} from '../plugin/test/folder';
import {commit, git} from '../plugin/test/repository';
import {attempt, entryOf, open, run, serve, test} from './site';

const {devDependencies} = JSON.parse(readFileSync('package.json', 'utf8'));
const CONFIG = `
import remarkWarpdoc from 'docusaurus-plugin-warpdoc/remark';
export default {
  title: 'Stock', url: 'http://localhost', baseUrl: '/site/', trailingSlash: true,
  onBrokenLinks: 'throw', onBrokenAnchors: 'throw', future: {v4: true},
  presets: [['classic', {blog: false, docs: {routeBasePath: '/', beforeDefaultRemarkPlugins: [remarkWarpdoc]}}]],
  plugins: [
    ['docusaurus-plugin-warpdoc', {path: 'next'}],
    ['docusaurus-plugin-warpdoc', {id: 'v1', path: 'v1', routeBasePath: 'v1', title: 'Version 1'}],
  ],
};`;
const FILES = {
  'package.json': '{"private": true}',
  'docusaurus.config.mjs': CONFIG,
  'docs/index.md': '# Guide\n\nStart with [](warpdoc:blend), for watercolours.\n\n```warpdoc-source\nblend\n```\n',
  'next/a.cu': '// Blends.\n__global__ void blend(float* x) { x[0] = 2; }',
  'v1/a.cu': '__global__ void mix_colours(float* x) {}',
};
const npm = (cwd, ...args) => run(cwd, 'npm', ...args, '--no-audit', '--no-fund', '--prefer-offline');

// Each test goes on in the folder that the one before it installed.
test.describe.configure({mode: 'serial'});
const site = folderOf(FILES);
let tarball;

async function buildWithCommand(page) {
  const out = folderOf();
  run(site, 'npx', '--no', 'warpdoc', 'build', 'next', '--out', out);
  await open(page, `${await serve(out)}/kernels/a-cu`);
  await expect(entryOf(page, 'blend')).toContainText('Blends.');
}

async function buildWithPlugin(folder = site) {
  const host = folderOf();
  const {status, stdout, stderr} = attempt(
    folder,
    'npx',
    '--no',
    'docusaurus',
    'build',
    '--out-dir',
    path.join(host, 'site'),
  );
  expect({status, output: stdout + stderr}).toEqual({status: 0, output: expect.not.stringContaining('[WARNING]')});
  return `${await serve(host)}/site/`;
}

test('from npm pack, the command builds a site with nothing else installed', async ({page}) => {
  const [source, packed] = [folderOf(), folderOf()];
  const {scripts, ...manifest} = JSON.parse(readFileSync('package.json', 'utf8'));
  // The package is built already, and other tests are using it.
  writeFiles(source, {'package.json': JSON.stringify({...manifest, scripts: {...scripts, prepare: undefined}})});
  cpSync('lib', path.join(source, 'lib'), {recursive: true});
  npm(source, 'pack', '--pack-destination', packed);
  tarball = path.join(packed, readdirSync(packed)[0]);
  npm(site, 'install', tarball);
  await buildWithCommand(page);
});

test('it installs into a site with React 18 and without @docusaurus/faster', async ({page}) => {
  const docusaurus = Object.fromEntries(
    ['@docusaurus/core', '@docusaurus/preset-classic'].map((name) => [name, devDependencies[name]]),
  );
  const older = folderOf({
    ...FILES,
    'package.json': JSON.stringify({private: true, dependencies: {...docusaurus, react: '^18', 'react-dom': '^18'}}),
    'docusaurus.config.mjs': CONFIG.replace('future: {v4: true},', ''),
  });
  npm(older, 'install', tarball);
  expect(existsSync(path.join(older, 'node_modules/@docusaurus/faster'))).toBe(false);
  await open(page, await buildWithPlugin(older));
  await page.getByRole('link', {name: 'blend'}).click();
  await page.getByRole('button', {name: 'Search Kernels'}).click();
  await page.keyboard.type('blend');
  await expect(page.locator('.wd-hits li').first()).toContainText('Blends.');
});

test('the plugin serves two versions in a stock site, with a guide and a swizzled component', async ({page}) => {
  npm(
    site,
    'install',
    ...['@docusaurus/preset-classic', '@docusaurus/faster'].map((name) => `${name}@${devDependencies[name]}`),
  );
  run(
    site,
    'npx',
    '--no',
    'docusaurus',
    'swizzle',
    'docusaurus-plugin-warpdoc',
    'Warpdoc/Badge',
    '--eject',
    '--typescript',
  );
  const badge = 'src/theme/Warpdoc/Badge.tsx';
  writeFiles(site, {
    [badge]: readFileSync(path.join(site, badge), 'utf8').replace('data-kind={kind}', 'data-kind={kind} data-swizzled'),
  });
  const address = await buildWithPlugin();

  await open(page, address);
  await expect(page.locator('pre')).toContainText('x[0] = 2');
  await page.getByRole('link', {name: 'blend'}).click();
  await expect(page).toHaveURL(`${address}kernels/a-cu/#blend`);
  await expect(entryOf(page, 'blend').locator('.wd-params code')).toHaveCSS('border-top-width', '0px');
  await expect(entryOf(page, 'blend').locator('[data-swizzled]').first()).toHaveText('kernel');
  await expect(entryOf(page, 'blend').getByRole('link', {name: 'Guide', exact: true})).toBeVisible();

  await open(page, `${address}kernels/search/?q=watercolours`);
  await expect(page.locator('.wd-hits li')).toContainText('Guide');
  await open(page, `${address}v1/search/?q=kind:kernel`);
  await expect(page.locator('.wd-hits .wd-name')).toHaveText(['mix_colours']);
});

test('renaming a kernel fails a warm build of the guide that names it', () => {
  expect(existsSync(path.join(site, 'node_modules/.cache'))).toBe(true);
  writeFiles(site, {'next/a.cu': FILES['next/a.cu'].replace('blend(', 'blend2(')});
  const {status, stderr} = attempt(site, 'npx', '--no', 'docusaurus', 'build');
  writeFiles(site, {'next/a.cu': FILES['next/a.cu']});
  expect(status).not.toBe(0);
  expect(stderr).toContain('docs/index.md:3: No symbol is called "blend". The nearest are: a.cu#blend2.');
});

test('from a git URL, the command and the plugin build a site', async ({page}) => {
  const repository = folderOf();
  for (const needed of ['package.json', 'package-lock.json', '.gitignore', '.github', 'scripts', 'plugin'])
    cpSync(needed, path.join(repository, needed), {recursive: true});
  git(repository, 'init', '--quiet');
  npm(site, 'install', `git+file://${commit(repository)}`);
  expect(readFileSync(path.join(site, 'package.json'), 'utf8')).toContain('git+file');
  await buildWithCommand(page);
  await open(page, `${await buildWithPlugin()}v1/`);
  await expect(page.getByRole('link', {name: 'mix_colours'})).toBeVisible();
});
