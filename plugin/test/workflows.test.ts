import {execSync, spawnSync} from 'node:child_process';
import {chmodSync, readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {parse} from 'yaml';
import {toPreviewTags} from '../src/docusaurus/preview.js';
import {folderOf} from './folder';
import {warpdoc} from './read';
import {skipWithout} from './tools';
import {runScript, runStep, workflowOf} from './workflow';

test('actionlint passes', (context) => {
  skipWithout(context, 'actionlint', ['actionlint', '--version']);
  const {status, stdout} = spawnSync(
    'actionlint',
    ['.github/workflows/docs-build.yml', '.github/workflows/docs-publish.yml'],
    {encoding: 'utf8'},
  );
  expect(status, stdout).toBe(0);
});

test("a pull request's code runs with a read-only token, and never in the workflow that can write", () => {
  const [build, publish] = [workflowOf('build'), workflowOf('publish')];
  expect(build.permissions).toEqual({contents: 'read', pages: 'read'});
  expect(JSON.stringify([build, publish])).not.toMatch(/secrets\.|pull_request_target/);
  expect(
    publish.jobs.publish.steps.filter(
      (step) => step.with?.ref || /np[mx]|\$\{\{/.test(step.run ?? step.with?.script ?? ''),
    ),
  ).toEqual([]);
});

test.each([
  [{GITHUB_REPOSITORY: 'Org/Lib'}, 'https://org.github.io', '/Lib/'],
  [{GITHUB_REPOSITORY: 'Org/org.github.io'}, 'https://org.github.io', '/'],
  [
    {GITHUB_REPOSITORY: 'org/lib', PULL_REQUEST: 'https://github.com/org/lib/pull/7'},
    'https://org.github.io',
    '/lib/pr-preview/pr-7/',
  ],
  [
    {GITHUB_REPOSITORY: 'org/lib', DOCS_URL: 'https://example.org', PULL_REQUEST: 'https://github.com/org/lib/pull/7'},
    'https://example.org',
    '/pr-preview/pr-7/',
  ],
  [
    {GITHUB_REPOSITORY: 'org/lib', SITE_FOLDER: 'warpdoc', PULL_REQUEST: 'https://github.com/org/lib/pull/7'},
    'https://org.github.io',
    '/lib/warpdoc/pr-preview/pr-7/',
  ],
])('the address for %o', (variables, SITE_URL, BASE_URL) => {
  expect(runStep('address', '.', {PULL_REQUEST: '', ...variables})).toMatchObject({SITE_URL, BASE_URL});
});

test("a fork's run, which has no variables, takes a custom domain from GitHub Pages", () => {
  const bin = folderOf({gh: '#!/bin/sh\necho https://docs.example.org/'});
  chmodSync(`${bin}/gh`, 0o755);
  const given = {GITHUB_REPOSITORY: 'org/lib', PULL_REQUEST: 'https://github.com/org/lib/pull/7', GH_TOKEN: 'token'};
  expect(runStep('address', '.', {...given, PATH: `${bin}:${process.env.PATH}`})).toMatchObject({
    SITE_URL: 'https://docs.example.org',
    BASE_URL: '/pr-preview/pr-7/',
  });
});

const gitIn = (cwd, script) =>
  execSync(`git() { command git -c user.name=test -c user.email=test@example.org "$@"; }; ${script}`, {
    cwd,
    encoding: 'utf8',
  }).trim();

test("the base is the merge commit's first parent, so others' commits are not the pull request's", () => {
  const cwd = folderOf({});
  const commit = 'git commit -q --allow-empty -m';
  const tip = gitIn(cwd, `git init -qb main; ${commit} a; git branch topic; ${commit} b; git rev-parse HEAD`);
  gitIn(cwd, `git checkout -q topic; ${commit} c; git checkout -q --detach main; git merge -q topic -m merge`);
  expect(runStep('base', cwd, {}).SINCE).toBe(tip);
});

test('init writes workflows for a folder with no package.json, and overwrites nothing', () => {
  const cwd = folderOf({'gpu code/a.cu': '__global__ void k() {}'});
  gitIn(cwd, 'git init -q');
  expect(warpdoc('init', `${cwd}/gpu code`).status).toBe(0);
  const {env} = parse(readFileSync(`${cwd}/.github/workflows/docs-build.yml`, 'utf8'));
  expect(env).toEqual({SOURCES: 'gpu code', WARPDOC: './.github/warpdoc.tgz', SITE_FOLDER: ''});
  expect(execSync(`tar tzf ${env.WARPDOC}`, {cwd, encoding: 'utf8'})).toContain('package/lib/cli/main.js');
  expect(warpdoc('init', cwd)).toMatchObject({status: 2, stderr: expect.stringContaining('would be overwritten')});
});

test.each(['', '/', '/files', '/files#diff-12', '/commits/a1b2?w=1'])(
  'a pull request’s address may end in "%s"',
  (end) => {
    const {preBodyTags} = toPreviewTags(`https://github.com/org/2024/pull/7${end}`, undefined);
    expect(preBodyTags).toContain('<a href="https://github.com/org/2024/pull/7">pull request #7</a>');
  },
);

const OURS = {id: 1, owner: {login: 'org'}};
const FORK = {id: 2, owner: {login: 'guest'}};
const pullOf = (repo, state = 'open', sha = 'head') => ({number: 7, state, head: {sha, repo}});

/** The outputs of the publishing workflow's script, given what GitHub would answer. */
async function plan({
  event = 'pull_request',
  from = OURS,
  pulls = [],
  latestRun = 5,
  branch = 'topic',
  isBuilt = true,
  eventName = 'workflow_run',
  title = 'A change',
  tagged = 'head',
}) {
  const outputs = {};
  const answer = (data) => async () => ({data});
  const github = {
    paginate: async (_, {head}) => (head === `${from.owner.login}:topic` ? pulls : []),
    rest: {
      pulls: {},
      repos: {
        getCommit: async ({ref}) =>
          tagged && ref === `tags/${branch}` ? {data: {sha: tagged}} : Promise.reject({status: 422}),
      },
      actions: {
        getWorkflowRun: answer({
          event,
          display_title: title,
          head_sha: 'head',
          head_branch: branch,
          head_repository: from,
          repository: OURS,
        }),
        listWorkflowRuns: answer({workflow_runs: [{id: latestRun}]}),
        listWorkflowRunArtifacts: answer({artifacts: isBuilt ? [{expired: false}] : []}),
      },
    },
  };
  const payload = {
    repository: {default_branch: 'main'},
    ...(eventName === 'workflow_run' ? {workflow_run: {id: 5}} : {inputs: {run: '5'}}),
  };
  await runScript(
    'plan',
    github,
    {repo: {}, payload, eventName},
    {info: () => {}, setOutput: (name, value) => (outputs[name] = value)},
  );
  return outputs;
}

const pushOf = (tag) => ({event: 'push', branch: tag, title: `Docs of the tag ${tag}`});
const PREVIEW = {run: 5, number: 7, folder: 'pr-preview/pr-7'};
test.each([
  ["main's latest run is deployed, whatever its tip", {event: 'push', branch: 'main'}, {run: 5, action: 'deploy'}],
  ['an older run of main is not', {event: 'push', branch: 'main', latestRun: 6}, {}],
  ['another branch is not', {event: 'push'}, {}],
  ["a fork's push is not", {event: 'push', branch: 'main', from: FORK}, {}],
  ['a tag is deployed under its name', pushOf('release/1.0'), {run: 5, action: 'deploy', tag: 'release/1.0'}],
  ['even one that is named like the default branch', pushOf('main'), {run: 5, action: 'deploy', tag: 'main'}],
  ['a tag that has moved since is not', {...pushOf('v1'), tagged: 'later'}, {}],
  ['a deleted tag is not', {...pushOf('v1'), tagged: null}, {}],
  ["a fork's tag is not", {...pushOf('v1'), from: FORK}, {}],
  [
    'an old tag is deployed by hand',
    {...pushOf('v1'), event: 'workflow_dispatch', branch: 'main'},
    {run: 5, action: 'deploy', tag: 'v1'},
  ],
  ["a commit's message names no tag", {...pushOf('v1'), branch: 'main'}, {run: 5, action: 'deploy'}],
  [
    "a pull request's title names no tag",
    {title: 'Docs of the tag topic', pulls: [pullOf(OURS)]},
    {...PREVIEW, action: 'preview'},
  ],
  ["the repository's own pull request gets a preview", {pulls: [pullOf(OURS)]}, {...PREVIEW, action: 'preview'}],
  ["a fork's waits", {from: FORK, pulls: [pullOf(FORK)]}, {...PREVIEW, action: 'wait'}],
  [
    'until a maintainer starts the workflow',
    {from: FORK, pulls: [pullOf(FORK)], eventName: 'workflow_dispatch'},
    {...PREVIEW, action: 'preview'},
  ],
  ["a fork cannot take another pull request's place", {from: FORK, pulls: [pullOf(OURS)]}, {}],
  ['an outdated run does nothing', {pulls: [pullOf(OURS, 'open', 'later')]}, {}],
  ['a failed build does nothing', {pulls: [pullOf(OURS)], isBuilt: false}, {}],
  [
    'a closed pull request loses its preview',
    {from: FORK, pulls: [pullOf(FORK, 'closed')], isBuilt: false},
    {...PREVIEW, action: 'remove'},
  ],
])('%s', async (_, situation, outputs) => {
  expect(await plan(situation)).toEqual(outputs);
});

test('every action is pinned to a commit', () => {
  const actions = ['build', 'publish'].flatMap((name) =>
    workflowOf(name).jobs[name].steps.flatMap(({uses}) => uses ?? []),
  );
  expect(actions.length).toBeGreaterThan(0);
  expect(actions.filter((action) => !/@[\da-f]{40}$/.test(action))).toEqual([]);
});

test.each([
  ['serves gh-pages', {build_type: 'legacy', source: {branch: 'gh-pages', path: '/'}}, /^requested$/],
  ['serves another branch', {build_type: 'legacy', source: {branch: 'main', path: '/'}}, /something else/],
  ['is deployed by a workflow', {build_type: 'workflow', source: {branch: 'gh-pages', path: '/'}}, /something else/],
  ['is off', undefined, /choose that branch/],
])('a build of Pages is requested only if it would serve the push: Pages %s', async (_, data, outcome) => {
  const events = [];
  const repos = {
    getPages: async () => (data ? {data} : Promise.reject({status: 404})),
    requestPagesBuild: async () => events.push('requested'),
  };
  await runScript('serve', {rest: {repos}}, {repo: {}}, {warning: (text) => events.push(text)});
  expect(events).toEqual([expect.stringMatching(outcome)]);
  expect(workflowOf('publish').permissions.pages).toBe('write');
});
