import {readdirSync, readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {pack} from '../../lib/docusaurus/data-folder.js';
import {openSearch} from '../../lib/pages/client.js';
import {readSavedModel} from '../../lib/sources/saved-model.js';
import {projectOf, warpdoc} from './read';
import {siteOf} from './site';

// Each folder holds what a user could have stored with that format version: sources, their options and sidecar, and a model.
describe.each(readdirSync('plugin/test/releases'))('format version %s', (version) => {
  const [sources, saved] = ['sources', 'model.json'].map((name) => `plugin/test/releases/${version}/${name}`);
  const model = JSON.parse(readFileSync(saved, 'utf8'));

  test('its model opens whole', () => {
    expect(readSavedModel(saved)).toMatchObject(model);
  });

  test('its options and sidecar give the same fields, addresses and anchors, and so no diff', () => {
    expect(JSON.parse(warpdoc('json', sources).stdout)).toMatchObject(model);
    expect(warpdoc('diff', saved, sources, '--format', 'json').stdout).toBe('{"changes":[]}\n');
  });
});

test('openSearch needs no more than a function that fetches JSON', async () => {
  const {data} = await siteOf(await projectOf('__global__ void blend() {}'));
  const engine = await openSearch(
    async (address) => JSON.parse(pack(data.get(address))),
    '/kernels/warpdoc-data/search',
  );
  expect((await engine.search('blend', 5)).hits).toMatchObject([{name: 'blend'}]);
});
