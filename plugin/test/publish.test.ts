// The publishing step, against a local repository.
import {chmodSync, cpSync, readdirSync, rmSync} from 'node:fs';
import path from 'node:path';
import {beforeAll, expect, test} from 'vitest';
import {folderOf, writeFiles} from './folder';
import {warpdoc} from './read';
import {commit, git} from './repository';
import {runStep} from './workflow';

const SPHINX = {'index.html': 'Sphinx', 'objects.inv': 'names', '_static/a.css': '', '.nojekyll': '', CNAME: 'a.org'};
const BENCHMARKS = {
  'dev/bench/index.html': 'Charts',
  'assets/plot.0123abcd.js': '',
  'pr-preview/pr-9/index.html': 'Theirs',
};
const NEW = {'index.html': 'New', 'kernels/fresh-cu/index.html': 'Fresh'};

/** A real site, as a deploy that wrote no list left it. */
let older;
beforeAll(() => {
  older = folderOf();
  const sources = folderOf({'stale.cu': '/** Half of \\f$ x \\f$. */\n__global__ void k() {}'});
  expect(warpdoc('build', sources, '--out', older, '--base-url', '/lib/').status).toBe(0);
});

function originWith(files, ...olderSites) {
  const origin = folderOf();
  for (const place of olderSites) cpSync(older, path.join(origin, place), {recursive: true});
  git(origin, 'init', '--quiet', '--initial-branch', 'gh-pages');
  git(origin, 'config', 'receive.denyCurrentBranch', 'updateInstead');
  if (files) commit(origin, files);
  return origin;
}

/** Each file's git id, by its path. */
const filesOn = (origin) =>
  Object.fromEntries(
    git(origin, 'ls-tree', '-r', '--format=%(path) %(objectname)', 'gh-pages')
      .split('\n')
      .map((row) => row.split(' ')),
  );
const pick = (files, names) => Object.fromEntries(Object.keys(names).map((name) => [name, files[name]]));

function publish(origin, site, variables = {}) {
  const clone = folderOf();
  cpSync('lib/workflows/warpdoc', path.join(clone, '.github/warpdoc'), {recursive: true});
  git(clone, 'init', '--quiet');
  git(clone, 'remote', 'add', 'origin', `file://${origin}`);
  runStep('deploy', clone, {SITE: site ? folderOf(site) : '', LIMIT_MB: '1000', ...variables}, 'publish');
  return filesOn(origin);
}

test("beside another site, an older one of warpdoc's goes, and the other site's bytes and the previews stay", () => {
  const theirs = {...SPHINX, ...BENCHMARKS, 'kernels/notes.html': 'Theirs too'};
  const origin = originWith(theirs, '', 'pr-preview/pr-3');
  // A preview's bundle differs from the site's, since it has another address.
  for (const name of readdirSync(older, {recursive: true}).filter((file) => file.endsWith('.html')))
    writeFiles(origin, {[`pr-preview/pr-3/${name}`]: '<script src=/lib/pr-preview/pr-3/assets/js/main.0000aaaa.js>'});
  const before = filesOn(commit(origin, {'pr-preview/pr-3/assets/js/main.0000aaaa.js': 'docusaurus-plugin-warpdoc'}));
  const preview = Object.fromEntries(Object.entries(before).filter(([file]) => file.startsWith('pr-preview/pr-3/')));
  expect(publish(origin, NEW, {SITE_FOLDER: 'warpdoc'})).toEqual({
    ...pick(before, theirs),
    ...preview,
    'warpdoc/.warpdoc-deploy': expect.any(String),
    'warpdoc/index.html': expect.any(String),
    'warpdoc/kernels/fresh-cu/index.html': expect.any(String),
  });
});

test('at the root, stale pages go with each deploy, and a closed preview goes too', () => {
  const origin = originWith(BENCHMARKS, '');
  const theirs = pick(filesOn(origin), BENCHMARKS);
  const namesAfter = (...args) => {
    const files = publish(origin, ...args);
    expect(files).toMatchObject(theirs);
    return Object.keys(files).filter((file) => !theirs[file] && !path.basename(file).startsWith('.'));
  };
  expect(namesAfter(NEW)).toEqual(Object.keys(NEW));
  expect(namesAfter({'a.html': ''}, {PREVIEW: 'pr-preview/pr-7'})).toEqual([
    ...Object.keys(NEW),
    'pr-preview/pr-7/a.html',
  ]);
  expect(namesAfter({'index.html': 'Newer'})).toEqual(['index.html', 'pr-preview/pr-7/a.html']);
  expect(namesAfter(undefined, {PREVIEW: 'pr-preview/pr-7'})).toEqual(['index.html']);
  expect(namesAfter(undefined, {PREVIEW: 'pr-preview/pr-9'})).toEqual(['index.html']);
});

test("the project's own Docusaurus site is replaced only by a new build of it, though it uses the plugin", () => {
  const origin = originWith(undefined, '');
  rmSync(path.join(origin, '.warpdoc-build'));
  const before = filesOn(commit(origin));
  const ofCommand = {...NEW, '.warpdoc-build': ''};
  expect(publish(origin, ofCommand, {SITE_FOLDER: 'warpdoc'})).toMatchObject(before);
  expect(() => publish(origin, ofCommand)).toThrow(/warpdoc did not put there/);
  expect(publish(origin, NEW)).not.toHaveProperty(['kernels/stale-cu/index.html']);
});

test('a preview with no list is removed whole', () => {
  const origin = originWith(SPHINX, 'pr-preview/pr-3');
  const left = publish(origin, undefined, {SITE_FOLDER: 'warpdoc', PREVIEW: 'pr-preview/pr-3'});
  expect(Object.keys(left).sort()).toEqual(Object.keys(SPHINX).sort());
});

test.each([
  ['a page', {'index.html': 'Sphinx'}],
  ['a file in the place of a folder', {kernels: ''}],
  ['a folder in the place of a file', {'index.html/a': ''}],
])("a deploy that would replace %s of someone else's changes nothing", (_, theirs) => {
  const origin = originWith(theirs);
  const before = filesOn(origin);
  expect(() => publish(origin, NEW)).toThrow(/warpdoc did not put there.*SITE_FOLDER/);
  expect(filesOn(origin)).toEqual(before);
});

test("a file that someone else has replaced since is no longer warpdoc's", () => {
  const origin = originWith();
  publish(origin, NEW);
  const theirs = {'kernels/fresh-cu/index.html': 'Theirs now'};
  const before = filesOn(commit(origin, theirs));
  expect(publish(origin, {'index.html': ''})).toMatchObject(pick(before, theirs));
});

test("a pull request's own list gives it nothing outside its folder", () => {
  const origin = originWith(SPHINX);
  const before = filesOn(origin);
  const list = JSON.stringify({'../../index.html': before['index.html']});
  publish(origin, {'.warpdoc-deploy': list, 'a.html': ''}, {PREVIEW: 'pr-preview/pr-7'});
  expect(publish(origin, undefined, {PREVIEW: 'pr-preview/pr-7'})).toEqual(before);
});

test('Jekyll is turned off only where no other site needs it', () => {
  const site = {...NEW, 'kernels/a-cu.md': '{{'};
  expect(publish(originWith({'index.html': ''}), site, {SITE_FOLDER: 'w'})).toHaveProperty(['.nojekyll']);
  const withLayout = originWith({'index.html': '---\nlayout: default\n---'});
  expect(publish(withLayout, site, {SITE_FOLDER: 'w'})).not.toHaveProperty(['.nojekyll']);
  const files = publish(originWith({'index.md': ''}), site, {SITE_FOLDER: 'w'});
  expect(Object.keys(files).filter((file) => /\.(md|nojekyll)$/.test(file))).toEqual(['index.md']);
});

test('a push that is refused once is made anew', () => {
  const origin = originWith(SPHINX);
  const hook = path.join(origin, '.git/hooks/pre-receive');
  writeFiles(origin, {'.git/hooks/pre-receive': `#!/bin/sh\nrm "${hook}"; exit 1`});
  chmodSync(hook, 0o755);
  expect(publish(origin, NEW, {SITE_FOLDER: 'w'})).toHaveProperty(['w/index.html']);
});

test('a site that would not fit into Pages is refused, with the previews to remove', () => {
  const megabytes = (count) => 'x'.repeat(count * 1e6);
  const origin = originWith({'index.html': megabytes(1), 'pr-preview/pr-3/a': megabytes(3)});
  const preview = (count, LIMIT_MB) => publish(origin, {a: megabytes(count)}, {PREVIEW: 'pr-preview/pr-7', LIMIT_MB});
  preview(4, '8');
  expect(() => preview(2, '5')).toThrow(/makes 6 MB.*3 MB pr-preview\/pr-3/);
  expect(preview(2, '6')).toHaveProperty(['pr-preview/pr-7/a']);
});

const BUILT = {...NEW, '.warpdoc-build': ''};
const versionsOn = (origin, root = '') => JSON.parse(git(origin, 'show', `gh-pages:${root}warpdoc-versions.json`));

test('a tag leaves the latest site as it is, even one that has no list of its files', () => {
  const origin = originWith(BENCHMARKS, '');
  const before = filesOn(origin);
  expect(publish(origin, BUILT, {TAG: 'kernels'})).toMatchObject(before);
  expect(versionsOn(origin)).toEqual([
    {name: 'latest', path: './'},
    {name: 'kernels', path: 'versions/kernels/'},
  ]);
  const version = Object.entries(filesOn(origin)).filter(([file]) => file.startsWith('versions/'));
  expect(publish(origin, BUILT)).toMatchObject(Object.fromEntries(version));
});

test('the list has the versions that are on the branch, and a moved tag replaces its site', () => {
  const origin = originWith(SPHINX);
  const names = () => versionsOn(origin, 'w/').map(({name}) => name);
  for (const TAG of ['v1.10', 'v1.9']) publish(origin, {...BUILT, 'stale.html': ''}, {SITE_FOLDER: 'w', TAG});
  expect(names()).toEqual(['v1.10', 'v1.9']);
  expect(publish(origin, BUILT, {SITE_FOLDER: 'w', TAG: 'v1.9'})).not.toHaveProperty(['w/versions/v1.9/stale.html']);
  rmSync(path.join(origin, 'w/versions/v1.10'), {recursive: true});
  publish(commit(origin), BUILT, {SITE_FOLDER: 'w'});
  expect(names()).toEqual(['latest', 'v1.9']);
});
