import {spawnSync} from 'node:child_process';
import {expect, test} from 'vitest';
import {runStep, stepOf, workflowOf} from './workflow';

test('actionlint passes', ({skip}) => {
  const {error, status, stdout} = spawnSync(
    'actionlint',
    ['.github/workflows/docs-build.yml', '.github/workflows/docs-publish.yml'],
    {encoding: 'utf8'},
  );
  skip(error !== undefined, 'actionlint is not on PATH');
  expect(status, stdout).toBe(0);
});

test("a pull request's code runs with a read-only token, and never in the workflow that can write", () => {
  const [build, publish] = [workflowOf('build'), workflowOf('publish')];
  expect(build.permissions).toEqual({contents: 'read'});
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
])('the address for %o', (variables, SITE_URL, BASE_URL) => {
  expect(runStep('address', '.', {PULL_REQUEST: '', ...variables})).toMatchObject({SITE_URL, BASE_URL});
});

const OURS = {id: 1, owner: {login: 'org'}};
const FORK = {id: 2, owner: {login: 'guest'}};
const pullOf = (repo, state = 'open', sha = 'head') => ({number: 7, state, head: {sha, repo}});

/** The outputs of the publishing workflow's script, given what GitHub would answer. */
async function plan({
  event = 'pull_request',
  from = OURS,
  pulls = [],
  tip = 'head',
  isBuilt = true,
  eventName = 'workflow_run',
}) {
  const outputs = {};
  const answer = (data) => async () => ({data});
  const github = {
    paginate: async (_, {head}) => (head === `${from.owner.login}:topic` ? pulls : []),
    rest: {
      pulls: {},
      repos: {getBranch: answer({commit: {sha: tip}})},
      actions: {
        getWorkflowRun: answer({
          event,
          head_sha: 'head',
          head_branch: 'topic',
          head_repository: from,
          repository: OURS,
        }),
        listWorkflowRunArtifacts: answer({artifacts: isBuilt ? [{expired: false}] : []}),
      },
    },
  };
  const payload = {
    repository: {default_branch: 'main'},
    ...(eventName === 'workflow_run' ? {workflow_run: {id: 5}} : {inputs: {run: '5'}}),
  };
  const script = new plan.constructor('github', 'context', 'core', stepOf('publish', 'plan').with.script);
  await script(
    github,
    {repo: {}, payload, eventName},
    {info: () => {}, setOutput: (name, value) => (outputs[name] = value)},
  );
  return outputs;
}

const PREVIEW = {run: 5, number: 7, folder: 'pr-preview/pr-7'};
test.each([
  ["main's tip is deployed", {event: 'push'}, {run: 5, action: 'deploy'}],
  ['an older commit of main is not', {event: 'push', tip: 'later'}, {}],
  ["a fork's push is not", {event: 'push', from: FORK}, {}],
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
