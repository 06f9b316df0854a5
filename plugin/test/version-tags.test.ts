// Which folder a tag's site gets, where it is listed, and which tag it is compared with.
import {execFileSync} from 'node:child_process';
import path from 'node:path';
import {expect, test} from 'vitest';
import {toVersionFolder, toVersionList} from '../../.github/warpdoc/versions.mjs';
import {folderOf} from './folder';
import {warpdoc} from './read';
import {commit, git} from './repository';

test('every tag has a folder of its own, whose name needs no escaping', () => {
  const plain = ['v1.0', 'assets', 'release/1.0', 'release-1.0'];
  expect(plain.map(toVersionFolder)).toEqual(
    ['v1.0', 'assets', 'release~1.0', 'release-1.0'].map((name) => `versions/${name}/`),
  );
  const tags = [...plain, 'v1+cu12', 'v1#cu12', '$(id)', '<b>"', '版本', '_a', 'a'.repeat(200), 'a'.repeat(201)];
  const folders = tags.map(toVersionFolder);
  expect(new Set(folders).size).toBe(tags.length);
  for (const folder of folders) expect(folder).toMatch(/^versions\/[a-z\d][\w.~-]{0,99}\/$/);
});

test('versions are listed from the newest down', () => {
  const order = ['v2.0.post1', 'v2.0', 'v2.0-rc10', 'v2.0-rc2', 'sm90-1.10.1', '1.10', 'v1.9', 'v1', 'nightly'];
  const list = JSON.parse(toVersionList(order.toSorted(), true));
  expect(list.map(({name}) => name)).toEqual(['latest', ...order]);
});

test('a version is compared with the release before it, also across release branches', () => {
  const folder = folderOf();
  git(folder, 'init', '--quiet', '--initial-branch', 'main');
  const release = (tag) => git(commit(folder, {tag}), 'tag', tag);
  const previousOf = (TAG) =>
    execFileSync(process.execPath, [path.resolve('lib/workflows/warpdoc/ask.mjs'), 'previous'], {
      cwd: folder,
      env: {...process.env, TAG},
      encoding: 'utf8',
    }).trim();
  release('v0.9');
  git(folder, 'checkout', '--quiet', '-b', 'stable');
  ['v1.0', 'v1.0.1'].forEach(release);
  git(folder, 'checkout', '--quiet', 'main');
  ['tools-1.5', 'v2.0rc1', 'v2.0rc2', 'v2.0', 'nightly'].forEach(release);
  const expected = {'v0.9': '', 'v1.0.1': 'v1.0', 'v2.0rc2': 'v2.0rc1', 'v2.0': 'v1.0.1', nightly: 'v2.0', '': 'v2.0'};
  expect(Object.fromEntries(Object.keys(expected).map((tag) => [tag, previousOf(tag)]))).toEqual(expected);
});

test.each(['list.json', '//example.org/list.json', 'https://example.org/list.json'])(
  'the list of versions must be at a path of the same host, unlike %s',
  (list) => {
    const {status, stderr} = warpdoc('build', '--out', folderOf(), '--versions', list);
    expect([status, stderr]).toEqual([2, expect.stringContaining('--versions takes a path')]);
  },
);
