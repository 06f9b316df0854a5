/** Reads the pipeline that a repository on GitLab has already, so that `init` can fit its jobs into it. */
import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {globbySync} from 'globby';
import {parseDocument} from 'yaml';

export const PIPELINE = '.gitlab-ci.yml';

export interface Pipeline {
  /** Its own stages, if it does not use GitLab's. */
  stages?: string[];
  /** What deploys Pages, such as `the job "pages" in .gitlab-ci.yml`. */
  deployer?: string;
  /** Some of its jobs run in pipelines for merge requests. */
  hasMergeRequests: boolean;
}

type Mapping = Record<string, unknown>;

const isMapping = (value: unknown): value is Mapping => typeof value === 'object' && value !== null;

/** A file may start with a header of inputs. Its jobs are in the document after that. */
function parseJobs(text: string): Mapping {
  const document = parseDocument(text.replace(/^spec:.*?^---$/ms, ''), {merge: true, uniqueKeys: false});
  const jobs: unknown = document.errors.length === 0 && document.toJS({maxAliasCount: -1});
  return isMapping(jobs) ? jobs : {};
}

function listIncludes({include}: Mapping): Mapping[] {
  return [include ?? []].flat().map((entry) => (isMapping(entry) ? entry : {local: entry}));
}

function findDeployer(file: string, jobs: Mapping): string | undefined {
  const job = Object.keys(jobs).find((name) => {
    const definition = jobs[name];
    return name !== 'variables' && isMapping(definition) && (definition.pages ?? name === 'pages');
  });
  const template = listIncludes(jobs).find((entry) => `${entry.template}`.startsWith('Pages/'))?.template;
  return job ? `the job "${job}" in ${file}` : template ? `the template ${template} in ${file}` : undefined;
}

/** Undefined if there is none. It follows the files that are included from this repository, and cannot see others. */
export function readPipeline(root: string): Pipeline | undefined {
  if (!existsSync(path.join(root, PIPELINE))) return undefined;
  const pipeline: Pipeline = {hasMergeRequests: false};
  const files = new Set([PIPELINE]);
  for (const file of files) {
    const text = readFileSync(path.join(root, file), 'utf8');
    const jobs = parseJobs(text);
    if (Array.isArray(jobs.stages)) pipeline.stages ??= jobs.stages.flat().map(String);
    pipeline.deployer ??= findDeployer(file, jobs);
    pipeline.hasMergeRequests ||= /merge_request/i.test(text);
    const globs = listIncludes(jobs)
      .flatMap(({local}) => (typeof local === 'string' && !/:\/\/|\.\./.test(local) ? local : []))
      // To GitLab, `ci/**.yml` means the files at any depth.
      .map((glob) => glob.replace(/^\/+/, '').replace(/\*\*(?=[^/])/, '**/*'));
    for (const included of globbySync(globs, {cwd: root, dot: true, suppressErrors: true}).sort()) files.add(included);
  }
  return pipeline;
}
