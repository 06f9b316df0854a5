import {existsSync, mkdirSync, realpathSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';
import {say} from '../pipeline/report.js';
import {askWorkTree, git} from '../sources/git.js';
import {fromFolder} from '../sources/paths.js';
import {PIPELINE} from './gitlab-pipeline.js';
import {setUpGitHub} from './init-github.js';
import {setUpGitLab} from './init-gitlab.js';
import {openFolder} from './open.js';
import {findLocalSource, hasWarpdoc} from './package-manager.js';
import {packTo} from './templates.js';

const HOSTS = {github: setUpGitHub, gitlab: setUpGitLab};
type Host = keyof typeof HOSTS;

interface InitFlags {
  package?: string;
  host?: Host;
}

/** A GitLab server may have any name, so its pipeline file tells where the name does not. */
function findHost(root: string): Host {
  const origin = git(root, 'remote', 'get-url', 'origin') ?? '';
  // Both `https://user@host/path` and `user@host:path`.
  const server = /^(?:[\w+]+:\/\/)?(?:[^/]*@)?([^/:]*)/.exec(origin)![1]!;
  if (/github/i.test(server)) return 'github';
  return /gitlab/i.test(server) || existsSync(path.join(root, PIPELINE)) ? 'gitlab' : 'github';
}

export async function run(dir: string, flags: InitFlags): Promise<void> {
  const {folder, reference} = await openFolder(dir, {});
  const root = git(folder, 'rev-parse', '--show-toplevel');
  if (!root) throw new UsageError(`${folder} is in no git repository.`);
  const host = flags.host ?? findHost(root);
  const archive = flags.package || hasWarpdoc(root) ? undefined : `.${host}/warpdoc.tgz`;
  const {files, notes, addition} = HOSTS[host]({
    root,
    sources: fromFolder(root, realpathSync(folder)) || '.',
    base: reference.base,
    source: archive ? `./${archive}` : (flags.package ?? ''),
  });

  const paths = [...Object.keys(files), ...(archive ? [archive] : [])];
  // Messages name the folder of the scripts, and not each file in it.
  const names = [...new Set(paths.map((file) => file.replace(/(?<=\/warpdoc)\/.*/, '')))];
  const existing = names.filter((name) => existsSync(path.join(root, name)));
  if (existing.length > 0)
    throw new UsageError(`Nothing was written, because ${existing.join(' and ')} would be overwritten.`);
  if (archive) packTo(path.join(root, archive));
  for (const file of paths) mkdirSync(path.dirname(path.join(root, file)), {recursive: true});
  for (const [file, text] of Object.entries(files)) writeFileSync(path.join(root, file), text, {flag: 'wx'});

  if (names.length > 0) {
    say(`warpdoc: wrote ${names.join(', ')}. Commit ${names.length > 1 ? 'them' : 'it'}.`);
    const ignored = askWorkTree(root, 'check-ignore', '--', ...names)?.split('\n');
    if (ignored) say(`warpdoc: warning: git ignores ${ignored.join(' and ')}. Use "git add --force".`);
  }
  const local = findLocalSource(root);
  if (local)
    say(
      `warpdoc: warning: package.json takes warpdoc from ${local}, which CI can't reach. Run "npm pack" in warpdoc's clone, move the archive into this repository, install it from there, and commit it.`,
    );
  for (const note of notes) say(`warpdoc: ${note}`);
  if (addition) process.stdout.write(addition);
}
