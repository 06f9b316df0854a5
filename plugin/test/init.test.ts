// `init` keeps out of the way of what a repository publishes already.
import {existsSync, readFileSync} from 'node:fs';
import {spawnSync} from 'node:child_process';
import {expect, test} from 'vitest';
import {parse, stringify} from 'yaml';
import {folderOf, writeFiles} from './folder';
import {warpdoc} from './read';
import {commit, git} from './repository';
import {skipWithout} from './tools';
import {PATH} from './workflow';

function init(files, pages) {
  const folder = folderOf({'a.cu': '__global__ void k() {}', ...files});
  git(folder, 'init', '--quiet');
  if (pages) {
    const branch = folderOf(pages);
    git(branch, 'init', '--quiet', '--initial-branch', 'gh-pages');
    git(folder, 'remote', 'add', '--fetch', 'origin', commit(branch));
  }
  const {status, stderr} = warpdoc('init', folder, '--package', 'warpdoc');
  expect(status, stderr).toBe(0);
  const folders = ['build', 'publish'].map(
    (name) => parse(readFileSync(`${folder}/.github/workflows/docs-${name}.yml`, 'utf8')).env.SITE_FOLDER,
  );
  expect(folders[0]).toBe(folders[1]);
  return [folders[0], stderr.match(/(?<=warning: ).*/)?.[0]];
}

test.each([
  ['git+file:///home/me/warpdoc', true],
  ['file:../warpdoc', true],
  ['file:vendor/warpdoc.tgz', false],
])('a package from %s that CI cannot reach gets a warning', (source, isLocal) => {
  const [, warning = ''] = init({
    'package.json': JSON.stringify({devDependencies: {'docusaurus-plugin-warpdoc': source}}),
  });
  expect(warning.includes("CI can't reach")).toBe(isLocal);
});

const WITH_PLUGIN = {
  'index.html': '<script src=/lib/assets/js/main.1a2b.js>',
  'assets/js/main.1a2b.js': 'docusaurus-plugin-warpdoc',
};
const workflow = (step) => ({'.github/workflows/site.yml': `jobs:\n  docs:\n    steps:\n      - ${step}\n`});

test.each([
  ['holds only benchmarks', {'dev/bench/index.html': ''}, ''],
  ['holds a Sphinx site', {'index.html': 'Sphinx'}, 'warpdoc'],
  ['holds a Jekyll site', {'README.md': ''}, 'warpdoc'],
  ["holds warpdoc's own site", {...WITH_PLUGIN, '.warpdoc-build': ''}, ''],
  ['holds a Docusaurus site that uses the plugin', WITH_PLUGIN, 'warpdoc'],
])('where gh-pages %s, the site takes the root only if that is free', (_, pages, folder) => {
  expect(init({}, pages)).toEqual([folder, undefined]);
});

test.each([
  [workflow('run: mkdocs gh-deploy --force'), 'warpdoc', /"mkdocs gh-deploy --force" in .github.* would erase/],
  [{'docs/Makefile': 'deploy:\n\tghp-import -n -p html'}, 'warpdoc', /in docs\/Makefile would erase/],
  [{'deploy.sh': 'git push \\\n  --force origin HEAD:gh-pages'}, 'warpdoc', /would erase/],
  [workflow('uses: peaceiris/actions-gh-pages@v4'), 'warpdoc', /keep_files: true/],
  [workflow('{uses: peaceiris/actions-gh-pages@v4, with: {keep_files: true}}'), 'warpdoc', undefined],
  [workflow('{uses: peaceiris/actions-gh-pages@v4, with: {destination_dir: main}}'), '', undefined],
  [workflow('uses: JamesIves/github-pages-deploy-action@v4'), 'warpdoc', /clean-exclude: warpdoc\//],
  [workflow('run: pip install mkdocs-material && mkdocs gh-deploy --force'), 'warpdoc', /would erase/],
  [{'deploy.sh': 'git checkout gh-pages\ngit rm -rf .\ngit push'}, 'warpdoc', /"git rm -rf ." .* would erase/],
  [{'deploy.sh': 'git push -fq origin HEAD:gh-pages'}, 'warpdoc', /would erase/],
  [{'.github/actions/a/action.yml': 'runs: {steps: [{uses: peaceiris/actions-gh-pages@v4}]}'}, 'warpdoc', /keep_files/],
  [{'docs/index.html': ''}, '', /from the default branch.*would take that site down/],
  [{'.gitignore': 'warpdoc'}, '', /git ignores .github\/warpdoc/],
  [workflow('run: pip install ghp-import mkdocs'), '', undefined],
])('a rival deploy is judged by what it does: %j', (files, folder, warning) => {
  expect(init(files)).toEqual([folder, warning && expect.stringMatching(warning)]);
});

/** A new repository after `init`, with what the command printed. */
function initWith(files, origin, ...flags) {
  const folder = folderOf({'a.cu': '__global__ void k() {}', ...files});
  git(folder, 'init', '--quiet');
  git(folder, 'remote', 'add', 'origin', origin);
  const {status, stdout, stderr} = warpdoc('init', folder, ...flags);
  expect(status, stderr).toBe(0);
  const has = (file) => existsSync(`${folder}/${file}`);
  return {folder, stdout, stderr, has, read: (file) => parse(readFileSync(`${folder}/${file}`, 'utf8'))};
}

const [GITHUB, GITLAB] = ['git@github.com:org/lib.git', 'https://gitlab.com/org/lib.git'];
const manifest = (packageManager) => ({
  'package.json': JSON.stringify({packageManager, devDependencies: {'docusaurus-plugin-warpdoc': '*'}}),
});
const installOf = ({read}) =>
  read('.github/workflows/docs-build.yml')
    .jobs.build.steps.find(({id}) => id === 'install')
    .run.split('\n')
    .slice(0, -2);

test.each([
  [{}, ['npm install']],
  [{'package-lock.json': '{}'}, ['npm ci']],
  [{'package-lock.json': '{}', '.gitignore': 'package-lock.json'}, ['npm install']],
  [{'yarn.lock': ''}, ['corepack enable', 'yarn install --frozen-lockfile']],
  [{'yarn.lock': '', '.gitignore': '*.lock'}, ['corepack enable', 'yarn install']],
  [{'yarn.lock': '__metadata:'}, ['corepack enable', 'YARN_NODE_LINKER=node-modules yarn install --immutable']],
  [manifest('yarn@4.5.0'), ['corepack enable', 'YARN_NODE_LINKER=node-modules yarn install --no-immutable']],
  [{'pnpm-lock.yaml': "lockfileVersion: '6.0'"}, ['npm install --global pnpm@8', 'pnpm install --frozen-lockfile']],
  [{...manifest('pnpm@9.1.0'), 'package-lock.json': '{}'}, ['corepack enable', 'pnpm install --no-frozen-lockfile']],
  [{'bun.lock': '{}'}, ['npm install --global bun@1', 'bun install --frozen-lockfile']],
])("the repository's own package manager installs its packages: %j", (files, commands) => {
  expect(installOf(initWith({...manifest(), ...files}, GITHUB))).toEqual(commands);
  const {before_script} = initWith({...manifest(), ...files}, GITLAB).read('.gitlab-ci.yml')['.warpdoc'];
  expect(before_script.slice(0, -2)).toEqual(commands);
});

test('a copy of warpdoc is installed with the Docusaurus that the tests ran with', () => {
  const [command] = installOf(initWith({'yarn.lock': ''}, GITHUB, '--package', 'warpdoc'));
  for (const name of ['@docusaurus/core', '@docusaurus/faster', '@docusaurus/theme-classic'])
    expect(command.split(' ')).toContain(
      `${name}@${JSON.parse(readFileSync(`node_modules/${name}/package.json`)).version}`,
    );
});

test.each([
  ['git@gitlab.example.org:org/lib.git', {}, [], 'gitlab'],
  ['https://github.com/gitlab/lib', {'.gitlab-ci.yml': ''}, [], 'github'],
  ['https://code.example.org/org/lib', {'.gitlab-ci.yml': ''}, [], 'gitlab'],
  ['https://code.example.org/org/lib', {}, ['--host', 'gitlab'], 'gitlab'],
])('%s with %j and %j is set up for %s', (origin, files, flags, host) => {
  const {has} = initWith({...manifest(), ...files}, origin, ...flags);
  expect(['github', 'gitlab'].filter((name) => has(`.${name}`))).toEqual([host]);
});

const PAGES_WORKFLOW = {
  on: 'push',
  jobs: {
    docs: {
      'runs-on': 'ubuntu-latest',
      steps: [
        {uses: 'actions/upload-pages-artifact@v4', with: {path: 'docs/html/'}},
        {uses: 'actions/deploy-pages@v4'},
      ],
    },
  },
};
const joinWorkflow = () => initWith({...manifest(), '.github/workflows/site.yml': stringify(PAGES_WORKFLOW)}, GITHUB);

/** Runs lines that `init` printed, with an npm that only links the package under test. */
function runLines(cwd, lines, variables) {
  const npm = 'npm() { mkdir -p node_modules/.bin && ln -s "$(command -v warpdoc)" node_modules/.bin; }';
  const env = {...process.env, PATH, ...variables};
  const {status, stderr} = spawnSync('bash', ['-ec', [npm, ...lines].join('\n')], {cwd, env, encoding: 'utf8'});
  expect(status, stderr).toBe(0);
}

test('a workflow that deploys Pages gets steps that build into its site, and no rival', () => {
  const {folder, stdout, stderr, has} = joinWorkflow();
  expect(['.github/workflows/docs-build.yml', '.github/warpdoc'].filter(has)).toEqual([]);
  expect(stderr).toContain('add these steps before the step "actions/upload-pages-artifact"');
  const {run, env} = parse(stdout).at(-1);
  runLines(folder, [run], {...env, ORIGIN: 'https://org.github.io', BASE_PATH: '/lib'});
  expect(readFileSync(`${folder}/docs/html/warpdoc/index.html`, 'utf8')).toContain('/lib/warpdoc/assets/js/');
});

test('actionlint accepts the workflows that init writes, and the steps that it prints', (context) => {
  skipWithout(context, 'actionlint', ['actionlint', '--version']);
  const joined = structuredClone(PAGES_WORKFLOW);
  joined.jobs.docs.steps.unshift(...parse(joinWorkflow().stdout));
  const copy = initWith({}, GITHUB, '--package', 'warpdoc').folder;
  writeFiles(copy, {'.github/workflows/site.yml': stringify(joined)});
  for (const cwd of [copy, initWith(manifest('yarn@4.5.0'), GITHUB).folder]) {
    const {status, stdout} = spawnSync('actionlint', {cwd, encoding: 'utf8'});
    expect(status, stdout).toBe(0);
  }
});

test("GitLab's jobs fit the stages of a pipeline that is there, and leave it as it is", () => {
  const theirs = 'stages: [compile, verify]\ntest:\n  script: !reference [.setup, script]\n';
  const {folder, stdout, stderr, read} = initWith({...manifest(), '.gitlab-ci.yml': theirs}, GITLAB);
  expect(readFileSync(`${folder}/.gitlab-ci.yml`, 'utf8')).toBe(theirs);
  expect(read(parse(stdout).include[0].local)['.warpdoc'].stage).toBe('verify');
  expect(stderr).toContain('has no jobs for merge requests');
});

test.each([
  [{'.gitlab-ci.yml': 'pages: {script: make}'}, 'the job "pages" in .gitlab-ci.yml'],
  [
    {'.gitlab-ci.yml': 'include: /ci/**.yml', 'ci/a/docs.yml': 'site: {pages: true}'},
    'the job "site" in ci/a/docs.yml',
  ],
  [{'.gitlab-ci.yml': 'include: [{template: Pages/Hugo.gitlab-ci.yml}]'}, 'the template Pages/Hugo'],
])('a pipeline that deploys Pages gets no rival: %j', (files, deployer) => {
  const {stdout, stderr, has} = initWith({...manifest(), ...files}, GITLAB);
  expect(has('.gitlab')).toBe(false);
  expect(stderr).toContain(deployer);
  expect(Object.keys(parse(stdout))).toEqual(['warpdoc-site']);
});

test('the job for such a pipeline builds the site for a folder of theirs', () => {
  const {folder, stdout} = initWith({...manifest(), '.gitlab-ci.yml': 'pages: {script: make}'}, GITLAB);
  const {script, variables} = parse(stdout)['warpdoc-site'];
  runLines(folder, script, {SOURCES: variables.SOURCES.value, CI_PAGES_URL: 'https://org.gitlab.io/lib'});
  expect(readFileSync(`${folder}/warpdoc-site/index.html`, 'utf8')).toContain('/lib/warpdoc/assets/js/');
});

test("a Docusaurus site's tags start no job on GitLab", () => {
  const {read} = initWith({...manifest(), 'docusaurus.config.js': ''}, GITLAB);
  expect(read('.gitlab-ci.yml')['warpdoc-pages'].rules).toEqual([{if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH'}]);
});
