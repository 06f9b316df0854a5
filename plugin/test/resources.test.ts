import {readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {occupancyOf} from '../src/model/occupancy.js';
import {diffModels} from '../src/review/diff/index.js';
import {toMarkdown} from '../src/review/diff/summary.js';
import {folderOf} from './folder';
import {read, warpdoc} from './read';
import {repositoryOf} from './repository';

const logOf = (name) => readFileSync(`plugin/test/logs/${name}`, 'utf8');
const withLog = (files, log) => read({...files, 'build.log': log}, {buildLogs: ['*.log']});
const rowsOf = ({resources}) => resources.map(({kernel, arch, registers}) => `${kernel} ${arch} ${registers}`);
const begin = (name) => `ptxas info    : Compiling entry function '${name}' for 'sm_90'\n`;
const end = (name, registers, spills = 0) =>
  `ptxas info    : Function properties for ${name}\n    0 bytes stack frame, ${spills} bytes spill stores, ${spills} bytes spill loads\nptxas info    : Used ${registers} registers\n`;
const entry = (name, ...figures) => begin(name) + end(name, ...figures);
const TWO = {
  'a.cu': '__global__ void a() {}\n__global__ void b() {}\nvoid run() { a<<<1, 1024>>>(); b<<<1, 192>>>(); }',
};

test('occupancy is what an H200 answers', () => {
  const rows = logOf('h200-occupancy.csv').trim().split('\n').slice(1);
  expect(rows.length).toBeGreaterThan(300);
  for (const row of rows) {
    const [registers, fixed, barriers, threads, dynamic, blocks] = row.split(',').map(Number);
    expect(occupancyOf('sm_90', {registers, barriers, threads, sharedBytes: fixed + dynamic}).blocks, row).toBe(blocks);
  }
});

describe('logs', () => {
  test('are read among timestamps, colours and CRLF, and as UTF-16', async () => {
    const log = entry('_Z1av', 20).replace(
      /.*\n/g,
      (line) => `2026-01-01T10:00:00Z \x1b[1m${line.trimEnd()}\x1b[0m\r\n`,
    );
    for (const saved of [log, Buffer.from(`\ufeff${log}`, 'utf16le')])
      expect(rowsOf(await withLog(TWO, saved))).toEqual(['a.cu#a sm_90 20']);
  });

  test('lose the kernels whose lines are mixed up, and say so', async () => {
    const log = begin('_Z1av') + begin('_Z1bv') + end('_Z1av', 20) + end('_Z1bv', 30) + entry('_Z1bv', 31);
    const model = await withLog(TWO, log);
    expect(rowsOf(model)).toEqual(['a.cu#b sm_90 31']);
    expect(model.diagnostics).toMatchObject([{message: expect.stringContaining('2 kernels mixed up')}]);
  });

  test.each([
    [{}, 'was not found in the documented folder. Compile with "nvcc -Xptxas -v"'],
    [{'build.log': 'done'}, '-Xptxas -v'],
    [{'build.log': entry('_Z1xv', 8) + entry('_Z1yv', 8)}, '2 compiled kernels'],
  ])('that give nothing get one message', async (files, message) => {
    const {diagnostics} = await read({...TWO, ...files}, {buildLogs: ['build.log']});
    expect(diagnostics).toMatchObject([{rule: 'build-log', message: expect.stringContaining(message)}]);
  });

  test('tell namesakes apart by the file being compiled, and guess at none', async () => {
    const files = {'x/k.cu': '__global__ void k() {}', 'y/k2.cu': '__global__ void k() {}'};
    const building = (step, file) => `[${step}/2] Building CUDA object CMakeFiles/t.dir/${file}.o\n`;
    const log = building(1, 'y/k2.cu') + entry('_Z1kv', 10) + building(2, 'x/k.cu') + entry('_Z1kv', 20);
    expect(rowsOf(await withLog(files, log))).toEqual(['x/k.cu#k sm_90 20', 'y/k2.cu#k sm_90 10']);
    expect(rowsOf(await withLog(files, entry('_Z1kv', 10)))).toEqual([]);
  });

  test.each([
    [(file) => `[1/2] Building CUDA object CMakeFiles/t.dir/${file}.o`, ['a/main.cu', 'b/main.cu']],
    [
      (file) => `[ 50%] Building CUDA object t.dir/${file}.o\n/bin/nvcc -c /src/${file} -o t.o`,
      ['batched_gemm.cu', 'gemm.cu'],
    ],
    [(file) => `1>Compiling CUDA source file ..\\${file}...`, ['my one.cu', 'my two.cu']],
    [(file) => `nvcc -x cu -c "${file}"`, ['my one.cpp', 'two.cpp']],
  ])('know the file from each form of its line: %#', async (announce, paths) => {
    const files = Object.fromEntries(paths.map((file) => [file, '__global__ void k() {}']));
    const log = paths.map((file, i) => `${announce(file)}\n${entry('_Z1kv', 10 + i)}`).join('');
    expect(rowsOf(await withLog(files, log))).toEqual(paths.map((file, i) => `${file}#k sm_90 ${10 + i}`));
  });

  test("give a kernel its own callees' spills, and not those of a function that only follows it", async () => {
    const files = {'a.cu': '__device__ void f() {}\n__global__ void a() {}\n__global__ void b() { f(); }'};
    const callee =
      'ptxas info    : Function properties for _Z1fv\n    0 bytes stack frame, 64 bytes spill stores, 64 bytes spill loads\nptxas info    : Compile time = 1 ms\n';
    const {resources} = await withLog(
      files,
      `ptxas info    : 0 bytes gmem\n${entry('_Z1av', 8)}${callee}${entry('_Z1bv', 8, 4)}`,
    );
    expect(resources.map(({spillStoreBytes}) => spillStoreBytes)).toEqual([0, 68]);
  });

  test.each([
    ['__global__ void k(int n) {}', 'other parameters'],
    ['__global__ void k(double* p, int n) {}', 'other parameters'],
    ['__global__ void k(float* p, int n) { __shared__ float s[64]; p[0] = s[n]; }', 'more shared memory'],
  ])('that no longer fit the source say so: %s', async (source, what) => {
    const {diagnostics} = await withLog(
      {'a.cu': source},
      entry('_Z1kPfi', 8).replace('registers', 'registers, 1024 bytes smem'),
    );
    expect(diagnostics).toMatchObject([{file: 'a.cu', message: expect.stringContaining(what)}]);
  });

  test.each([
    ['volatile int* p', '_Z1kPVi'],
    ['float m[][4]', '_Z1kPA4_f'],
    ['const float* const* p', '_Z1kPKPKf'],
  ])('that fit the source are not called out of date: %s', async (param, mangled) => {
    expect((await withLog({'a.cu': `__global__ void k(${param}) {}`}, entry(mangled, 8))).diagnostics).toEqual([]);
  });

  test('give no kernel the figures of a namesake that is not documented', async () => {
    const log = `nvcc -c src/k.cu\n${entry('_Z1kv', 10)}nvcc -c tests/k.cu\n${entry('_Z1kv', 20)}`;
    expect(rowsOf(await withLog({'src/k.cu': '__global__ void k() {}'}, log))).toEqual(['src/k.cu#k sm_90 10']);
  });

  test('of two builds say that they differ', async () => {
    const logOf = (registers) => `ptxas info    : 0 bytes gmem\n${entry('_Z1av', registers)}`;
    const {diagnostics} = await withLog({...TWO, 'debug.log': logOf(8)}, logOf(9));
    expect(diagnostics).toMatchObject([{message: expect.stringContaining('different figures')}]);
  });

  test('that end inside a report say so', async () => {
    expect((await withLog(TWO, entry('_Z1av', 8) + begin('_Z1bv'))).diagnostics[0].message).toContain('cut off');
  });

  test('that name no file tell namesakes apart by what was compiled with them', async () => {
    const files = {
      'main.cu': '#include "k.cuh"\n__global__ void a() {}',
      'k.cuh': '__global__ void k() {}',
      'old.cu': '__global__ void k() {}',
    };
    const log = `ptxas info    : 0 bytes gmem\n${entry('_Z1av', 8)}${entry('_Z1kv', 10)}`;
    expect(rowsOf(await withLog(files, log))).toEqual(['k.cuh#k sm_90 10', 'main.cu#a sm_90 8']);
  });

  test('of the linker join lambdas, functors and static kernels', async () => {
    const {resources} = await withLog({'linked.cu': logOf('linked.cu')}, logOf('linked.log'));
    expect(resources.map(({kernel, registers, sharedBytes}) => `${kernel} ${registers} ${sharedBytes}`)).toEqual([
      'linked.cu#stage 54 40',
      'linked.cu#n-job-operator-call 4 0',
      'linked.cu#n-f-kernel 8 0',
      'linked.cu#n-f-kernel-2 10 0',
    ]);
  });

  test('of clang give AMD’s own occupancy', async () => {
    const model = await withLog({'amd.hip': logOf('amd.hip')}, logOf('amd.log'));
    expect(model.resources.filter(({kernel}) => kernel.endsWith('stage'))).toMatchObject([
      {instance: 'stage<256>(float*)', arch: 'gfx1100', registers: 3, sharedBytes: 1024, wavesPerSimd: 16},
      {arch: 'gfx90a', scalarRegisters: 37, wavesPerSimd: 8},
    ]);
    expect(model.diagnostics).toEqual([]);
  });
});

test('the diff says how the figures moved', async () => {
  const changes = diffModels(await withLog(TWO, entry('_Z1bv', 64)), await withLog(TWO, entry('_Z1bv', 72, 8)));
  expect(toMarkdown(changes)).toContain('registers 64 → 72, blocks per SM 5 → 4, now spills');
});

test('check finds spills and launches that cannot fit, and with --since only new ones', () => {
  const [before, after] = [entry('_Z1bv', 64, 4), entry('_Z1bv', 64, 8) + entry('_Z1av', 72, 4)];
  const files = {...TWO, 'warpdoc.json': '{"rules": {"undocumented-kernel": "off"}}'};
  const rulesIn = (...args) =>
    JSON.parse(warpdoc('check', ...args, '--build-log', 'build.log', '--format', 'json').stdout).diagnostics.map(
      ({rule, line}) => `${rule}:${line}`,
    );
  const folder = repositoryOf({...files, 'build.log': before}, {'build.log': after});
  expect(rulesIn(folder)).toEqual(['spills:1', 'spills:2', 'launch-cannot-fit:3']);
  expect(rulesIn(folder, '--since', 'main')).toEqual(['spills:1', 'launch-cannot-fit:3']);
  expect(rulesIn(folder, '--since', 'main', '--base-build-log', `${folderOf({log: after})}/log`)).toEqual([]);
});
