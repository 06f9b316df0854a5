import {existsSync, mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {availableParallelism, totalmem} from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import type {Config} from '@docusaurus/types';
import type {OptionsInput} from '../model/options.js';
import type {Project} from '../pipeline/project.js';
import {say} from '../pipeline/report.js';
import {git} from '../sources/git.js';
import {makeTemporaryFolder} from '../sources/temporary.js';
import {handOver} from './hand-over.js';

export interface SiteSettings {
  url: string;
  baseUrl: string;
  /** The path of the list of versions on the site's host. */
  versions?: string;
}

const require = createRequire(import.meta.url);
const {browserslist} = require('../../package.json') as {browserslist: string[]};
const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** What Docusaurus looks for from a site's own folder. */
const LINKED_PACKAGES = ['@docusaurus/core', '@docusaurus/theme-classic', '@mdx-js/react', 'react', 'react-dom'];

/** Docusaurus's native bundler and minifiers, which it can do without. */
const FASTER = '@docusaurus/faster';

function findPackage(name: string): string | undefined {
  return require.resolve
    .paths(name)!
    .map((modules) => path.join(modules, name))
    .find(existsSync);
}

/** A folder called `src` says less than the repository around it. */
function titleOf(folder: string): string {
  const repository = /([^/:]+?)(?:\.git)?$/.exec(git(folder, 'remote', 'get-url', 'origin') ?? '')?.[1];
  return (
    repository ??
    folder
      .split(path.sep)
      .findLast((name) => !/^(src|source|include|csrc|lib|kernels|cuda|hip|gpu|cpp|)$/i.test(name)) ??
    'Kernels'
  );
}

/** On two cores, threads that render pages save under a tenth of a build. Docusaurus starts one for each core, and each holds the bundle. */
function hasRoomForThreads(): boolean {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return availableParallelism() >= 4 && memory / availableParallelism() >= 1.5e9;
}

/** A plain link, since those pages are no routes of this site. A relative address starts at this site's own. */
function toDocsLink(docsUrl: string, baseUrl: string): object {
  const address = /^https?:/.test(docsUrl)
    ? docsUrl
    : `pathname://${path.posix.resolve(baseUrl, docsUrl)}${/[^/]\/$/.test(docsUrl) ? '/' : ''}`.replace(/\/\/$/, '/');
  return {label: 'Docs', to: address, target: '_self', autoAddBaseUrl: false, position: 'left'};
}

/** Makes a Docusaurus site for the project in a temporary folder, and moves this process there. */
export function enterSite(project: Project, overrides: OptionsInput, {url, baseUrl, versions}: SiteSettings): string {
  const {folder: directory} = makeTemporaryFolder();
  const hasFaster = findPackage(FASTER) !== undefined;
  if (!hasFaster) say(`warpdoc: this would be several times faster with "npm install --save-dev ${FASTER}"`);
  for (const name of [...LINKED_PACKAGES, ...(hasFaster ? [FASTER] : [])]) {
    const link = path.join(directory, 'node_modules', name);
    mkdirSync(path.dirname(link), {recursive: true});
    symlinkSync(findPackage(name)!, link, 'junction');
  }
  const {folder, options} = project;
  const title = options.title ?? titleOf(folder);
  const config: Config = {
    title,
    url,
    baseUrl,
    trailingSlash: true,
    baseUrlIssueBanner: false,
    onBrokenLinks: 'throw',
    onBrokenAnchors: 'throw',
    staticDirectories: [],
    headTags: [{tagName: 'link', attributes: {rel: 'icon', href: `data:image/svg+xml,${encodeURIComponent(ICON)}`}}],
    future: {v4: true, faster: hasFaster && {gitEagerVcs: false, ssgWorkerThreads: hasRoomForThreads()}},
    customFields: {warpdocVersions: versions},
    presets: ['./preset.js'],
    themeConfig: {
      navbar: {title, items: options.docsUrl ? [toDocsLink(options.docsUrl, baseUrl)] : []},
      colorMode: {respectPrefersColorScheme: true},
    },
  };
  // Docusaurus ships a site's config to the browser. What a preset returns, with its paths of this machine, stays behind.
  const preset = {
    plugins: [
      ['@docusaurus/theme-classic', {customCss: beside('../theme/styles/standalone.css')}],
      [beside('../cli/reference-plugin.cjs'), {...overrides, path: folder}],
      beside('../cli/home-plugin.cjs'),
      [beside('../cli/title-plugin.cjs'), {untitled: titleOf(folder)}],
    ],
  };
  writeFileSync(path.join(directory, 'preset.js'), `module.exports = () => (${JSON.stringify(preset)});`);
  writeFileSync(path.join(directory, 'package.json'), JSON.stringify({private: true, browserslist}));
  writeFileSync(path.join(directory, 'docusaurus.config.js'), `module.exports = ${JSON.stringify(config)};`);
  // No later run sees this folder, and Rspack 1.7 can abort while it saves a cache between quick edits.
  // The option `rspackPersistentCache: false` would leave that cache on under `dev`.
  process.env.DOCUSAURUS_NO_PERSISTENT_CACHE = 'true';
  handOver(project);
  process.chdir(directory);
  return directory;
}

const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#0b6b5d"/><path d="M8 8v16M13.3 8v11M18.7 13v11M24 8v16" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>';
