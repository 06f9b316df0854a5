// Builds one site, with the command or with the repository's own Docusaurus.
import {spawnSync} from 'node:child_process';
import {readdirSync} from 'node:fs';
import path from 'node:path';

const {SOURCES, WARPDOC} = process.env;

/** The folder that the jobs publish. */
export const OUT = 'warpdoc-site';
export const IS_DOCUSAURUS = !WARPDOC && readdirSync('.').some((name) => name.startsWith('docusaurus.config.'));

/** Runs a command without a shell, and ends the job if it fails. */
export function run(command, args, env = {}) {
  const {status, error} = spawnSync(command, args, {stdio: 'inherit', env: {...process.env, ...env}});
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** `address` is the URL that the site will have, and `checkout` is the work tree that has its sources. */
export function buildSite({address, out = OUT, checkout = '.', since, pullRequest, versions}) {
  const {origin, pathname} = address;
  const base = pathname.replace(/\/?$/, '/');
  if (IS_DOCUSAURUS) {
    const env = {SITE_URL: origin, BASE_URL: base, SINCE: since, PULL_REQUEST: pullRequest};
    return run('docusaurus', ['build', '--out-dir', out], env);
  }
  const flags = Object.entries({out, url: origin, 'base-url': base, since, 'pull-request': pullRequest, versions})
    .filter(([, value]) => value)
    .map(([name, value]) => `--${name}=${value}`);
  run('warpdoc', ['build', path.resolve(checkout, SOURCES), ...flags]);
}
