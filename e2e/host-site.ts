// A Docusaurus site of someone else's, with the plugin in it.
import {symlinkSync} from 'node:fs';
import path from 'node:path';
import {folderOf} from '../plugin/test/folder';

export const DOCUSAURUS = path.resolve('node_modules/@docusaurus/core/bin/docusaurus.mjs');
export const pluginWith = (options = '') =>
  `[${JSON.stringify(path.resolve('lib/docusaurus/entry.cjs'))}, {path: 'src/gpu', ${options}}]`;
const REMARK = `require(${JSON.stringify(path.resolve('lib/docusaurus/remark-entry.cjs'))})`;
export const CLASSIC = `presets: [['classic', {blog: false, docs: {routeBasePath: '/', beforeDefaultRemarkPlugins: [${REMARK}]}}]]`;
export const BLEND = '#define NAMED(x) x \\\n## _twice\n// Blends.\n__global__ void blend(float* x) { x[0] = 2; }';

export function siteWith(settings, files = {}) {
  const site = folderOf({
    'package.json': '{"private": true}',
    'docusaurus.config.js': `module.exports = {title: 'Host', url: 'http://localhost', baseUrl: '/', future: {v4: true}, plugins: [${pluginWith()}], ${settings}};`,
    'docs/index.md': '# Guide\n\nStart with [the kernel][k].\n\n[k]: warpdoc:blend\n',
    'src/gpu/a.cu': BLEND,
    ...files,
  });
  symlinkSync(path.resolve('node_modules'), path.join(site, 'node_modules'));
  return site;
}
