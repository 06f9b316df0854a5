/** Finds what else a repository publishes on GitHub Pages, so that `init` can keep out of its way. */
import {readFileSync} from 'node:fs';
import path from 'node:path';
import {parseDocument} from 'yaml';
import {uniqueBy} from '../model/collections.js';
import {decode} from '../sources/decode.js';
import {askWorkTree, git} from '../sources/git.js';
import {hasDocusaurus} from './package-manager.js';

export interface Rival {
  file: string;
  /** The command or the action. */
  name: string;
  /** It writes to the root of the branch. */
  takesRoot: boolean;
  /** Given the site's folder: how to keep it from being erased. Undefined if it is safe. */
  cure(folder: string): string | undefined;
  /** Pages serves no gh-pages branch, but what this workflow deploys, or this committed site. */
  bypass?: 'workflow' | 'commit';
  /** The folder that it uploads for a workflow to deploy. */
  uploads?: string;
}

type Inputs = Record<string, unknown>;
type Judge = (inputs: Inputs) => Omit<Rival, 'file' | 'name'> | undefined;

const isOn = (input: unknown): boolean => `${input}` === 'true';
const isRoot = (folder: unknown): boolean => /^[./]*$/.test(`${folder ?? ''}`);
const isPages = (branch: unknown, repository: unknown): boolean =>
  !repository && /^gh-pages$|\$\{\{/.test(`${branch ?? 'gh-pages'}`);

const DEPLOYS_PAGES = {takesRoot: false, cure: () => undefined, bypass: 'workflow'} as const;

/** Each action by its name, with what its inputs make it do. */
const ACTIONS: Record<string, Judge> = {
  'peaceiris/actions-gh-pages': (inputs) =>
    isPages(inputs.publish_branch, inputs.external_repository)
      ? {
          takesRoot: isRoot(inputs.destination_dir),
          cure: () =>
            isOn(inputs.force_orphan)
              ? 'Take out its "force_orphan", and give it "keep_files: true".'
              : isRoot(inputs.destination_dir) && !isOn(inputs.keep_files)
                ? 'Give it "keep_files: true".'
                : undefined,
        }
      : undefined,
  'jamesives/github-pages-deploy-action': (inputs) =>
    isPages(inputs.branch, inputs['repository-name'])
      ? {
          takesRoot: isRoot(inputs['target-folder']),
          cure: (folder) =>
            isRoot(inputs['target-folder']) &&
            isOn(inputs.clean ?? true) &&
            !`${inputs['clean-exclude']}`.includes(folder)
              ? `Give it "clean-exclude: ${folder}/".`
              : undefined,
        }
      : undefined,
  'crazy-max/ghaction-github-pages': (inputs) =>
    isPages(inputs.target_branch, inputs.repo)
      ? {takesRoot: true, cure: () => (isOn(inputs.keep_history) ? undefined : 'Give it "keep_history: true".')}
      : undefined,
  'mhausenblas/mkdocs-deploy-gh-pages': () => ({takesRoot: true, cure: publishOtherwise}),
  'denvercoder1/doxygen-github-pages-action': (inputs) =>
    isPages(inputs.branch, undefined) && isRoot(inputs.target_folder)
      ? {takesRoot: true, cure: publishOtherwise}
      : undefined,
  'ad-m/github-push-action': (inputs) =>
    inputs.branch === 'gh-pages'
      ? {takesRoot: true, cure: isOn(inputs.force) ? publishOtherwise : () => undefined}
      : undefined,
  'actions/deploy-pages': () => DEPLOYS_PAGES,
  'actions/upload-pages-artifact': (inputs) => ({...DEPLOYS_PAGES, uploads: `${inputs.path ?? '_site'}`}),
};

function publishOtherwise(folder: string): string {
  return `Publish that site with a step that spares other folders, such as JamesIves/github-pages-deploy-action with "clean-exclude: ${folder}/".`;
}

/** Commands that publish to the root, and whether they replace the whole branch. */
const COMMANDS: [command: RegExp, erases: boolean][] = [
  [
    /(\bmkdocs\b[^&;]*?)?\bgh-deploy\b[^&;]*|\bprovider: *pages\b|\bdocusaurus deploy\b|\bquarto publish gh-pages\b/,
    true,
  ],
  [/\bghp-import (?!.*(-x|--prefix)\b).*/, true],
  [/\bgh-pages (?!.*(-a|--add|-e|--dest)\b).*(-d|--dist)\b.*/, true],
  [/\bgit push\b(?=.* (-\w*f\w*|--force)\b| .*\+\S*gh-pages).*gh-pages.*/, true],
  [/\bmike (deploy|set-default)\b/, false],
];

/** Where a deploy's commands are written. */
const SCRIPTS =
  /^\.(github|circleci)\/.*\.ya?ml$|(^|\/)(Makefile|justfile|package\.json|tox\.ini|noxfile\.py|\.travis\.yml|[^/]+\.sh)$/;

/** A script that checks the branch out may empty it before it pushes. */
const ON_BRANCH = /\bgit (checkout|switch|clone|worktree add)\b.*\bgh-pages\b|\bref: *["']?gh-pages\b/;
const EMPTIES: (typeof COMMANDS)[number] = [
  /\b(git )?rm -\w*r\w* (\.|\*|\S*\/\*)(?=\s|;|$)|\brsync\b.*--delete.*/,
  true,
];

function findCommands(file: string, text: string): Rival[] {
  const lines = text
    .replace(/\\\n/g, ' ')
    .replace(/^\s*#.*|\b(pip3?|conda|npm) install\b[^&;\n]*/gm, '')
    .split('\n');
  return [...COMMANDS, ...(ON_BRANCH.test(text) ? [EMPTIES] : [])].flatMap(([command, erases]) =>
    lines
      .flatMap((line) => command.exec(line)?.[0] ?? [])
      .map((name) => ({
        file,
        name: name.replace(/["',\s]+$/, ''),
        takesRoot: true,
        cure: (folder: string) => (erases ? publishOtherwise(folder) : undefined),
      })),
  );
}

function findActions(file: string, text: string): Rival[] {
  type Step = {uses?: unknown; with?: Inputs} | null;
  const workflow = parseDocument(text);
  type Job = {steps?: Step[]} | null;
  // A composite action has its steps under `runs`.
  const {jobs, runs} = ((workflow.errors.length === 0 && workflow.toJS()) || {}) as {
    jobs?: Record<string, Job>;
    runs?: Job;
  };
  return [...Object.values(jobs ?? {}), runs]
    .flatMap((job) => job?.steps ?? [])
    .flatMap((step) => {
      const name = `${step?.uses}`.replace(/@.*/, '');
      const judged = Object.hasOwn(ACTIONS, name.toLowerCase()) && ACTIONS[name.toLowerCase()]!(step!.with ?? {});
      return judged ? {file, name, ...judged} : [];
    });
}

function readOrNothing(file: string): string {
  try {
    return decode(readFileSync(file), 'utf-8');
  } catch {
    // Git also lists a file that was deleted from the work tree.
    return '';
  }
}

export function findRivals(root: string): Rival[] {
  const files = askWorkTree(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')?.split('\0') ?? [];
  const rivals = files
    .filter((file) => SCRIPTS.test(file))
    .flatMap((file) => {
      const text = readOrNothing(path.join(root, file));
      return [...(/^\.github\/.*\.ya?ml$/.test(file) ? findActions(file, text) : []), ...findCommands(file, text)];
    });
  // Pages can also serve a site that is committed to the default branch.
  const committed = files.find((file) => /^(docs\/)?(index\.html|_config\.yml|CNAME)$/.test(file));
  if (committed)
    rivals.push({
      file: committed,
      name: 'the default branch',
      takesRoot: false,
      cure: () => undefined,
      bypass: 'commit',
    });
  return uniqueBy(rivals, (rival) => `${rival.file} ${rival.name} ${rival.takesRoot} ${rival.cure('site')}`);
}

interface PagesBranch {
  /** The names at its root. */
  names: string[];
  /** Its front page is of the site that the workflow would build. */
  isOurs: boolean;
}

/** The gh-pages branch as it was last fetched. Undefined if this clone fetches only some branches, and so can't tell. */
export function readPagesBranch(root: string): PagesBranch | undefined {
  const refs =
    git(root, 'for-each-ref', '--format=%(refname)', 'refs/remotes/*/gh-pages', 'refs/heads/gh-pages')?.split('\n') ??
    [];
  const ref = refs.find((name) => name.includes('/origin/')) ?? refs.at(-1);
  if (!ref) {
    const fetched = git(root, 'config', '--get-all', 'remote.origin.fetch');
    return fetched && !fetched.includes('*') ? undefined : {names: [], isOurs: false};
  }
  const bundle = /\/(assets\/js\/main\.\w+\.js)/.exec(git(root, 'cat-file', 'blob', `${ref}:index.html`) ?? '')?.[1];
  const names = git(root, 'ls-tree', '-z', '--name-only', ref)!.split('\0');
  // A Docusaurus site elsewhere in the repository may use the plugin too, and has pages that the command would not make.
  const isRebuilt = names.includes('.warpdoc-build') || hasDocusaurus(root);
  const script = isRebuilt && bundle ? git(root, 'cat-file', 'blob', `${ref}:${bundle}`) : undefined;
  return {names, isOurs: !!script?.includes('docusaurus-plugin-warpdoc')};
}
