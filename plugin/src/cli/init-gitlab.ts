/** What `init` sets up for a repository on GitLab. */
import {PIPELINE, readPipeline, type Pipeline} from './gitlab-pipeline.js';
import {hasDocusaurus} from './package-manager.js';
import {planInstallation, type Repository, type Setup} from './setup.js';
import {fillTemplate, readScripts} from './templates.js';

const SCRIPTS = '.gitlab/warpdoc';
/** Where the jobs go if the repository has a pipeline of its own. */
const JOBS = '.gitlab/warpdoc.yml';

/** GitLab would otherwise take a `$` in the value for the start of another variable. */
const toVariable = (text: string): string => `{value: ${JSON.stringify(text)}, expand: false}`;

function toChanges(repository: Repository): Record<string, string> {
  const {commands, bin} = planInstallation(repository, '/tmp/warpdoc');
  return {
    'SOURCES: .': `SOURCES: ${toVariable(repository.sources)}`,
    "WARPDOC: ''": `WARPDOC: ${toVariable(repository.source)}`,
    'npm ci': commands.join('\n    - '),
    '$PWD/node_modules/.bin': bin,
  };
}

/** A job must name one of the pipeline's stages. It waits for no other job, so any of them will do. */
function chooseStage({stages = []}: Pipeline): string {
  const named = stages.filter((stage) => stage !== '.pre' && stage !== '.post');
  return named.length === 0 || named.includes('deploy') ? 'deploy' : named.at(-1)!;
}

/** A second job that deploys Pages would replace the first one's site, so that job has to take this site along. */
function joinPages(repository: Repository, deployer: string): Setup {
  return {
    files: {},
    notes: [
      `${deployer} already deploys GitLab Pages, and a second deployment would replace it, so no pipeline was written. That leaves out previews and versions.`,
      `to publish the reference in the folder warpdoc/ of that site, add this job to ${PIPELINE}, and follow the comment above it.`,
    ],
    addition: fillTemplate('gitlab-job.yml', toChanges(repository)),
  };
}

export function setUpGitLab(repository: Repository): Setup {
  const pipeline = readPipeline(repository.root);
  if (pipeline?.deployer) return joinPages(repository, pipeline.deployer);

  const template = fillTemplate('gitlab-ci.yml', {
    ...toChanges(repository),
    ...(pipeline && {'stage: deploy': `stage: ${JSON.stringify(chooseStage(pipeline))}`}),
  });
  // A Docusaurus site has versions of its own, so its tags start no job.
  const isDocusaurus = !repository.source && hasDocusaurus(repository.root);
  const jobs = isDocusaurus ? template.replace(/^ +# Each of these tags.*\n.*\n/m, '') : template;
  const files = {[pipeline ? JOBS : PIPELINE]: jobs, ...readScripts('gitlab', SCRIPTS)};
  const tiers =
    'a live preview needs GitLab Premium or Ultimate. On the free tier, a merge request gets the site as a download.';
  if (!pipeline) return {files, notes: [tiers]};
  const warning = `warning: ${PIPELINE} has no jobs for merge requests, so a merge request would get a second pipeline with only warpdoc's jobs, and GitLab would judge it by that one. Add "workflow: rules" that run your own jobs there too, or delete warpdoc's jobs for merge requests.`;
  return {
    files,
    notes: [
      tiers,
      ...(pipeline.hasMergeRequests ? [] : [warning]),
      `${PIPELINE} was left as it is. Add this to it, or add the last line to its own "include".`,
    ],
    addition: `include:\n  - local: ${JOBS}\n`,
  };
}
