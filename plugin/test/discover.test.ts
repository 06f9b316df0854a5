import {execFileSync} from 'node:child_process';
import fs, {symlinkSync, writeFileSync} from 'node:fs';
import {syncBuiltinESMExports} from 'node:module';
import path from 'node:path';
import {expect, test, vi} from 'vitest';
import {folderOf, writeFiles} from './folder';
import {modelAt, read, warpdoc} from './read';
import {commit, git, repositoryOf} from './repository';

const KERNEL = '__global__ void k() {}';
const pathsIn = ({files}) => files.map((file) => file.path);
const findingsIn = ({diagnostics}) => diagnostics.map(({file, rule}) => [file, rule]);

test('discovery honours .gitignore and warpdoc.json, saved with a byte order mark and CRLF', async () => {
  const {files} = await read({
    '.gitignore': 'out/\n',
    'warpdoc.json': '\uFEFF{\r\n"exclude": ["old/**"]\r\n}\r\n',
    'a.cu': KERNEL,
    'out/b.cu': KERNEL,
    'old/c.cu': KERNEL,
  });
  expect(files.map((file) => file.path)).toEqual(['a.cu']);
});

test('discovery leaves out what git does, from a folder inside the repository too', async () => {
  const names = [
    'a',
    'gen_a',
    'gen_kept',
    'out/a',
    'out/kept',
    'deep/a',
    'deep/gen_b',
    'deep/local',
    'deep/out',
    'top',
    'deep/top',
  ];
  const repository = folderOf({
    '.gitignore': '\uFEFFgen_*\r\n!gen_kept.cu\r\nout/\r\n!out/kept.cu\r\n/src/top.cu\r\n',
    'src/deep/.gitignore': 'local.cu\n!gen_b.cu\n',
    ...Object.fromEntries(names.map((name) => [`src/${name}.cu`, KERNEL])),
  });
  git(repository, 'init', '--quiet');
  const found = pathsIn(await modelAt(path.join(repository, 'src')));
  expect(found).toEqual(['a.cu', 'deep/a.cu', 'deep/gen_b.cu', 'deep/out.cu', 'deep/top.cu', 'gen_kept.cu']);
  expect(found).toEqual(
    git(path.join(repository, 'src'), 'ls-files', '--others', '--exclude-standard', '*.cu').split('\n'),
  );
});

test('a folder that cannot be read is named, and the rest is documented', async () => {
  const folder = folderOf({'a.cu': KERNEL, 'locked/b.cu': KERNEL});
  const {readdirSync} = fs;
  // No permission keeps root out, and tests may run as root.
  const refusal = vi.spyOn(fs, 'readdirSync').mockImplementation((name, ...rest) => {
    if (String(name).endsWith('locked')) throw Object.assign(new Error('denied'), {code: 'EACCES'});
    return readdirSync(name, ...rest);
  });
  syncBuiltinESMExports();
  const model = await modelAt(folder).finally(() => {
    refusal.mockRestore();
    syncBuiltinESMExports();
  });
  expect(pathsIn(model)).toEqual(['a.cu']);
  expect(model.diagnostics).toMatchObject([{file: 'locked', message: 'Skipped: this folder cannot be read (EACCES).'}]);
});

test('what git tracks is read whatever .gitignore says, in the work tree and in a revision', async () => {
  const folder = repositoryOf({'.gitignore': 'core\nbuild/\n', 'a.cu': KERNEL}, {'Core/b.cu': KERNEL});
  writeFiles(folder, {'build/forced.cu': '__global__ void forced() {}', 'build/made.cu': KERNEL});
  git(folder, 'add', '--force', 'build/forced.cu');
  expect(pathsIn(await modelAt(commit(folder)))).toEqual(['Core/b.cu', 'a.cu', 'build/forced.cu']);
  expect(warpdoc('diff', 'HEAD', folder).stderr).toContain('0 changes');
  expect(pathsIn(await modelAt(path.join(folder, 'build')))).toEqual(['forced.cu']);
});

test('where git cannot say what it tracks, leaving files out is reported', async () => {
  const model = await read({'.git/HEAD': 'broken', '.gitignore': 'b.cu', 'a.cu': KERNEL, 'b.cu': KERNEL});
  expect(findingsIn(model)).toEqual([['', 'gitignore']]);
});

test('no symbolic link to a source or a folder is followed, and each is reported', async () => {
  const folder = folderOf({'a.cu': KERNEL, 'docs/text.md': 'From a sidecar.', LICENSE: ''});
  const outside = folderOf({'b.cu': KERNEL});
  const links = {
    loop: folder,
    'same.cu': 'a.cu',
    'b.cu': `${outside}/b.cu`,
    vendor: outside,
    'gone.cu': 'nowhere',
    COPYING: 'LICENSE',
    'a.cu.md': 'docs/text.md',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(folder, name));
  const model = await modelAt(folder);
  expect(model.files).toMatchObject([{path: 'a.cu', doc: {text: 'From a sidecar.'}}]);
  expect(findingsIn(model)).toEqual([
    ['b.cu', 'skipped-file'],
    ['gone.cu', 'skipped-file'],
    ['loop', 'symbolic-link'],
    ['same.cu', 'symbolic-link'],
    ['vendor', 'skipped-file'],
  ]);
});

test('a link that the base has too is no new finding', () => {
  const folder = repositoryOf({'a.cu': `// Fine.\n${KERNEL}`}, {'notes.txt': ''});
  symlinkSync('a.cu', path.join(folder, 'same.cu'));
  symlinkSync('../elsewhere', path.join(folder, 'vendor'));
  expect(warpdoc('check', commit(folder), '--since', 'HEAD')).toMatchObject({status: 0, stdout: ''});
});

test('names with line breaks are read, and can be excluded', async () => {
  const names = ['a\nb.cu', 'c\rd/e.cu', 'f\u2028.cu', 'g\\h.cu'];
  const files = Object.fromEntries(names.map((name) => [name, KERNEL]));
  expect(pathsIn(await read(files))).toEqual(names);
  expect(pathsIn(await read(files, {exclude: ['a*b.cu']}))).toEqual(names.slice(1));
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8, and a pipe, are reported', async () => {
  const folder = folderOf({'a.cu': KERNEL});
  writeFileSync(Buffer.from(`${folder}/gr\xF6\xDFe.cu`, 'latin1'), KERNEL);
  fs.mkdirSync(Buffer.from(`${folder}/\xFCber`, 'latin1'));
  execFileSync('mkfifo', [`${folder}/pipe.cu`]);
  expect((await modelAt(folder)).diagnostics.map(({message}) => message)).toEqual([
    'Skipped: it has a name that is not UTF-8.',
    'Skipped: it is not a regular file.',
    'Skipped: this folder has a name that is not UTF-8.',
  ]);
});

test('a glob that matches nothing is reported', async () => {
  const {diagnostics} = await read(
    {'src/a.cu': KERNEL, 'src/old/b.cu': KERNEL, '.gitignore': 'build', 'build/gen/c.cu': KERNEL},
    {include: ['src', '*.cu'], exclude: ['src/old/**', 'build/gen', 'old/**']},
  );
  expect(diagnostics.map(({message}) => /^The (.*) matches nothing/.exec(message)[1])).toEqual([
    '"exclude" glob "old/**"',
    '"include" glob "*.cu"',
  ]);
});

test.each([
  ['too large', {'b.cu': `${KERNEL}${' '.repeat(200)}`}],
  ['binary', {'b.cu': `${KERNEL}\0`}],
  ['in a language that is not read', {'b.wgsl': ''}],
])('a coverage gate fails on a file that is %s, until it is excluded', (_, files) => {
  const [name] = Object.keys(files);
  const folder = folderOf({'a.cu': `// Fine.\n${KERNEL}`, 'warpdoc.json': '{"maxFileBytes": 100}', ...files});
  const gate = (...flags) => warpdoc('check', folder, '--min-coverage', '90', '--rule', 'skipped-file=off', ...flags);
  expect(gate()).toMatchObject({status: 1, stdout: expect.stringContaining(`${name}:1: error: Coverage is not known`)});
  expect(gate('--exclude', name).status).toBe(0);
});
