import {execSync} from 'node:child_process';
import {
  constants,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {UsageError} from '../model/diagnostics.js';
import {say} from '../pipeline/report.js';
import {git} from '../sources/git.js';
import {makeTemporaryFolder} from '../sources/temporary.js';
import {openFolder} from './open.js';

interface InitFlags {
  package?: string;
}

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const ARCHIVE = '.github/warpdoc.tgz';
const WORKFLOWS = ['docs-build.yml', 'docs-publish.yml'];

/** Packs the running copy, without the scripts that would build it anew. */
function packTo(target: string): void {
  const {folder, remove} = makeTemporaryFolder();
  const manifest = JSON.parse(readFileSync(path.join(PACKAGE, 'package.json'), 'utf8')) as object;
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({...manifest, scripts: {}, devDependencies: {}}));
  for (const name of ['lib', 'LICENSE']) cpSync(path.join(PACKAGE, name), path.join(folder, name), {recursive: true});
  const archive = execSync('npm pack --silent', {cwd: folder, encoding: 'utf8'}).trim();
  copyFileSync(path.join(folder, archive), target, constants.COPYFILE_EXCL);
  remove();
}

/** A value in a workflow. GitHub would evaluate `${{` in it, whatever its quotes. */
function toScalar(text: string): string {
  if (text.includes('${{')) throw new UsageError(`A workflow cannot hold "${text}", because of the "\${{" in it.`);
  return JSON.stringify(text);
}

export async function run(dir: string, flags: InitFlags): Promise<void> {
  const {folder} = await openFolder(dir, {});
  const root = git(folder, 'rev-parse', '--show-toplevel');
  if (!root) throw new UsageError(`${folder} is in no git repository.`);
  const manifest = path.join(root, 'package.json');
  const isInstalled = existsSync(manifest) && readFileSync(manifest, 'utf8').includes('"docusaurus-plugin-warpdoc"');
  const isPacked = !isInstalled && !flags.package;
  const files = [...WORKFLOWS.map((name) => `.github/workflows/${name}`), ...(isPacked ? [ARCHIVE] : [])];
  const existing = files.filter((file) => existsSync(path.join(root, file)));
  if (existing.length > 0)
    throw new UsageError(`Nothing was written, because ${existing.join(' and ')} would be overwritten.`);

  const sources = toScalar(path.relative(root, realpathSync(folder)).split(path.sep).join('/') || '.');
  const source = toScalar(flags.package ?? (isPacked ? `./${ARCHIVE}` : ''));
  const branch = git(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace('origin/', '') ?? 'main';
  const branches = /^(main|master)$/.test(branch) ? 'main, master' : toScalar(branch);
  mkdirSync(path.join(root, '.github/workflows'), {recursive: true});
  if (isPacked) packTo(path.join(root, ARCHIVE));
  for (const name of WORKFLOWS) {
    const text = readFileSync(path.join(PACKAGE, 'lib/workflows', name), 'utf8')
      .replace('SOURCES: .', () => `SOURCES: ${sources}`)
      .replace("WARPDOC: ''", () => `WARPDOC: ${source}`)
      .replace('[main, master]', () => `[${branches}]`);
    writeFileSync(path.join(root, '.github/workflows', name), text, {flag: 'wx'});
  }
  say(
    `warpdoc: wrote ${files.join(', ')}. Commit them, and after the first run have GitHub Pages serve the gh-pages branch.`,
  );
}
