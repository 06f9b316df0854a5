import {readdirSync, readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {modelAt} from './read';

// Each folder of cases/ has sources and an expected.json, whose rows must each match a row of the model's table of
// that name, and whose rows under "absent" must match none. White space does not count, "~text" means "contains",
// and null means absent.
const tight = (text) => text.replace(/\s+/g, '');

function matches(actual, expected) {
  if (expected === null) return [undefined, null, false, ''].includes(actual);
  if (typeof expected === 'string')
    return (
      typeof actual === 'string' &&
      (expected[0] === '~' ? tight(actual).includes(tight(expected.slice(1))) : tight(actual) === tight(expected))
    );
  if (Array.isArray(expected)) {
    const items = typeof expected[0] === 'string' ? expected.filter((item) => actual?.includes(item)) : (actual ?? []);
    return (actual ?? []).length === expected.length && expected.every((item, i) => matches(items[i], item));
  }
  return typeof expected === 'object'
    ? Object.keys(expected).every((key) => matches(actual?.[key], expected[key]))
    : actual === expected;
}

test.each(readdirSync('plugin/test/cases'))('%s', async (name) => {
  const folder = `plugin/test/cases/${name}`;
  const model = await modelAt(folder);
  const symbolOf = (id) => model.symbols.find((symbol) => symbol.id === id);
  const resolve = (row) => ({
    ...row,
    from: symbolOf(row.from),
    to: symbolOf(row.to),
    kernel: symbolOf(row.kernel),
    twins: row.twins?.map(symbolOf),
  });
  const {absent = {}, ...present} = JSON.parse(readFileSync(`${folder}/expected.json`, 'utf8'));
  const select = (tables, isFound) =>
    Object.entries(tables).flatMap(([table, rows]) =>
      rows.filter((row) => model[table].some((other) => matches(resolve(other), row)) === isFound),
    );
  expect({missing: select(present, false), unwanted: select(absent, true)}).toEqual({missing: [], unwanted: []});
});
