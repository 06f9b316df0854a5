import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {diffModels} from '../src/review/diff/index.js';
import {folderOf} from './folder';
import {modelOf} from './read';
import {skipWithout} from './tools';

const seed = Number(process.env.SEED ?? 2026);
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|#(?: |include|pragma once).*|".*?"|(\b\d+\b|(?<= )[-+*](?= ))/g;
const SWAPS = {'+': '-', '-': '+', '*': '+'};

function samplesIn(folder, names) {
  return Object.fromEntries(names.map((name) => [name, readFileSync(`src/kernels/${folder}/${name}`, 'utf8')]));
}

/** Copies of the files, each with one number or one operator changed. */
function mutantsOf(files, count) {
  const all = Object.entries(files).flatMap(([name, text]) =>
    [...text.matchAll(TOKEN)].flatMap(({1: token, index}) => {
      const other = token && (SWAPS[token] ?? (token * 2 || 1));
      return token ? {...files, [name]: text.slice(0, index) + other + text.slice(index + token.length)} : [];
    }),
  );
  return fc.sample(fc.shuffledSubarray(all, {minLength: count, maxLength: count}), {seed, numRuns: 1})[0];
}

function kernelsIn(changes) {
  const places = changes.flatMap(({after, affects = []}) => [after, ...affects]);
  return places.flatMap((place) => (place?.role === 'kernel' ? place.name.replace(/.*::/, '') : []));
}

/** The PTX of each kernel, by its mangled name. */
function compile(files) {
  const cwd = folderOf(files);
  const {status} = spawnSync('nvcc', ['-ptx', 'reduce.cu'], {cwd});
  const ptx = status === 0 ? readFileSync(`${cwd}/reduce.ptx`, 'utf8') : '';
  return new Map(Array.from(ptx.matchAll(/\.entry (\w+)[^]*?^\}/gm), ([code, name]) => [name, code]));
}

test('every kernel whose PTX a mutant changes is named', async (context) => {
  skipWithout(context, 'nvcc', ['nvcc', '--version']);
  const files = samplesIn('cuda', ['reduce.cu', 'warp.cuh']);
  const [before, model] = [compile(files), await modelOf(files)];
  let differing = 0;
  for (const mutant of mutantsOf(files, 8)) {
    const named = kernelsIn(diffModels(model, await modelOf(mutant)));
    const changed = [...compile(mutant)].filter(([name, code]) => before.get(name) !== code).map(([name]) => name);
    differing += changed.length;
    expect(changed.filter((mangled) => !named.some((name) => mangled.includes(name.length + name)))).toEqual([]);
  }
  expect(differing).toBeGreaterThan(0);
}, 120_000);

test.each([
  ['cuda', ['matmul.cu', 'stencil.cu', 'warp.cuh']],
  ['triton', ['reduction.py']],
  ['numba_cuda', ['linalg.py', 'stencil.py']],
])('no mutant of the %s samples goes unnoticed', async (folder, names) => {
  const files = samplesIn(folder, names);
  const model = await modelOf(files);
  for (const mutant of mutantsOf(files, 5)) expect(diffModels(model, await modelOf(mutant))).not.toEqual([]);
});
