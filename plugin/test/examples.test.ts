import {spawnSync} from 'node:child_process';
import path from 'node:path';
import {expect, test} from 'vitest';
import {folderOf} from './folder';
import {projectAt} from './read';
import {skipWithout} from './tools';

const SAMPLES = path.resolve('src/kernels');
const {reference} = await projectAt(SAMPLES);
const kernelsIn = (id) => reference.symbols.filter(({role, dialect}) => role === 'kernel' && dialect === id);
const run = (command, args, options = {}) => spawnSync(command, args, {encoding: 'utf8', ...options});

test('the sample library is read without a warning', () => {
  expect(reference.diagnostics).toEqual([]);
  expect(kernelsIn('cuda').length).toBeGreaterThan(3);
});

test('generated CUDA examples compile, and shared memory is what ptxas says', (context) => {
  skipWithout(context, 'nvcc', ['nvcc', '--version']);
  // The PyTorch op needs that library's headers.
  const kernels = kernelsIn('cuda').filter(({file}) => reference.files[file].path.startsWith('cuda/'));
  const sources = [...new Set(kernels.map(({file}) => reference.files[file].text))];
  const examples = kernels.map((kernel, i) => `void example${i}() {\n${kernel.kernel.example}\n}`);
  const cwd = folderOf({'all.cu': ['#include <vector>', ...sources, ...examples].join('\n')});
  const {status, stderr} = run('nvcc', ['-c', '-Xptxas', '-v', '-I', path.join(SAMPLES, 'cuda'), 'all.cu'], {cwd});
  expect(status, stderr).toBe(0);
  const reports = stderr.split('Compiling entry function');
  for (const kernel of kernels) {
    const report = reports.find((text) => text.split('\n')[0].includes(`${kernel.name.length}${kernel.name}`));
    expect(kernel.kernel.sharedBytes, kernel.name).toBe(Number(/(\d+) bytes smem/.exec(report)?.[1] ?? 0));
  }
});

test("generated Numba examples run under Numba's simulator", (context) => {
  const options = {
    cwd: path.join(SAMPLES, 'numba_cuda'),
    env: {...process.env, NUMBA_ENABLE_CUDASIM: '1', PYTHONDONTWRITEBYTECODE: '1'},
  };
  skipWithout(context, 'Numba', ['python3', '-c', 'from numba import cuda'], options);
  for (const kernel of kernelsIn('numba')) {
    const {status, stderr} = run('python3', ['-c', kernel.kernel.example], options);
    expect(status, stderr).toBe(0);
  }
});
