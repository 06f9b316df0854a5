import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {runChecks} from '../src/review/check.js';
import {folderOf} from './folder';
import {projectAt, projectOf, warpdoc} from './read';
import {commit, git, repositoryOf} from './repository';

const check = ({reference}, severities) => runChecks(new ReferenceIndex(reference), severities);
const findings = async (rule, files) =>
  check(await projectOf(files), {[rule]: 'error'})
    .filter((found) => found.rule === rule)
    .map(({file, line, message}) => `${file}:${line} ${message}`);
const K = '__global__ void k(float* x, const float* y) { x[0] = y[0]; }';

test.each([
  [
    'kernel-outside-namespace',
    `${K}\nstatic __global__ void s() {}\nextern "C" __global__ void c() {}\nnamespace n { __global__ void i() {} }\nnamespace { __global__ void a() {} }`,
    'a.cu:1 Kernel "k"',
  ],
  ['undocumented-kernel', `// Does it.\n__global__ void j() {}\n${K}`, 'a.cu:3 Kernel "k"'],
  ['undocumented-device-function', `${K}\n__device__ void f() {}`, 'a.cu:2 Device function "f"'],
  ['undocumented-member', 'class C { int hidden; public:\nint a; ///< Rows.\nint b; };', 'a.cu:3 Member "C::b"'],
  [
    'empty-skeleton',
    `/**\n * @brief Copies.\n * @param[out] x -\n * @param[in] y The source.\n */\n${K}`,
    'leaves fields empty: @param x.',
  ],
  [
    'missing-param',
    `/// @param x The copy.\n${K}\n__global__ void j(int a, // Rows.\n int b) {}`,
    '"k" leaves out "y"',
  ],
  ['unknown-param', `/// @param xx The copy.\n${K}`, 'no parameter "xx". Did you mean "x"?'],
  [
    'wrong-direction',
    `/// @param[in] x a\n/// @param[in] y b\n${K}`,
    '"x" is documented as [in], but "k" writes to it',
  ],
  [
    'wrong-direction',
    `/// @param[out] x a\n/// @param[out] y b\n${K}`,
    '"y" is documented as [out], but "k" never writes',
  ],
  [
    'broken-reference',
    `namespace n { struct Evaluation {}; }\n/// Like n::Evalutation.\n${K}`,
    'a.cu:2 "n::Evalutation" names nothing. Did you mean "n::Evaluation"?',
  ],
  [
    'stale-sidecar-entry',
    {'a.cu': K, 'a.md': '## CUDA Kernels\n\n- `gone`: Was here.\n- `planned`: Will be. <!-- warpdoc-ignore -->\n'},
    'a.md:3 "gone"',
  ],
  [
    'unused-header',
    {
      'a.cu': `#include "used.cuh"\n${K}`,
      'used.cuh': '__device__ void f();',
      'stale.h': '__global__ void k(float* x, const float* y);',
      'host.h': 'int g();',
    },
    'stale.h:1',
  ],
  ['kernel-never-launched', `${K}\n__global__ void j() {}\nvoid f() { j<<<1, 1>>>(); }`, 'the kernel "k"'],
  ['missing-twin', {'a.cu': `${K}\n__global__ void lone() {}`, 'a.hip': K}, '"lone" has no twin in HIP'],
])('%s', async (rule, files, message) => {
  expect(await findings(rule, files)).toEqual([expect.stringContaining(message)]);
});

test('the sample library passes', async () => {
  expect(
    check(await projectAt('src/kernels'), {
      'kernel-outside-namespace': 'error',
      'undocumented-device-function': 'error',
    }),
  ).toEqual([]);
});

test('a comment silences one finding, or a whole file', async () => {
  const files = {
    'a.cu': `// warpdoc-ignore undocumented-kernel\n${K}\n// warpdoc-ignore missing-twin\n__global__ void j() {}\n__global__ void i() {} // warpdoc-ignore`,
    'b.cu': `// warpdoc-ignore-file undocumented-kernel\n\n${K}`,
  };
  expect(await findings('undocumented-kernel', files)).toEqual([expect.stringContaining('"j"')]);
  expect(await findings('broken-reference', `/// See @ref nowhere.\n// warpdoc-ignore broken-reference\n${K}`)).toEqual(
    [],
  );
});

describe('the command', () => {
  const folder = folderOf({'a,b.cu': `${K}\n// Does it.\n__global__ void j() {}`});

  test('exits 1 only for an error', () => {
    expect(warpdoc('check', folder)).toMatchObject({
      status: 0,
      stdout: `${folder}/a,b.cu:1: warning: Kernel "k" has no description. [undocumented-kernel]\n`,
    });
    expect(warpdoc('check', folder, '--rule', 'undocumented-kernel=off')).toMatchObject({status: 0, stdout: ''});
    expect(warpdoc('check', folder, '--rule', 'undocumented-kernel=error', '--format', 'github')).toMatchObject({
      status: 1,
      stdout: '::error file=a%2Cb.cu,line=1,title=undocumented-kernel::Kernel "k" has no description.\n',
    });
    expect(warpdoc('check', folder, '--rule', 'undocumented-kernal=off')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "undocumented-kernel"?'),
    });
  });

  test('gates on coverage', () => {
    expect(['50', '51'].map((least) => warpdoc('check', folder, '--min-coverage', least).status)).toEqual([0, 1]);
  });

  test('--since reports what the branch added, and not what moved or what the base has fixed since', () => {
    const repository = repositoryOf({'src/a.cu': K}, {'src/a.cu': `\n__global__ void fresh() {}\n${K}`});
    git(repository, 'checkout', '--quiet', 'main');
    git(commit(repository, {'src/a.cu': `// Copies.\n${K}`}), 'checkout', '--quiet', 'topic');
    const {diagnostics} = JSON.parse(
      warpdoc('check', path.join(repository, 'src'), '--since', 'main', '--format', 'json').stdout,
    );
    expect(diagnostics).toMatchObject([{file: 'a.cu', line: 2, message: expect.stringContaining('"fresh"')}]);
  });
});

test("other libraries' names and a thread's index are no faults", async () => {
  const files = {
    'a.py': 'import triton\n@triton.jit\ndef k():\n  """Takes a :class:`torch.Tensor`, or raises :exc:`ValueError`."""',
    'a.metal':
      '/// Fills.\n/// @param x The data.\nkernel void k(device float* x, uint i [[thread_position_in_grid]]) {}',
  };
  expect(check(await projectOf(files), {})).toEqual([]);
});

test('a role that names a literal or a short parameter is no broken reference', async () => {
  const source = `import triton
DIV = SUM = tensor = reducer = 1
@triton.jit
def reduce_rows(reduce):
    '''A :class:\`Tensor\` and its :attr:\`reduce\`, along :attr:\`dim\`, by :obj:\`"sum"\`. See :func:\`reduce_rowz\`.'''`;
  expect(await findings('broken-reference', {'a.py': source})).toEqual([expect.stringContaining('"reduce_rowz"')]);
});
