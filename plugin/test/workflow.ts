import {spawnSync} from 'node:child_process';
import {readFileSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import {parse} from 'yaml';
import {folderOf} from './folder';

const bin = folderOf();
symlinkSync(path.resolve('lib/cli/main.js'), path.join(bin, 'warpdoc'));
/** The search path as the step that installs warpdoc leaves it. */
export const PATH = bin + path.delimiter + process.env.PATH;

export const workflowOf = (name) => parse(readFileSync(`lib/workflows/docs-${name}.yml`, 'utf8'));
export const stepOf = (name, id) => workflowOf(name).jobs[name].steps.find((step) => step.id === id);

/** Runs a step of a workflow as a runner does. Returns the variables for the next step. */
export function runStep(id, cwd, variables, workflow = 'build') {
  const GITHUB_ENV = path.join(folderOf({env: ''}), 'env');
  const env = {...process.env, PATH, GH_TOKEN: '', GITHUB_ENV, GITHUB_STEP_SUMMARY: `${GITHUB_ENV}.md`, ...variables};
  const {status, stdout, stderr} = spawnSync('bash', ['-e', '-c', stepOf(workflow, id).run], {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stdout + stderr);
  return {
    ...variables,
    ...Object.fromEntries([...readFileSync(GITHUB_ENV, 'utf8').matchAll(/(\w+)=(.*)/g)].map((match) => match.slice(1))),
  };
}

/** Runs a script of the publishing workflow as actions/github-script does. */
export async function runScript(id, github, context, core) {
  const AsyncFunction = runScript.constructor;
  await new AsyncFunction('github', 'context', 'core', stepOf('publish', id).with.script)(github, context, core);
}
