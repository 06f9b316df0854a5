import fc from 'fast-check';
import {expect, test} from 'vitest';
import {lex} from '../src/languages/cpp/preprocess/lexer.js';
import {mask} from '../src/languages/cpp/syntax/mask.js';
import {Stream} from '../src/languages/cpp/syntax/stream.js';
import {cuda} from '../src/libraries/cuda.js';
import {Lines} from '../src/sources/lines.js';
import {modelOf} from './read';
import {SAMPLES} from './samples';
import {seeded} from './seeded';

const fuzzMs = 60_000 * Number(process.env.FUZZ_MINUTES ?? 0);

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
