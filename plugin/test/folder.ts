import {mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';

const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'warpdoc-test-')));
process.on('exit', () => rmSync(root, {recursive: true, force: true}));
// Tests leave the user's own cache alone.
process.env.XDG_CACHE_HOME = path.join(root, 'cache');

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), {recursive: true});
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** A new folder with these files in it. */
export function folderOf(files = {}) {
  return writeFiles(mkdtempSync(path.join(root, 'f')), files);
}
