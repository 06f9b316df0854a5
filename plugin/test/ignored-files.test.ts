// What git ignores, and what is hidden or excluded, is never published, by whatever way it is reached.
import {symlinkSync} from 'node:fs';
import path from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {folderOf, writeFiles} from './folder';
import {projectAt} from './read';
import {commit, git} from './repository';

const PUBLIC = '__global__ void released() {}';
const PRIVATE = '__global__ void PRIVATE_kernel() {}';

afterEach(() => vi.unstubAllEnvs());

function repositoryWith(files, links = {}) {
  const folder = folderOf({'a.cu': PUBLIC, ...files});
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(folder, name));
  git(folder, 'init', '--quiet');
  return folder;
}

/** All that pages are made from. */
async function expectNothingPrivate(folder, options) {
  const {reference} = await projectAt(folder, options);
  expect(JSON.stringify(reference)).toContain('released');
  expect(JSON.stringify(reference).match(/PRIVATE\w*/g)).toBeNull();
  return reference;
}

test.each([
  ['.git/info/exclude', (folder) => writeFiles(folder, {'.git/info/exclude': 'drafts/\n'})],
  ['core.excludesFile', (folder) => git(folder, 'config', 'core.excludesFile', `${folderOf({x: 'drafts/'})}/x`)],
  ["the user's own ignore file", () => vi.stubEnv('XDG_CONFIG_HOME', folderOf({'git/ignore': '*.wip.cu'}))],
])('what %s names is left out, also from a folder inside', async (_, ignore) => {
  const folder = repositoryWith({'src/b.cu': PUBLIC, 'src/new/drafts/b.wip.cu': PRIVATE});
  ignore(folder);
  await expectNothingPrivate(folder);
  await expectNothingPrivate(path.join(folder, 'src'));
});

test('a repository inside, a linked work tree and a link to the folder each go by their own rules', async () => {
  const inner = {'lib/b.cu': PUBLIC, 'lib/notes.cu': PRIVATE};
  const folder = commit(repositoryWith({'src/a.cu': PUBLIC}));
  git(path.join(writeFiles(folder, inner), 'lib'), 'init', '--quiet');
  writeFiles(folder, {'lib/.git/info/exclude': 'notes.cu', '.git/info/exclude': 'wip.cu', 'src/wip.cu': PRIVATE});
  expect((await expectNothingPrivate(folder)).files.map((file) => file.path)).toContain('lib/b.cu');

  const other = path.join(folderOf(), 'tree');
  git(folder, 'worktree', 'add', '--quiet', other);
  await expectNothingPrivate(writeFiles(other, {'wip.cu': PRIVATE}));

  symlinkSync(path.join(folder, 'src'), `${other}-link`);
  await expectNothingPrivate(`${other}-link`);
});

test('a folder that a pattern names keeps what is ignored in it private, whether it is tracked or asked for by name', async () => {
  const folder = repositoryWith({
    '.gitignore': 'lib/\ngenerated/\n*.local.cu',
    ...{'lib/a.cu': PUBLIC, 'lib/b.cu': PRIVATE, 'generated/a.cu': PUBLIC, 'generated/b.local.cu': PRIVATE},
  });
  git(folder, 'add', '--force', 'lib/a.cu');
  await expectNothingPrivate(path.join(folder, 'lib'));
  await expectNothingPrivate(path.join(folder, 'generated'));
});

test('where git fails in a linked work tree, the ignore files of its repository still hold', async () => {
  const main = folderOf({'info/exclude': 'b.cu', 'worktrees/a/commondir': '../..\n'});
  await expectNothingPrivate(folderOf({'.git': `gitdir: ${main}/worktrees/a\n`, 'a.cu': PUBLIC, 'b.cu': PRIVATE}));
});

test('where git fails, its ignore files still hold', async () => {
  const folder = folderOf({'.git/info/exclude': 'b.cu', 'a.cu': PUBLIC, 'b.cu': PRIVATE});
  expect((await expectNothingPrivate(folder)).diagnostics).toMatchObject([{rule: 'gitignore'}]);
});

test.each([
  ['hidden', '.secrets'],
  ['ignored', 'private'],
  ['excluded', 'old'],
])('no sidecar, README, @include, image or bibliography leads through a link to what is %s', async (_, place) => {
  const folder = repositoryWith(
    {
      '.gitignore': 'private/',
      'b.cu': '/** Runs. @cite key ![plot](plot.png)\n * @include settings.txt\n */\n__global__ void b() {}',
      [`${place}/text`]: 'PRIVATE_text',
      [`${place}/works`]: '@book{key, title={PRIVATE_title}}',
    },
    {
      ...Object.fromEntries(['a.md', 'README.md', 'settings.txt', 'plot.png'].map((name) => [name, `${place}/text`])),
      'works.bib': `${place}/works`,
    },
  );
  const reference = await expectNothingPrivate(folder, {exclude: ['old/**']});
  expect(JSON.stringify(reference)).not.toContain('"type":"image"');
  expect(reference.diagnostics.filter(({rule}) => rule === 'skipped-file').map(({file}) => file)).toEqual([
    'README.md',
    'a.md',
  ]);
});

test('neither a glob nor a Doxyfile leads into what is ignored', async () => {
  const folder = repositoryWith(
    {
      '.gitignore': 'private/',
      'b.cu': '/** @include demo.txt */\n__global__ void b() {}',
      'private/c.cu': PRIVATE,
      'private/demo.txt': 'PRIVATE_demo',
      'private/main.md': 'PRIVATE_page',
      Doxyfile: 'INPUT = . vendor\nEXAMPLE_PATH = vendor private\nUSE_MDFILE_AS_MAINPAGE = private/main.md',
    },
    {vendor: 'private'},
  );
  await expectNothingPrivate(folder, {include: ['*.cu', 'vendor/*.cu', 'private/c.cu']});
  await expectNothingPrivate(folder, {doxyfile: 'Doxyfile'});
});
