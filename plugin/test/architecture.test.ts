// The invariants that docs/architecture.md names.
import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {DIALECTS} from '../src/libraries/index.js';
import {toModel} from '../src/model/to-model.js';
import {folderOf} from './folder';
import {modelAt, projectAt} from './read';
import {siteOf} from './site';

const SOURCES = new Map(
  readdirSync('plugin/src', {recursive: true})
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [
      file.replaceAll(path.sep, '/').replace(/\.tsx?$/, ''),
      readFileSync(path.join('plugin/src', file), 'utf8'),
    ]),
);
const FOLDERS = ['src/kernels', 'plugin/test/cases', 'plugin/test/releases/1/sources'];

test('no module imports itself through others, not even for a type', () => {
  const importsOf = (name) =>
    [...(SOURCES.get(name) ?? '').matchAll(/from '(?:(\.[^']*)\.js|@(theme\/Warpdoc[^']*))'/g)].map(
      ([, relative, component]) => component ?? path.posix.join(name, '..', relative),
    );
  const cycles = [];
  const seen = new Set();
  const visit = (name, trail) => {
    if (trail.includes(name)) cycles.push([...trail.slice(trail.indexOf(name)), name].join(' > '));
    else if (seen.size < seen.add(name).size) for (const next of importsOf(name)) visit(next, [...trail, name]);
  };
  for (const name of SOURCES.keys()) visit(name, []);
  expect(importsOf('pipeline/make-reference')).toContain('link/index');
  expect(cycles).toEqual([]);
});

test('no code outside libraries/ asks which dialect or language it has', () => {
  const asks = new RegExp(`([!=]==|case) '(${DIALECTS.map(({id}) => id).join('|')})'`);
  expect(
    [...SOURCES].filter(([name, text]) => !name.startsWith('libraries/') && asks.test(text)).map(([name]) => name),
  ).toEqual([]);
});

test.each(FOLDERS)(
  'the site and the model of %s are the same from a frozen JSON copy of its reference',
  async (folder) => {
    const project = await projectAt(folder);
    const reference = JSON.parse(JSON.stringify(project.reference), (_, value) => Object.freeze(value));
    expect(await siteOf({...project, reference})).toEqual(await siteOf(project));
    expect(toModel(reference)).toEqual(toModel(project.reference));
  },
);

const chain = (count, write) => Array.from({length: count}, (_, i) => write(i)).join('\n');
/** Look-ups that run into a cycle or a depth limit, each entered at several places. */
const TANGLED = {
  'a.cuh': `struct A : B { __device__ void a() {} }; struct B : C { __device__ void b() {} }; struct C : A { __device__ void c() {} };
    struct D0 { __device__ void deep() {} using Self = D0; };\n${chain(30, (i) => `struct D${i + 1} : D${i} {}; using E${i + 1} = D${i + 1}::Self;`)}
    namespace p { namespace r = q::r; } namespace q { namespace r = p::r; }`,
  'b.cu': `#include "a.cuh"\n${chain(30, (i) => `__global__ void k${i}(D${i + 1} d, E${i + 1} e, ${'ABC'[i % 3]} x) { d.deep(); e.deep(); x.a(); x.b(); x.c(); p::r::f(); }`)}`,
};

test.each([...FOLDERS, folderOf(TANGLED)].map((folder, i) => [i, folder]))(
  'linking in any order gives the same model (%i)',
  async (_, folder) => {
    const inOrder = await modelAt(folder);
    expect(inOrder.calls.length + inOrder.launches.length).toBeGreaterThan(0);
    for (const seed of [1, 2, 3]) {
      const shuffle = (items) =>
        fc.sample(fc.shuffledSubarray(items, {minLength: items.length}), {seed, numRuns: 1})[0];
      expect(await modelAt(folder, {}, {shuffle})).toEqual(inOrder);
    }
  },
);
