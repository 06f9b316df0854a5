import fc from 'fast-check';
import {expect, test} from 'vitest';
import {modelOf, read} from './read';
import {KERNEL, SAMPLES} from './samples';
import {seeded} from './seeded';

test('the encoding option reads Latin-1', async () => {
  const model = await read({'a.cu': Buffer.from(`// Größe.\n${KERNEL}`, 'latin1')}, {encoding: 'latin1'});
  expect([model.symbol('k').doc.text, model.diagnostics]).toEqual(['Größe.', []]);
});

test("a licence header's odd bytes are one line for the whole run", async () => {
  const file = Buffer.from('// Copyright \xa9 Acme\n__global__ void k() {}', 'latin1');
  expect((await read({'a.cu': file, 'b.cu': file})).diagnostics).toMatchObject([
    {message: expect.stringContaining('2 files')},
  ]);
});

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
