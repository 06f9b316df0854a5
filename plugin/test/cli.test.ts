import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {chmodSync, existsSync, openSync, readdirSync, readFileSync, statSync} from 'node:fs';
import {createServer} from 'node:net';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {replaceOutput} from '../src/cli/output.js';
import {folderOf} from './folder';
import {CLI, read, warpdoc} from './read';

const KERNEL = '__global__ void k() {}';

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

test.each([
  ['SIGTERM', 143],
  ['SIGINT', 130],
])('a build that gets %s while Docusaurus works exits with %i, and leaves nothing', async (signal, status) => {
  const [temporary, out] = [folderOf(), path.join(folderOf(), 'site')];
  const build = spawn(process.execPath, [CLI, 'build', folderOf({'a.cu': KERNEL}), '--out', out], {
    env: {...process.env, TMPDIR: temporary},
  });
  const made = () => readdirSync(temporary).filter((name) => name.startsWith('warpdoc-'));
  // Docusaurus makes this folder after it has added its own listeners.
  await expect
    .poll(() => existsSync(path.join(temporary, made()[0] ?? '', '.docusaurus')), {timeout: 60_000})
    .toBe(true);
  build.kill(signal);
  expect([(await once(build, 'exit'))[0], made(), existsSync(out)]).toEqual([status, [], false]);
});

test('a new site replaces an earlier one without touching the folder around it', () => {
  const parent = folderOf();
  const out = path.join(parent, 'out');
  replaceOutput(folderOf({'old/index.html': 'old'}), out);
  const before = [statSync(parent).mtimeMs, statSync(out).ino];
  replaceOutput(folderOf({'index.html': 'new'}), out);
  expect(readdirSync(out).sort()).toEqual(['.nojekyll', '.warpdoc-build', 'index.html']);
  expect([statSync(parent).mtimeMs, statSync(out).ino]).toEqual(before);
});

test('an output folder that cannot be written is refused before the build', () => {
  const parent = folderOf();
  chmodSync(parent, 0o555);
  // No permission keeps root out, so root gives up its rights once the command is loaded.
  const script = `
    const {requireReplaceable} = await import(${JSON.stringify(path.resolve('lib/cli/output.js'))});
    if (process.getuid() === 0) process.setuid(65534);
    requireReplaceable(process.argv[1]);`;
  const {stderr} = spawnSync(process.execPath, ['--input-type=module', '-e', script, path.join(parent, 'out')], {
    encoding: 'utf8',
  });
  expect(stderr).toContain('is not a writable folder (EACCES)');
});
