// `init` keeps out of the way of what a repository publishes already.
import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {parse} from 'yaml';
import {folderOf} from './folder';
import {warpdoc} from './read';
import {commit, git} from './repository';

function init(files, pages) {
  const folder = folderOf({'a.cu': '__global__ void k() {}', ...files});
  git(folder, 'init', '--quiet');
  if (pages) {
    const branch = folderOf(pages);
    git(branch, 'init', '--quiet', '--initial-branch', 'gh-pages');
    git(folder, 'remote', 'add', '--fetch', 'origin', commit(branch));
  }
  const {status, stderr} = warpdoc('init', folder, '--package', 'warpdoc');
  expect(status, stderr).toBe(0);
  const folders = ['build', 'publish'].map(
    (name) => parse(readFileSync(`${folder}/.github/workflows/docs-${name}.yml`, 'utf8')).env.SITE_FOLDER,
  );
  expect(folders[0]).toBe(folders[1]);
  return [folders[0], stderr.match(/(?<=warning: ).*/)?.[0]];
}

const WITH_PLUGIN = {
  'index.html': '<script src=/lib/assets/js/main.1a2b.js>',
  'assets/js/main.1a2b.js': 'docusaurus-plugin-warpdoc',
};
const workflow = (step) => ({'.github/workflows/site.yml': `jobs:\n  docs:\n    steps:\n      - ${step}\n`});

test.each([
  ['holds only benchmarks', {'dev/bench/index.html': ''}, ''],
  ['holds a Sphinx site', {'index.html': 'Sphinx'}, 'warpdoc'],
  ['holds a Jekyll site', {'README.md': ''}, 'warpdoc'],
  ["holds warpdoc's own site", {...WITH_PLUGIN, '.warpdoc-build': ''}, ''],
  ['holds a Docusaurus site that uses the plugin', WITH_PLUGIN, 'warpdoc'],
])('where gh-pages %s, the site takes the root only if that is free', (_, pages, folder) => {
  expect(init({}, pages)).toEqual([folder, undefined]);
});

test.each([
  [workflow('run: mkdocs gh-deploy --force'), 'warpdoc', /"mkdocs gh-deploy --force" in .github.* would erase/],
  [{'docs/Makefile': 'deploy:\n\tghp-import -n -p html'}, 'warpdoc', /in docs\/Makefile would erase/],
  [{'deploy.sh': 'git push \\\n  --force origin HEAD:gh-pages'}, 'warpdoc', /would erase/],
  [workflow('uses: peaceiris/actions-gh-pages@v4'), 'warpdoc', /keep_files: true/],
  [workflow('{uses: peaceiris/actions-gh-pages@v4, with: {keep_files: true}}'), 'warpdoc', undefined],
  [workflow('{uses: peaceiris/actions-gh-pages@v4, with: {destination_dir: main}}'), '', undefined],
  [workflow('uses: JamesIves/github-pages-deploy-action@v4'), 'warpdoc', /clean-exclude: warpdoc\//],
  [workflow('run: pip install mkdocs-material && mkdocs gh-deploy --force'), 'warpdoc', /would erase/],
  [{'deploy.sh': 'git checkout gh-pages\ngit rm -rf .\ngit push'}, 'warpdoc', /"git rm -rf ." .* would erase/],
  [{'deploy.sh': 'git push -fq origin HEAD:gh-pages'}, 'warpdoc', /would erase/],
  [{'.github/actions/a/action.yml': 'runs: {steps: [{uses: peaceiris/actions-gh-pages@v4}]}'}, 'warpdoc', /keep_files/],
  [{'docs/index.html': ''}, '', /from the default branch.*would take that site down/],
  [{'.gitignore': 'warpdoc'}, '', /git ignores .github\/warpdoc/],
  [workflow('run: pip install ghp-import mkdocs'), '', undefined],
])('a rival deploy is judged by what it does: %j', (files, folder, warning) => {
  expect(init(files)).toEqual([folder, warning && expect.stringMatching(warning)]);
});
