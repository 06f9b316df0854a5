import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {createCommands} from '../src/cli/commands.js';
import warpdoc from '../../lib/docusaurus/entry.cjs';
import {optionsSchema} from '../src/model/options.js';
import {modelSchema} from '../src/model/schema.js';
import {FEATURES} from '../src/model/constants.js';
import {DIALECTS} from '../src/libraries/index.js';
import {RULES} from '../src/review/checks/index.js';

const pageOf = (name) => readFileSync(`docs/${name}.md`, 'utf8');
/** What stands under a `##` heading of a page, with its subsections. */
const sectionOf = (name, heading) =>
  pageOf(name)
    .split(/^## /m)
    .find((text) => text.startsWith(`${heading}\n`));
/** The table rows that start with code, as their cells without backticks. */
const rowsOf = (text) =>
  [...text.matchAll(/^\| (`.*)\|$/gm)].map(([, row]) => row.split('|').map((cell) => cell.trim().replaceAll('`', '')));

test('the options page has every option with its default', () => {
  const defaults = optionsSchema.parse({});
  const written = Object.fromEntries(rowsOf(pageOf('options')).map(([name, value]) => [name, value]));
  expect(written).toEqual(
    Object.fromEntries(Object.keys(optionsSchema.shape).map((name) => [name, JSON.stringify(defaults[name]) ?? ''])),
  );
});

test('the commands page has every command with its flags', () => {
  const [shared, ...sections] = pageOf('commands').split(/^## /m);
  const written = sections.map((text) => [
    text.split('\n')[0],
    rowsOf(text.startsWith('init') ? text : shared + text)
      .map(([flag]) => flag.split(' ')[0])
      .sort(),
  ]);
  expect(written).toEqual(
    createCommands().commands.map((command) => [command.name(), command.options.map(({long}) => long).sort()]),
  );
});

test('the review page has every rule with its severity', () => {
  expect(
    rowsOf(sectionOf('review', 'Check the documentation'))
      .map((row) => row.slice(0, 2))
      .sort(),
  ).toEqual(RULES.map(({name, severity}) => [name, severity]).sort());
});

test('the manual names every feature, dialect, safe component and model field', () => {
  expect(rowsOf(sectionOf('kernels', 'Features')).map(([name]) => name)).toEqual(FEATURES);
  expect(DIALECTS.filter(({id}) => !pageOf('dialects').includes(`\`${id}\``))).toEqual([]);
  expect(sectionOf('publishing', 'Change the look').match(/(?<=^\| `)Warpdoc\/\w+/gm)).toEqual(
    Object.keys(warpdoc.getSwizzleConfig().components),
  );
  const fields = [];
  JSON.stringify(
    modelSchema.toJSONSchema(),
    (key, value) => (key === 'properties' && fields.push(...Object.keys(value)), value),
  );
  expect(fields.filter((field) => !new RegExp(`[\`{ ]${field}[\`,}]`).test(pageOf('model')))).toEqual([]);
});
