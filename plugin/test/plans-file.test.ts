import {expect, test} from 'vitest';
import {readBook, writeBook} from '../src/query/book-file.js';

test('the file of plans has each step once, and reads back whole', () => {
  const step = {kind: 'call', plan: 3, args: [null, {kind: 'constant', value: 1}], fills: [[], null]};
  const data = {
    plans: [0, 1].map((symbol) => ({symbol, steps: [structuredClone(step)]})),
    symbols: {0: {text: 'a'}},
    files: {},
  };
  const json = writeBook(data);
  expect([readBook(JSON.parse(json)), json.match(/"call"/g).length]).toEqual([data, 1]);
});
