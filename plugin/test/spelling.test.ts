import fc from 'fast-check';
import leven from 'leven';
import {expect, test} from 'vitest';
import {Speller} from '../src/model/spelling.js';
import {seeded} from './seeded';

test('the speller finds the names that comparing with each of them finds', () => {
  const name = fc.string({unit: fc.constantFrom(...'abAc_'), maxLength: 7});
  fc.assert(
    fc.property(fc.uniqueArray(name, {maxLength: 40}), name, fc.nat(3), (names, wrong, edits) => {
      const distance = (other) => leven(wrong.toLowerCase(), other.toLowerCase());
      const near = names.filter((other) => distance(other) <= edits).sort();
      expect(new Speller(names).within(wrong, edits)).toEqual(near.sort((a, b) => distance(a) - distance(b)));
    }),
    seeded(500),
  );
});
