import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {chmodSync, existsSync, readdirSync, statSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {replaceOutput} from '../src/cli/output.js';
import {folderOf} from './folder';
import {CLI} from './read';
import {KERNEL} from './samples';

test.each([
  ['SIGTERM', 143],
  ['SIGINT', 130],
])('a build that gets %s while Docusaurus works exits with %i, and leaves nothing', async (signal, status) => {
  const [temporary, out] = [folderOf(), path.join(folderOf(), 'site')];
  const build = spawn(process.execPath, [CLI, 'build', folderOf({'a.cu': KERNEL}), '--out', out], {
    env: {...process.env, TMPDIR: temporary},
  });
  const made = () => readdirSync(temporary).filter((name) => name.startsWith('warpdoc-'));
  // Docusaurus makes this folder after it has added its own listeners.
  await expect
    .poll(() => existsSync(path.join(temporary, made()[0] ?? '', '.docusaurus')), {timeout: 60_000})
    .toBe(true);
  build.kill(signal);
  expect([(await once(build, 'exit'))[0], made(), existsSync(out)]).toEqual([status, [], false]);
});

test('a new site replaces an earlier one without touching the folder around it', () => {
  const parent = folderOf();
  const out = path.join(parent, 'out');
  replaceOutput(folderOf({'old/index.html': 'old'}), out);
  const before = [statSync(parent).mtimeMs, statSync(out).ino];
  replaceOutput(folderOf({'index.html': 'new'}), out);
  expect(readdirSync(out).sort()).toEqual(['.nojekyll', '.warpdoc-build', 'index.html']);
  expect([statSync(parent).mtimeMs, statSync(out).ino]).toEqual(before);
});

test('an output folder that cannot be written is refused before the build', () => {
  const parent = folderOf();
  chmodSync(parent, 0o555);
  // No permission keeps root out, so root gives up its rights once the command is loaded.
  const script = `
    const {requireReplaceable} = await import(${JSON.stringify(path.resolve('lib/cli/output.js'))});
    if (process.getuid() === 0) process.setuid(65534);
    requireReplaceable(process.argv[1]);`;
  const {stderr} = spawnSync(process.execPath, ['--input-type=module', '-e', script, path.join(parent, 'out')], {
    encoding: 'utf8',
  });
  expect(stderr).toContain('is not a writable folder (EACCES)');
});
