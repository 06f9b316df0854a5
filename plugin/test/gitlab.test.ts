// The scripts of GitLab's jobs, against a local repository and a stand-in for the package registry.
import {execFile} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {buffer} from 'node:stream/consumers';
import {promisify} from 'node:util';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {parse} from 'yaml';
import {folderOf} from './folder';
import {warpdoc} from './read';
import {commit, git} from './repository';
import {PATH} from './workflow';

const SOURCES = 'gpu $code';
const source = (text, parameter = 'x') => ({
  [`${SOURCES}/a.cu`]: `/**\n * ${text}\n * @param ${parameter} A vector.\n */\n__global__ void scale(float* x) {}`,
});

const packages = new Map();
let isRegistryOn = true;
const registry = createServer(async (request, response) => {
  const [body, {method, url, headers}] = [await buffer(request), request];
  const isAllowed = isRegistryOn && headers.authorization === `Basic ${btoa('gitlab-ci-token:token')}`;
  if (!isAllowed) return response.writeHead(403).end();
  if (!/^\/projects\/1\/packages\/generic\/[\w-]+\/[\w.+-]+\/site\.tgz$/.test(decodeURIComponent(url)))
    return response.writeHead(400).end();
  if (method === 'PUT') packages.set(url, body);
  response.writeHead(packages.has(url) ? 200 : 404).end(method === 'GET' ? packages.get(url) : undefined);
});

const origin = folderOf();
beforeAll(async () => {
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  git(origin, 'init', '--quiet', '--initial-branch', 'main');
  // The oldest tag has no GPU code yet, and the next one no pipeline.
  git(commit(origin, {README: ''}), 'tag', 'v0.1');
  git(commit(origin, source('First.')), 'tag', 'v1.0');
  expect(warpdoc('init', `${origin}/${SOURCES}`, '--host', 'gitlab', '--package', 'warpdoc').status).toBe(0);
  git(commit(origin, source('Second.')), 'tag', 'release/2.0');
  commit(origin, source('Third.'));
});
afterAll(() => registry.close());

/** Runs a job as a runner does, except that nothing is installed. Returns a reader of the files that it leaves. */
async function runJob(name, ref, predefined) {
  const cwd = folderOf();
  git(cwd, 'init', '--quiet');
  git(cwd, 'remote', 'add', 'origin', `file://${origin}`);
  git(cwd, 'fetch', '--quiet', '--no-tags', 'origin', ref);
  git(cwd, 'checkout', '--quiet', 'FETCH_HEAD');
  const {'.warpdoc': shared, [name]: job} = parse(readFileSync(`${cwd}/.gitlab-ci.yml`, 'utf8'));
  const env = {
    ...process.env,
    ...Object.fromEntries(Object.entries(shared.variables).map(([key, given]) => [key, given.value ?? given])),
    PATH,
    CI_API_V4_URL: `http://127.0.0.1:${registry.address().port}`,
    CI_DEFAULT_BRANCH: 'main',
    CI_JOB_TOKEN: 'token',
    CI_PAGES_URL: 'https://org.gitlab.io/lib',
    CI_PROJECT_ID: '1',
    ...predefined,
  };
  const script = ['npm() { :; }', ...shared.before_script, ...job.script].join('\n');
  await promisify(execFile)('bash', ['-ec', script], {cwd, env});
  return (file) => (existsSync(`${cwd}/${file}`) ? readFileSync(`${cwd}/${file}`, 'utf8') : undefined);
}

test('each deployment has the latest site and every stored version', {timeout: 600_000}, async () => {
  const first = await runJob('warpdoc-pages', 'main', {WARPDOC_TAG: 'v1.0'});
  const read = await runJob('warpdoc-pages', 'release/2.0', {CI_COMMIT_TAG: 'release/2.0'});
  const versions = JSON.parse(read('warpdoc-site/warpdoc-versions.json'));
  const pages = versions.map(({name, path}) => [name, read(`warpdoc-site/${path}kernels/a-cu/index.html`)]);
  expect(Object.fromEntries(pages)).toEqual({
    latest: expect.stringContaining('Third.'),
    'release/2.0': expect.stringContaining('Second.'),
    'v1.0': expect.stringContaining('First.'),
  });
  expect(pages[1][1]).toContain('/lib/versions/release~2.0/assets/js/');
  expect(pages[2][1]).toBe(first('warpdoc-site/versions/v1.0/kernels/a-cu/index.html'));
  expect(read('warpdoc-site/versions/v1.0/kernels/changes/index.html')).toContain('Since v0.1: 1 kernel added');
});

test('a registry that refuses fails the job, so that no version drops off the site', async () => {
  isRegistryOn = false;
  await expect(runJob('warpdoc-pages', 'main', {})).rejects.toThrow(/answered 403.*nothing was deployed/);
});

test('a merge request gets a preview, a diff and a check', async () => {
  git(origin, 'checkout', '--quiet', '-b', 'topic');
  commit(origin, source('Fourth.'));
  const request = {
    CI_MERGE_REQUEST_DIFF_BASE_SHA: git(origin, 'rev-parse', 'main'),
    CI_MERGE_REQUEST_IID: '7',
    CI_MERGE_REQUEST_PROJECT_URL: 'https://gitlab.example.org/org/lib',
    CI_PAGES_URL: 'https://org.gitlab.io/lib/mr-7',
  };
  const page = (await runJob('warpdoc-preview', 'topic', request))('warpdoc-site/kernels/a-cu/index.html');
  for (const text of ['Fourth.', '/lib/mr-7/kernels/changes', 'org/lib/-/merge_requests/7'])
    expect(page).toContain(text);
  expect((await runJob('warpdoc-check', 'topic', request))('warpdoc-diff.md')).toContain('scale');
  commit(origin, {...source('Fourth.', 'y'), [`${SOURCES}/warpdoc.json`]: '{"rules": {"unknown-param": "error"}}'});
  await expect(runJob('warpdoc-check', 'topic', request)).rejects.toMatchObject({code: 1});
});
