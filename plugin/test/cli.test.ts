import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import fs, {existsSync, readdirSync, symlinkSync} from 'node:fs';
import {syncBuiltinESMExports} from 'node:module';
import {createServer} from 'node:net';
import path from 'node:path';
import {describe, expect, test, vi} from 'vitest';
import {folderOf} from './folder';
import {projectAt, read, warpdoc} from './read';

const KERNEL = '__global__ void k() {}';

describe('bad input gets one line and exit 2', () => {
  test.each([
    ['a missing folder', () => ['json', '/no/such/folder'], 'does not exist'],
    ['an unknown flag', () => ['json', '--cashe'], "unknown option '--cashe'"],
    ['no GPU code', () => ['build', folderOf({'a.c': 'int main() {}'}), '--out', folderOf()], 'Found no GPU code'],
    ['a misspelt key', () => ['json', folderOf({'warpdoc.json': '{"exlude": []}'})], 'Did you mean "exclude"?'],
    ['a wrong value', () => ['json', folderOf({'warpdoc.json': '{"pages": 3}'})], 'Option "pages"'],
    ['broken JSON', () => ['json', folderOf({'warpdoc.json': '{\n"a": \n}'})], 'as JSON'],
    ['an unknown encoding', () => ['json', folderOf(), '--encoding', 'klingon'], 'is not an encoding'],
  ])('%s', (_, args, message) => {
    const {status, stdout, stderr} = warpdoc(...args());
    expect({status, stdout, lines: stderr.trim().split('\n')}).toEqual({
      status: 2,
      stdout: '',
      lines: [expect.stringContaining(message)],
    });
  });

  test('an output folder that holds something else', () => {
    const out = folderOf({'notes.txt': 'mine'});
    expect(warpdoc('build', folderOf({'a.cu': KERNEL}), '--out', out)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('it holds notes.txt'),
    });
    expect(existsSync(path.join(out, 'notes.txt'))).toBe(true);
  });
});

test('json prints the model alone, sums up on standard error, and writes nothing into the folder', () => {
  const folder = folderOf({'a.cu': KERNEL});
  const {status, stdout, stderr} = warpdoc('json', folder);
  expect({status, stderr}).toEqual({status: 0, stderr: 'warpdoc: 1 file, 1 kernel, 0 launches, 0 warnings\n'});
  expect(JSON.parse(stdout).schemaVersion).toBe(1);
  expect(readdirSync(folder)).toEqual(['a.cu']);
});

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
  const git = (...args) => execFileSync('git', args, {cwd: path.join(repository, 'src'), encoding: 'utf8'});
  git('init', '--quiet', '..');
  const {program} = await projectAt(path.join(repository, 'src'));
  const found = program.units.map((unit) => unit.path);
  expect(found).toEqual(['a.cu', 'deep/a.cu', 'deep/gen_b.cu', 'deep/out.cu', 'deep/top.cu', 'gen_kept.cu']);
  expect(found).toEqual(git('ls-files', '--others', '--exclude-standard', '*.cu').trim().split('\n'));
});

test('symbolic links are not followed', () => {
  const folder = folderOf({'a.cu': KERNEL});
  symlinkSync(folder, path.join(folder, 'loop'));
  symlinkSync(path.join(folderOf({'b.cu': KERNEL}), 'b.cu'), path.join(folder, 'b.cu'));
  expect(JSON.parse(warpdoc('json', folder).stdout).files.map((file) => file.path)).toEqual(['a.cu']);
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
  const {program} = await projectAt(folder).finally(() => {
    refusal.mockRestore();
    syncBuiltinESMExports();
  });
  expect(program.units.map((unit) => unit.path)).toEqual(['a.cu']);
  expect(program.diagnostics).toMatchObject([
    {file: 'locked', message: 'Skipped: this folder cannot be read (EACCES).'},
  ]);
});

test('the encoding option reads Latin-1', async () => {
  const model = await read({'a.cu': Buffer.from(`// Größe.\n${KERNEL}`, 'latin1')}, {encoding: 'latin1'});
  expect([model.symbol('k').doc.text, model.diagnostics]).toEqual(['Größe.', []]);
});

test('dev refuses a port that is taken', async () => {
  const server = createServer().listen(0, 'localhost');
  await once(server, 'listening');
  const result = warpdoc('dev', folderOf({'a.cu': KERNEL}), '--port', String(server.address().port));
  server.close();
  expect(result).toMatchObject({status: 2, stderr: expect.stringContaining('Choose another with --port')});
});
