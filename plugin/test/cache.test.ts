import {readdirSync, rmSync, truncateSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {UsageError} from '../src/model/diagnostics.js';
import {folderOf, writeFiles} from './folder';
import {modelAt, modelOf, projectAt, projectOf} from './read';
import {SAMPLES} from './samples';

test('an edit parses one file, and a changed macro those that see it', async () => {
  const folder = folderOf({
    'm.h': '#define NAME(x) a_##x',
    'a.cu': '#include "m.h"\n__global__ void NAME(k)() {}',
    'b.cu': '__global__ void b() {}',
  });
  const parse = async (edits) => {
    let parsed = 0;
    const {symbols} = await modelAt(writeFiles(folder, edits), {cache: true}, {onProgress: () => parsed++});
    return [parsed, ...symbols.filter(({role}) => role).map(({name}) => name)];
  };
  expect(await parse({})).toEqual([3, 'a_k', 'b']);
  expect(await parse({'b.cu': '__global__ void c() {}'})).toEqual([1, 'a_k', 'c']);
  expect(await parse({'m.h': '#define NAME(x) z_##x'})).toEqual([2, 'z_k', 'c']);
});

/** Each file with the forms that an edit may give it. */
const VERSIONS = {
  'types.cuh': [
    'using Real = float;\nstruct Vec { __device__ void operator()(float* p) { p[0] = 1; } };\nusing Op = Vec;',
    'using Real = int;\nstruct Vec { __device__ void operator()(float* p) { p[0] = 1; } };\nusing Op = Vec;',
    'using Real = float;\nstruct Vec { __device__ void operator()(float* p) { p[0] += 1; } };\nusing Op = Vec;',
    'using Real = float;\nstruct Row { __device__ void operator()(float* p) {} };\nstruct Vec { __device__ void operator()(float* p) {} };\nusing Op = Row;',
    'using Real = float;\nstruct Vec { __device__ void operator()(float* p) {} };\nusing Op = Vec;\n__device__ Vec operator+(Vec a, Vec b) { __syncwarp(); }',
  ],
  'leaf.cuh': [
    '__device__ void put(float* p, float v) { p[0] = v; }\n__device__ void put(float* p, int v) {}',
    '// Stores.\n\n__device__ void put(float* p, float v) { p[0] = v; }\n__device__ void put(float* p, int v) {}',
    '__device__ void put(float* p, int v) {}\n__device__ void put(float* p, float v) { p[0] = v; }',
    '__device__ void put(float* p, float v) { atomicAdd(p, v); }\n__device__ void put(float* p, int v) {}',
    '__device__ void first() {}\n__device__ void put(float* p, float v) { p[threadIdx.y] = v; }',
    '__device__ void renamed(float* p, float v) {}',
  ],
  'middle.cuh': [
    '#include "types.cuh"\n#include "leaf.cuh"\n__device__ Real unit();\n__device__ void step(float* p) { put(p, unit()); }',
    '#include "types.cuh"\n#include "leaf.cuh"\n__device__ void step(float* p) { Op op; op(p); op + op; }',
    '#include "types.cuh"\n__device__ void step(float* p) { first(); put(p, 1.f); }',
  ],
  'run.cuh': ['template <class K> void run(K k) { k<<<1, 64>>>(0); }', 'template <class K> void run(K k) {}'],
  'main.cu': [
    '#include "middle.cuh"\n#include "run.cuh"\n__global__ void fill(float* out) { step(out); }\nvoid go() { run(fill); }',
    '#include "middle.cuh"\n#include "run.cuh"\n__global__ void fill(float* out) { put(out, unit()); }',
  ],
};
const FIRST = Object.fromEntries(Object.entries(VERSIONS).map(([file, [text]]) => [file, text]));

test('after any edits, the cache gives the model that a fresh run gives', async () => {
  const edit = fc.constantFrom(
    ...Object.entries(VERSIONS).flatMap(([file, texts]) => texts.map((text) => ({[file]: text}))),
  );
  const folder = folderOf(FIRST);
  const files = {...FIRST};
  await fc.assert(
    fc.asyncProperty(edit, async (change) => {
      const cached = await modelAt(writeFiles(folder, change), {cache: true});
      expect(cached).toEqual(await modelOf(Object.assign(files, change)));
    }),
    {seed: 2026, numRuns: 300, endOnFailure: true},
  );
});

test('after any renames and deletions too', async () => {
  const name = fc.constantFrom(...Object.keys(VERSIONS), 'other.cu', 'sub/leaf.cuh');
  const folder = folderOf(FIRST);
  const files = {...FIRST};
  await fc.assert(
    fc.asyncProperty(name, name, async (from, to) => {
      // A file that is there moves, or goes if it stays in its place. One that is not there is made.
      const text = files[from] ?? VERSIONS[from]?.at(-1) ?? '';
      const change = from in files ? (from === to ? {} : {[to]: text}) : {[from]: text};
      rmSync(path.join(folder, from), {force: true});
      delete files[from];
      const cached = await modelAt(writeFiles(folder, change), {cache: true});
      expect(JSON.stringify(cached)).toBe(JSON.stringify(await modelOf(Object.assign(files, change))));
    }),
    {seed: 2026, numRuns: 100, endOnFailure: true},
  );
});

const SPACES = [' ', '\t', '\\\n ', '/* a */'];
const BODIES = [
  '__global__ void',
  '__device__ void',
  'void',
  '',
  'OTHER',
  'namespace a {',
  'namespace b {',
  '}',
  '__global__',
];
const define = fc
  .tuple(
    ...[['KERNEL', 'OTHER', 'BEGIN', 'lower', 'KERNEL(x)'], SPACES, BODIES].map((list) => fc.constantFrom(...list)),
  )
  .map((parts) => `#define ${parts.join('')}`);
const HEADERS = ['a.h', 'b.h', 'sub/a.h'];
const line = fc.oneof(
  define,
  fc.constantFrom(...HEADERS.map((name) => `#include "${name}"`)),
  fc.constantFrom('#undef KERNEL', 'KERNEL k(float* p) {}', 'OTHER j() {}', 'lower l() {}', 'BEGIN\nint n;\n}'),
);

test('after any edits to macros, includes and the set of files, the cache gives the model that a fresh run gives', async () => {
  const folder = folderOf({'user.cu': 'KERNEL k(float* p) {}\nOTHER j() {}\nlower l() {}\nBEGIN\nint n;\n}'});
  // Most edits change or drop one line, since a larger one would hide a key that misses something.
  const files = Object.fromEntries([...HEADERS, 'main.cu'].map((name) => [name, []]));
  const edit = fc.tuple(fc.constantFrom(...Object.keys(files)), fc.nat(2), fc.option(line));
  await fc.assert(
    fc.asyncProperty(edit, async ([name, at, text]) => {
      files[name].splice(at, 1, ...(text === null ? [] : [text]));
      if (text === null && at === 0) files[name] = [];
      if (files[name].length > 0) writeFiles(folder, {[name]: files[name].join('\n')});
      else rmSync(path.join(folder, name), {force: true});
      expect(await modelAt(folder, {cache: true})).toEqual(await modelAt(folder));
    }),
    {seed: 2026, numRuns: 400, endOnFailure: true},
  );
});

const KERNEL = (callee) => `#include "h.cuh"\n__global__ void k(float* out) { ${callee}(out); }`;
const WRAPPED = (sign) =>
  `__device__ void inner(float* p) { p[0] ${sign} 1; }\n__device__ void outer(float* p) { inner(p); }`;

test.each([
  [
    'a helper behind one that is unchanged',
    {'h.cuh': WRAPPED('='), 'k.cu': KERNEL('outer')},
    {'h.cuh': WRAPPED('+=')},
    'read-write',
  ],
  [
    'the way into functions that call each other',
    {
      'h.cuh':
        '__device__ void g(float* p);\n__device__ void f(float* p) { p[0] = p[1]; g(p); }\n__device__ void g(float* p) { p[0] = 1; f(p); }',
      'a.cu': KERNEL('f'),
    },
    {'a.cu': KERNEL('g')},
    'read-write',
  ],
  [
    'a comment on one of the functions that call each other',
    {
      'h.cuh': '__device__ void g(float* p);\n__device__ void f(float* p) { p[0] = p[1]; g(p); }',
      'g.cu': '#include "h.cuh"\n__device__ void g(float* p) { p[0] = 1; f(p); }',
      'a.cu': KERNEL('g'),
    },
    {'g.cu': '#include "h.cuh"\n// Sets it.\n__device__ void g(float* p) { p[0] = 1; f(p); }'},
    'read-write',
  ],
])('an edit to %s shows in what the kernel does with its parameter', async (_, files, edit, access) => {
  const folder = folderOf(files);
  await projectAt(folder, {cache: true});
  const cached = await modelAt(writeFiles(folder, edit), {cache: true});
  expect(cached.symbols.find(({name}) => name === 'k').params[0].access).toBe(access);
  expect(cached).toEqual(await modelOf({...files, ...edit}));
});

test('the model is the same whatever the file order, the number of workers and the state of the cache', async () => {
  const folder = folderOf(Object.fromEntries(Object.entries(SAMPLES).reverse()));
  const print = async (options, controls) => JSON.stringify(await modelAt(folder, options, controls));
  const clean = JSON.stringify(await modelOf(SAMPLES));
  expect(await print({}, {workers: 2})).toBe(clean);
  expect(await print({cache: true})).toBe(clean);
  expect(await print({cache: true})).toBe(clean);
  for (const entry of readdirSync(process.env.XDG_CACHE_HOME, {recursive: true, withFileTypes: true}))
    if (entry.isFile()) truncateSync(path.join(entry.parentPath, entry.name), 60);
  expect(await print({cache: true})).toBe(clean);
});

describe('a project that is large enough for a thread of its own', () => {
  const padding = `// ${'x'.repeat(96)}\n`.repeat(9000);
  const files = {'a.cu': '__global__ void k(float* p) { p[0] = 1; }', 'x.h': padding, 'y.h': padding, 'z.h': padding};

  test('gives the same symbols, with and without the cache', async () => {
    const {symbols} = await modelOf({'a.cu': files['a.cu']});
    const folder = folderOf(files);
    for (const cache of [false, true, true]) expect((await modelAt(folder, {cache})).symbols).toEqual(symbols);
  });

  test('still tells a fault in its options from a crash', async () => {
    await expect(projectOf(files, {inventories: {'missing.inv': 'https://example.org/'}})).rejects.toThrow(UsageError);
  });
});
