import {spawnSync} from 'node:child_process';
import {linkSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {folderOf} from './folder';
import {CLI, warpdoc} from './read';
import {git} from './repository';

const CUDA =
  'namespace n {\n\ttemplate <class T>\n\t__global__ void k(T* x, const T* y, int n) { x[n] = y[0]; } \n}\n// Größe.\n__global__ void j() {}';
const STUBBED = CUDA.replace(
  '\ttemplate',
  '\t/**\n\t * @brief\n\t *\n\t * @tparam T\n\t * @param[out] x\n\t * @param[in] y\n\t * @param[in] n\n\t */\n\ttemplate',
);
const PYTHON =
  'from numba import cuda\n@cuda.jit\ndef k(a, b):\n  # Adds.\n  a[0] += b[0]\n@cuda.jit\ndef j():\n  pass\n';
const bytesOf = (folder, file) => readFileSync(path.join(folder, file));

test.each([
  ['LF', (text) => Buffer.from(text)],
  ['CRLF with a byte order mark', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('--write keeps %s and the indentation, and a second run changes nothing', (_, save) => {
  const folder = folderOf({'a.cu': save(CUDA)});
  for (const count of ['1 skeleton', '0 skeletons']) {
    expect(warpdoc('stubs', folder, '--write').stderr).toContain(`added ${count}`);
    expect(bytesOf(folder, 'a.cu')).toEqual(save(STUBBED));
  }
});

test('Python gets docstrings, which change no code and do not count as descriptions', () => {
  const folder = folderOf({'a.py': PYTHON});
  const before = path.join(folderOf({'m.json': warpdoc('json', folder).stdout}), 'm.json');
  warpdoc('stubs', folder, '--write');
  expect(bytesOf(folder, 'a.py').toString()).toBe(
    PYTHON.replace('  # Adds', '  """TODO\n\n  Args:\n      a (in,out):\n      b (in):\n  """\n  # Adds').replace(
      '  pass',
      '  """TODO"""\n  pass',
    ),
  );
  expect(warpdoc('stubs', folder).stdout).toBe('');
  expect(
    JSON.parse(warpdoc('diff', before, folder, '--format', 'json').stdout).changes.flatMap(({what}) => what),
  ).toEqual(['docs']);
  expect(JSON.parse(warpdoc('check', folder, '--format', 'json').stdout)).toMatchObject({
    coverage: {documented: 0},
    diagnostics: [1, 2].flatMap(() => [{rule: 'empty-skeleton'}, {rule: 'undocumented-kernel'}]),
  });
});

test('without --write it prints a patch that git applies', () => {
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const folder = folderOf({'a b.cu': crlf(CUDA)});
  const patch = path.join(folderOf({patch: warpdoc('stubs', folder).stdout}), 'patch');
  expect(bytesOf(folder, 'a b.cu').toString()).toBe(crlf(CUDA));
  git(folder, 'apply', patch);
  expect(bytesOf(folder, 'a b.cu').toString()).toBe(crlf(STUBBED));
});

test('a kernel with no line of its own is left as it is', () => {
  const {stdout, stderr} = warpdoc(
    'stubs',
    folderOf({
      'a.cu': 'int a; /*\n*/ __global__ void k() {}',
      'b.py': 'from numba import cuda\n@cuda.jit\ndef j(): pass',
    }),
  );
  expect([stdout, stderr.match(/left "\w"/g)]).toEqual(['', ['left "k"', 'left "j"']]);
});

test('a silenced kernel gets no skeleton, and one with only a reminder does', () => {
  const {stderr} = warpdoc(
    'stubs',
    folderOf({'a.cu': '// warpdoc-ignore\n__global__ void k() {}\n// TODO: fix\n__global__ void j() {}'}),
  );
  expect(stderr).toContain('add 1 skeleton');
});

test.each([
  '// NOLINTNEXTLINE(readability-*)',
  '/* NOLINTNEXTLINE */',
  '// cppcheck-suppress unusedFunction\n// coverity[pass_by_value]',
  '#pragma warning(suppress : 4100)',
])('a skeleton goes above %j, and is then the comment of its kernel', (directive) => {
  const folder = folderOf({'a.cu': `${directive}\n__global__ void k() {}`});
  warpdoc('stubs', folder, '--write');
  expect(bytesOf(folder, 'a.cu').toString()).toBe(`/**\n * @brief\n */\n${directive}\n__global__ void k() {}`);
  expect(warpdoc('stubs', folder).stdout).toBe('');
});

test('--write keeps a hard link', () => {
  const [folder, other] = [folderOf({'a.cu': CUDA}), folderOf()];
  linkSync(path.join(folder, 'a.cu'), path.join(other, 'a.cu'));
  warpdoc('stubs', folder, '--write');
  expect(bytesOf(other, 'a.cu').toString()).toBe(STUBBED);
});

test.runIf(process.platform !== 'win32').each([
  ['a file that is written', 20],
  ['the copy that is kept of a file', 40],
])('a --write that runs out of room for %s leaves every file as it was', (_, count) => {
  const large = Array.from({length: count}, (_, i) => `__global__ void k${i}(float* p) { p[0] = 1; }\n`).join('');
  const files = {'a.cu': CUDA, 'b.cu': large, 'c.cu': CUDA};
  const folder = folderOf(files);
  linkSync(path.join(folder, 'b.cu'), path.join(folderOf(), 'b.cu'));
  const limited = `trap '' XFSZ; ulimit -f 1; exec "$@"`;
  const {status, stderr} = spawnSync(
    'bash',
    ['-c', limited, '-', process.execPath, CLI, 'stubs', folder, '--write', '--no-cache'],
    {encoding: 'utf8'},
  );
  expect([status, stderr]).toEqual([2, 'warpdoc: Cannot write b.cu (EFBIG). No file was changed.\n']);
  expect(Object.fromEntries(readdirSync(folder).map((name) => [name, `${bytesOf(folder, name)}`]))).toEqual(files);
});
