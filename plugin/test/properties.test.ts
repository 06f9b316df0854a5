import {readdirSync, readFileSync, truncateSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {readComment} from '../src/comments/comment.js';
import {partsOfDoc, plainText} from '../src/model/doc.js';
import {SECTION_ANCHORS, toAnchors, toPagePaths} from '../src/model/ids.js';
import {lex} from '../src/languages/cpp/preprocess/lexer.js';
import {mask} from '../src/languages/cpp/syntax/mask.js';
import {Stream} from '../src/languages/cpp/syntax/stream.js';
import {cuda} from '../src/libraries/cuda.js';
import {Lines} from '../src/sources/lines.js';
import {folderOf} from './folder';
import {modelAt, modelOf} from './read';

const SAMPLES = Object.fromEntries(
  readdirSync('src/kernels', {recursive: true})
    .filter((file) => /\.(?!md)\w+$/.test(file))
    .map((file) => [file, readFileSync(path.join('src/kernels', file), 'utf8')]),
);
const fuzzMs = 60_000 * Number(process.env.FUZZ_MINUTES ?? 0);
const seeded = (numRuns) => ({seed: 2026, numRuns});

const NOISE = [
  '',
  '{',
  '}',
  '(',
  ')',
  '<',
  '>',
  '<<<',
  '"',
  "'''",
  '/*',
  '#if A\n',
  '#else\n',
  '\n#define ',
  ';',
  '::',
  ',',
  '=',
  'template ',
  'requires ',
  '/** @param a, @if x @code \\f$ <b> [a]: @ref ',
  '/// @cond @xrefitem @page p @link {#a} ',
  '"""\n=== ===\na   b\n=== ===\n+--+\n',
  'operator',
  'struct ',
  '\\',
  '@',
  '[',
];
const mutated = fc
  .tuple(
    fc.constantFrom(...Object.keys(SAMPLES)),
    fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 5, 40, 5000), fc.constantFrom(...NOISE)), {
      minLength: 1,
      maxLength: 6,
    }),
  )
  .map(([file, edits]) => [
    file,
    edits.reduce(
      (text, [seed, length, noise]) =>
        text.slice(0, seed % (text.length + 1)) + noise + text.slice((seed % (text.length + 1)) + length),
      SAMPLES[file],
    ),
  ]);

test('every masked word leads back to its place in the file', () => {
  fc.assert(
    fc.property(mutated, ([, text]) => {
      const {tokens} = lex(text);
      const words = mask(new Stream(tokens, new Lines(text), 1000), {from: 0, to: tokens.length}, 'file', cuda);
      words.forEach(({from, to}, i) => {
        expect(text.startsWith(tokens[from].text, tokens[from].at)).toBe(true);
        expect(to).toBeGreaterThan(from);
        expect(from).toBeGreaterThanOrEqual(words[i - 1]?.from ?? 0);
      });
    }),
    seeded(200),
  );
});

test(
  'a truncated or mutated source is read without a crash, and every edge has both ends',
  async () => {
    await fc.assert(
      fc.asyncProperty(mutated, async ([file, text]) => {
        const {symbols, calls, launches, diagnostics} = await modelOf({[file]: text});
        const ids = new Set(symbols.map(({id}) => id));
        expect(diagnostics.filter(({rule}) => rule === 'skipped-file')).toEqual([]);
        expect(ids.size).toBe(symbols.length);
        expect(
          [...calls.flatMap(({from, to}) => [from, to]), ...launches.map(({kernel}) => kernel)].filter(
            (id) => !ids.has(id),
          ),
        ).toEqual([]);
      }),
      // FUZZ_MINUTES=10 makes it a long run.
      fuzzMs ? {...seeded(1e9), interruptAfterTimeLimit: fuzzMs} : seeded(300),
    );
  },
  fuzzMs + 120_000,
);

test('line ends, a byte order mark and indentation change no fact', async () => {
  const clean = await modelOf(SAMPLES);
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('', '\uFEFF'),
      fc.constantFrom('  ', '\t', '     '),
      async (end, mark, indent) => {
        const reformat = (file, text) =>
          mark +
          (file.endsWith('.py')
            ? text
            : text.replace(/^( {2})+/gm, (margin) => indent.repeat(margin.length / 2))
          ).replaceAll('\n', end);
        expect(
          await modelOf(
            Object.fromEntries(Object.entries(SAMPLES).map(([file, text]) => [file, reformat(file, text)])),
          ),
        ).toEqual(clean);
      },
    ),
    seeded(8),
  );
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

test('no word of a comment is lost', () => {
  const forms = [
    'W',
    'W.',
    '\n\nW',
    '@p W',
    '\\b W',
    '`W`',
    '*W*',
    '<W>',
    '<tt>W</tt>',
    '<i>W',
    '\n- W',
    '\n@note W',
    '\n@param n W',
    '\n@return W',
    '\n@retval W',
    '\n@par W\n',
    '\n@see W',
    '@W',
    '\\f$W\\f$',
    '$W$',
    '\n@code\nW\n@endcode\n',
    '@ref W',
    '[W]',
    '\n[W]: x\n',
    '\n<ul><li>W</ul>',
    '\n# W\n',
    '| W |',
    '{W}',
    '\n@author W',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...forms), {minLength: 1, maxLength: 10}), (chosen) => {
      const {doc} = readComment(`/** ${chosen.map((form, i) => form.replace('W', `word${i}x`)).join(' ')} */`, {});
      const text = partsOfDoc(doc).map(plainText).join(' ');
      expect(chosen.map((_, i) => `word${i}x`).filter((word) => !text.includes(word))).toEqual([]);
    }),
    seeded(1500),
  );
});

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
