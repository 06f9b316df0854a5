/** Tells which packages a repository has of its own, and how it installs them. */
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {askWorkTree} from '../sources/git.js';

interface PackageManager {
  name: string;
  lockfiles: string[];
  /** `lock` is the text of its lockfile. `version` is set if `package.json` names one, which Corepack then provides. */
  commands(lock: string | undefined, version: string | undefined): string[];
}

/** pnpm refuses a lockfile of another format than its own. This is the release for each of the older formats. */
const PNPM_RELEASES: Record<string, number> = {5: 7, 6: 8};

const NPM: PackageManager = {
  name: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  commands: (lock) => [lock === undefined ? 'npm install' : 'npm ci'],
};

const MANAGERS: PackageManager[] = [
  {
    name: 'pnpm',
    lockfiles: ['pnpm-lock.yaml'],
    commands: (lock, version) => [
      version
        ? 'corepack enable'
        : `npm install --global pnpm@${PNPM_RELEASES[/lockfileVersion: '?(\d+)/.exec(lock ?? '')?.[1] ?? ''] ?? 10}`,
      `pnpm install ${lock === undefined ? '--no-frozen-lockfile' : '--frozen-lockfile'}`,
    ],
  },
  {
    name: 'yarn',
    lockfiles: ['yarn.lock'],
    commands(lock, version) {
      const isClassic = version ? version.startsWith('1.') : !lock?.includes('__metadata:');
      // warpdoc needs a node_modules folder, which Yarn 2 and later make only when asked to.
      const install = isClassic
        ? `yarn install${lock === undefined ? '' : ' --frozen-lockfile'}`
        : `YARN_NODE_LINKER=node-modules yarn install ${lock === undefined ? '--no-immutable' : '--immutable'}`;
      return ['corepack enable', install];
    },
  },
  {
    name: 'bun',
    lockfiles: ['bun.lock', 'bun.lockb'],
    commands: (lock, version) => [
      `npm install --global bun@${version ?? 1}`,
      `bun install${lock === undefined ? '' : ' --frozen-lockfile'}`,
    ],
  },
  NPM,
];

function readManifest(root: string): string {
  const file = path.join(root, 'package.json');
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

export function hasWarpdoc(root: string): boolean {
  return readManifest(root).includes('"docusaurus-plugin-warpdoc"');
}

/** Where `package.json` takes warpdoc from, if that is a place on this machine outside the repository. */
export function findLocalSource(root: string): string | undefined {
  const source = /"docusaurus-plugin-warpdoc"\s*:\s*"([^"]*)"/.exec(readManifest(root))?.[1] ?? '';
  return /^(git\+file:|(file:|link:)?(\/|\.\.\/|~\/))/.test(source) ? source : undefined;
}

/** Whether the repository's root is a Docusaurus site, which its jobs then build in the place of the command's. */
export function hasDocusaurus(root: string): boolean {
  return readdirSync(root).some((name) => name.startsWith('docusaurus.config.'));
}

/** The shell commands that install the repository's packages on a machine that has only Node.js. */
export function findInstallCommands(root: string): string[] {
  const [, named, version] = /"packageManager"\s*:\s*"(\w+)@(\d[\w.-]*)/.exec(readManifest(root)) ?? [];
  const isThere = (file: string): boolean => existsSync(path.join(root, file));
  // A lockfile that git ignores still tells the package manager, but it will not be there in CI.
  const isKept = (file: string): boolean => isThere(file) && !askWorkTree(root, 'check-ignore', '--', file);
  const manager =
    MANAGERS.find(({name}) => name === named) ??
    MANAGERS.find(({lockfiles}) => lockfiles.some(isKept)) ??
    MANAGERS.find(({lockfiles}) => lockfiles.some(isThere)) ??
    NPM;
  const lockfile = manager.lockfiles.find(isKept);
  const lock = lockfile && readFileSync(path.join(root, lockfile), 'utf8');
  return manager.commands(lock, manager.name === named ? version : undefined);
}
