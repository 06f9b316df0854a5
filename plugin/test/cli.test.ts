import {spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, openSync, readdirSync, readFileSync} from 'node:fs';
import {createServer} from 'node:net';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {folderOf} from './folder';
import {CLI, read, warpdoc} from './read';
import {KERNEL} from './samples';

describe('bad input gets one line and exit 2', () => {
  test.each([
    ['a missing folder', () => ['json', '/no/such/folder'], 'does not exist'],
    ['an unknown flag', () => ['json', '--cashe'], "unknown option '--cashe'"],
    ['no GPU code', () => ['build', folderOf({'a.c': 'int main() {}'}), '--out', folderOf()], 'Found no GPU code'],
    ['a misspelt key', () => ['json', folderOf({'warpdoc.json': '{"exlude": []}'})], 'Did you mean "exclude"?'],
    ['a wrong value', () => ['json', folderOf({'warpdoc.json': '{"pages": 3}'})], 'Option "pages"'],
    ['broken JSON', () => ['json', folderOf({'warpdoc.json': '{\n"a": \n}'})], 'as JSON: line 3'],
    ['a trailing comma', () => ['json', folderOf({'warpdoc.json': '{\r\n"title": "x",\r\n}'})], 'line 3, column 1'],
    [
      'an output folder below a file',
      () => ['build', folderOf({'a.cu': KERNEL}), '--out', 'README.md/site'],
      'is a file',
    ],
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

test('dev refuses a port that is taken', async () => {
  const server = createServer().listen(0, 'localhost');
  await once(server, 'listening');
  const result = warpdoc('dev', folderOf({'a.cu': KERNEL}), '--port', String(server.address().port));
  server.close();
  expect(result).toMatchObject({status: 2, stderr: expect.stringContaining('Choose another with --port')});
});

test('warpdoc.json may name the schema that the package ships, which lists every option', async () => {
  const {exports} = JSON.parse(readFileSync('package.json', 'utf8'));
  const schema = JSON.parse(readFileSync(exports['./warpdoc.schema.json'], 'utf8'));
  expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(['$schema', 'exclude', 'maxParseSeconds']));
  const model = await read({
    'warpdoc.json': '{"$schema": "x.json", "exclude": ["b.cu"]}',
    'a.cu': KERNEL,
    'b.cu': KERNEL,
  });
  expect(model.files.map((file) => file.path)).toEqual(['a.cu']);
});

test.each([['check'], ['json'], ['stubs'], ['check', '--encoding', 'x\n::error::y']])(
  'no name makes a line that %s prints a workflow command',
  (...args) => {
    const names = ['::error::a.cu', ' ::error::b.cu', 'c\n::error::d.cu', '##[error]e.cu'];
    const cwd = folderOf(
      Object.fromEntries(names.map((name) => [name, `int a; /*\n*/ ${KERNEL}\nvoid f() { a = ; }`])),
    );
    const {stdout, stderr} = spawnSync(process.execPath, [CLI, ...args], {cwd, encoding: 'utf8'});
    const printed = stderr + (args[0] === 'json' ? '' : stdout);
    expect(printed).toContain('::error::');
    expect(printed).not.toMatch(/^\s*::|##\[/m);
  },
);

test.runIf(existsSync('/dev/full'))('output that cannot be written is a failure', () => {
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  expect(
    spawnSync(process.execPath, [CLI, 'json', folderOf({'a.cu': KERNEL})], {stdio, encoding: 'utf8'}),
  ).toMatchObject({status: 2, stderr: expect.stringContaining('cannot write the output')});
});
