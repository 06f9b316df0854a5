import {readFileSync, rmSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {describeChanges, K} from './diff';
import {folderOf, writeFiles} from './folder';
import {warpdoc} from './read';
import {git, repositoryOf} from './repository';

describe('the command', () => {
  const folder = repositoryOf(
    {'lib/a.cu': K, 'other/b.cu': K},
    {'lib/a.cu': `namespace n { ${K} }`, 'other/b.cu': '', 'new/c.cu': K},
  );
  const changesOf = (...args) =>
    describeChanges(JSON.parse(warpdoc('diff', ...args, '--format', 'json').stdout).changes);

  test('compares revisions of a sub-folder, and leaves the work tree alone', () => {
    writeFiles(folder, {'lib/a.cu': 'unsaved'});
    expect(changesOf('main', 'topic', '--dir', path.join(folder, 'lib'))).toEqual(['n::k: moved!']);
    expect(changesOf('main', 'topic', '--dir', path.join(folder, 'new'))).toEqual(['k: added']);
    expect([readFileSync(path.join(folder, 'lib/a.cu'), 'utf8'), git(folder, 'status', '--porcelain')]).toEqual([
      'unsaved',
      'M lib/a.cu',
    ]);
  });

  test('reads a revision at the folder that it is compared with', () => {
    expect(changesOf('main', path.join(folder, 'new'))).toEqual(['k: added']);
  });

  test('compares a saved model with a folder', () => {
    const saved = folderOf({'model.json': `\uFEFF${warpdoc('json', folderOf({'a.cu': K})).stdout}`});
    expect(changesOf(path.join(saved, 'model.json'), folderOf({'a.cu': K.replace('1', '2')}))).toEqual(['k: body']);
  });

  test.each([
    ['logo.png', 0],
    ['b.cu', 2],
  ])('with %s missing from the clone, it exits with %i', (file, status) => {
    const partial = repositoryOf({'a.cu': K, [file]: 'gone'}, {'a.cu': K.replace('1', '2')});
    const id = git(partial, 'rev-parse', `main:${file}`);
    rmSync(path.join(partial, '.git/objects', id.slice(0, 2), id.slice(2)));
    expect(warpdoc('diff', 'main', 'topic', '--dir', partial).status).toBe(status);
  });

  const shallow = () => {
    const clone = folderOf();
    git(clone, 'clone', '--quiet', '--depth', '1', `file://${folder}`, '.');
    return clone;
  };
  const saved = (json) => path.join(folderOf({'m.json': json}), 'm.json');
  test.each([
    ['an unknown revision', () => ['diff', 'mian', 'topic', '--dir', folder], '"mian" is unknown'],
    ['a misspelt folder', () => ['diff', 'main', 'topic', '--dir', path.join(folder, 'lbi')], 'lbi does not exist'],
    [
      'a revision that looks like a flag',
      () => ['check', path.join(folder, 'new'), '--since=--help'],
      '"--help" is unknown',
    ],
    ['a shallow clone', () => ['check', shallow(), '--since', 'HEAD~1'], 'fetch-depth: 0'],
    [
      'no repository',
      () => ['build', folderOf({'a.cu': K}), '--since', 'main', '--out', folderOf()],
      'is in no repository',
    ],
    ['a newer model', () => ['diff', saved('{"schemaVersion": 2}'), folder], 'Upgrade warpdoc'],
    ['other JSON', () => ['diff', saved('[]'), folder], 'is not a model'],
  ])('%s gets a message that says what to do', (_, args, message) => {
    expect(warpdoc(...args())).toMatchObject({status: 2, stdout: '', stderr: expect.stringContaining(message)});
  });
});
