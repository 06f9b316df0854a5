/** What `init` takes from the running copy of warpdoc. */
import {execSync} from 'node:child_process';
import {constants, copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {makeTemporaryFolder} from '../sources/temporary.js';

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const TEMPLATES = path.join(PACKAGE, 'lib/workflows');

/** A template's text, in which each key of `changes` is replaced by its value. */
export function fillTemplate(name: string, changes: Record<string, string> = {}): string {
  const text = readFileSync(path.join(TEMPLATES, name), 'utf8');
  const keys = Object.keys(changes).map((key) => key.replace(/[^\w\s]/g, '\\$&'));
  // One pass, so that a value is never taken for another key.
  return keys.length > 0 ? text.replace(new RegExp(keys.join('|'), 'g'), (key) => changes[key]!) : text;
}

/** The texts of a folder of scripts, by the paths that they get in the repository. */
export function readScripts(folder: string, target: string): Record<string, string> {
  const names = readdirSync(path.join(TEMPLATES, folder));
  return Object.fromEntries(names.map((name) => [`${target}/${name}`, fillTemplate(`${folder}/${name}`)]));
}

/** The packages that build a site, each as `name@version` in the version that this release was tested with. */
export function readTestedPackages(): string[] {
  return JSON.parse(fillTemplate('tested.json')) as string[];
}

/** Packs the running copy, without the scripts that would build it anew. */
export function packTo(target: string): void {
  const {folder, remove} = makeTemporaryFolder();
  const manifest = JSON.parse(readFileSync(path.join(PACKAGE, 'package.json'), 'utf8')) as object;
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({...manifest, scripts: {}, devDependencies: {}}));
  for (const name of ['lib', 'LICENSE']) cpSync(path.join(PACKAGE, name), path.join(folder, name), {recursive: true});
  const archive = execSync('npm pack --silent', {cwd: folder, encoding: 'utf8'}).trim();
  mkdirSync(path.dirname(target), {recursive: true});
  copyFileSync(path.join(folder, archive), target, constants.COPYFILE_EXCL);
  remove();
}
