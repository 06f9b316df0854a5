import {readdirSync, readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {readSavedModel} from '../../lib/sources/saved-model.js';
import {warpdoc} from './read';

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
