import fc from 'fast-check';
import {expect, test} from 'vitest';
import {SECTION_ANCHORS, toAnchors, toPagePaths} from '../src/model/ids.js';
import {read} from './read';
import {seeded} from './seeded';

test('any file names get distinct, plain page paths', () => {
  const name = fc.constantFrom('a', 'A', 'a b', 'a#b', 'a%?:()', 'é', '格子', 'index', 'search', '-', '_');
  fc.assert(
    fc.property(
      fc.array(fc.array(name, {minLength: 1, maxLength: 3}).map((parts) => `${parts.join('/')}.cu`)),
      (files) => {
        const pages = [...toPagePaths(files).values()];
        expect(new Set(pages).size).toBe(pages.length);
        for (const page of pages) expect(page).toMatch(/^(?!search(\/|$))[a-z\d_-]+(\/[a-z\d_-]+)*$/);
      },
    ),
    seeded(300),
  );
});

test("no two symbols of a file share an anchor, and none takes a section's", () => {
  const name = fc.constantFrom('k', 'K', 'k::int', 'k::2', 'k_2', 'overview', 'Overview', '~k', 'operator+', 'größe');
  const sections = Object.values(SECTION_ANCHORS);
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.constantFrom('', 'int', '2', '*'))), (symbols) => {
      const anchors = toAnchors(
        symbols.map(([written]) => written),
        (i) => symbols[i][1],
      );
      expect(new Set([...anchors, ...sections]).size).toBe(symbols.length + new Set(sections).size);
    }),
    seeded(300),
  );
});

test('anchors survive moved lines and a changed signature, and overloads differ', async () => {
  const urlsOf = async (code) => (await read({'Src/My File.CU': code})).symbols.map(({url}) => url);
  expect(await urlsOf('namespace n { __global__ void k(int) {} }')).toEqual(
    await urlsOf('\n\nnamespace n { __global__ void k(float*) {} }'),
  );
  expect(await urlsOf('__global__ void k(int) {}\n__global__ void k(const float*) {}\nvoid overview() {}')).toEqual(
    ['k-int', 'k-float-ptr', 'overview-2'].map((anchor) => `/kernels/src/my-file-cu#${anchor}`),
  );
});

test("a nameless struct's field keeps the anchor of its class", async () => {
  const {symbol} = await read('struct Texel { struct { int row; } place; };');
  expect(symbol('Texel::place::row').id).toBe('a.cu#texel-row');
});
