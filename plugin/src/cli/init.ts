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
import {askWorkTree, git} from '../sources/git.js';
import {makeTemporaryFolder} from '../sources/temporary.js';
import {openFolder} from './open.js';
import {findRivals, readPagesBranch, type Rival} from './rivals.js';

interface InitFlags {
  package?: string;
}

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const ARCHIVE = '.github/warpdoc.tgz';
/** On the gh-pages branch, where its root is taken. */
const FOLDER = 'warpdoc';
const SCRIPTS = '.github/warpdoc';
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

/** The site's folder on the gh-pages branch, and the reason for it. It is the root unless that is taken. */
function chooseFolder(root: string, base: string, rivals: Rival[]): [folder: string, reason?: string] {
  const branch = readPagesBranch(root);
  const needed = /^(index\.\w+|readme\.\w+|404\.html|assets|docs|_config\.yml)$/i;
  const rival = rivals.find(({takesRoot, cure}) => takesRoot || cure(FOLDER));
  const reason = rival
    ? `${rival.file} publishes to its root`
    : !branch
      ? 'this clone does not fetch that branch, so its root may be taken'
      : !branch.isOurs && branch.names.some((name) => needed.test(name) || name === base.split('/')[1])
        ? 'another site is at its root'
        : undefined;
  return reason ? [FOLDER, reason] : [''];
}

export async function run(dir: string, flags: InitFlags): Promise<void> {
  const {folder, reference} = await openFolder(dir, {});
  const root = git(folder, 'rev-parse', '--show-toplevel');
  if (!root) throw new UsageError(`${folder} is in no git repository.`);
  const manifest = path.join(root, 'package.json');
  const isInstalled = existsSync(manifest) && readFileSync(manifest, 'utf8').includes('"docusaurus-plugin-warpdoc"');
  const isPacked = !isInstalled && !flags.package;
  const files = [...WORKFLOWS.map((name) => `.github/workflows/${name}`), SCRIPTS, ...(isPacked ? [ARCHIVE] : [])];
  const existing = files.filter((file) => existsSync(path.join(root, file)));
  if (existing.length > 0)
    throw new UsageError(`Nothing was written, because ${existing.join(' and ')} would be overwritten.`);

  const sources = toScalar(path.relative(root, realpathSync(folder)).split(path.sep).join('/') || '.');
  const source = toScalar(flags.package ?? (isPacked ? `./${ARCHIVE}` : ''));
  const branch = git(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace('origin/', '') ?? 'main';
  const branches = /^(main|master)$/.test(branch) ? 'main, master' : toScalar(branch);
  const rivals = findRivals(root);
  const [siteFolder, reason] = chooseFolder(root, reference.base, rivals);
  mkdirSync(path.join(root, '.github/workflows'), {recursive: true});
  cpSync(path.join(PACKAGE, 'lib/workflows/warpdoc'), path.join(root, SCRIPTS), {recursive: true});
  if (isPacked) packTo(path.join(root, ARCHIVE));
  for (const name of WORKFLOWS) {
    const text = readFileSync(path.join(PACKAGE, 'lib/workflows', name), 'utf8')
      .replace('SOURCES: .', () => `SOURCES: ${sources}`)
      .replace("WARPDOC: ''", () => `WARPDOC: ${source}`)
      .replace("SITE_FOLDER: ''", (empty) => (siteFolder ? `SITE_FOLDER: ${siteFolder}` : empty))
      .replace('[main, master]', () => `[${branches}]`);
    writeFileSync(path.join(root, '.github/workflows', name), text, {flag: 'wx'});
  }
  const served = rivals.find(({bypassesBranch}) => bypassesBranch);
  say(
    `warpdoc: wrote ${files.join(', ')}. Commit them${served ? '' : ', and after the first run have GitHub Pages serve the gh-pages branch'}.`,
  );
  const ignored = askWorkTree(root, 'check-ignore', '--', ...files)?.split('\n');
  if (ignored) say(`warpdoc: warning: git ignores ${ignored.join(' and ')}. Use "git add --force".`);
  if (siteFolder)
    say(
      `warpdoc: the site goes into the folder ${siteFolder}/ of gh-pages, because ${reason}. To move it, set SITE_FOLDER in both workflows.`,
    );
  for (const {file, name, cure} of rivals)
    if (cure(siteFolder))
      say(`warpdoc: warning: "${name}" in ${file} would erase this site each time it runs. ${cure(siteFolder)}`);
  if (served)
    say(
      `warpdoc: warning: going by ${served.file}, GitHub Pages may already serve a site from ${served.name}. If so, serving the gh-pages branch would take that site down: run "warpdoc build" into a folder of that site instead.`,
    );
}
