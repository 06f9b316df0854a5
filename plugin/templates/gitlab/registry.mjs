// Keeps each tag's site in the project's package registry. A deployment of Pages replaces the whole site, so the sites
// of earlier tags have to come from somewhere that does not expire.
import {execFileSync} from 'node:child_process';
import {mkdirSync} from 'node:fs';
import {toSlug} from './versions.mjs';

const {CI_API_V4_URL, CI_PROJECT_ID, CI_JOB_TOKEN} = process.env;

/** Returns the answer's bytes, or undefined if a download finds no such file. */
async function request(method, tag, body) {
  // A package's version may hold a plus sign, but no tilde.
  const version = encodeURIComponent(toSlug(tag).replaceAll('~', '+'));
  const url = `${CI_API_V4_URL}/projects/${CI_PROJECT_ID}/packages/generic/warpdoc-site/${version}/site.tgz`;
  // A download may be redirected to a storage service. Unlike JOB-TOKEN, this header is not passed on to another host.
  const Authorization = `Basic ${Buffer.from(`gitlab-ci-token:${CI_JOB_TOKEN}`).toString('base64')}`;
  const response = await fetch(url, {method, body, headers: {Authorization}});
  const bytes = Buffer.from(await response.arrayBuffer());
  if (response.ok) return bytes;
  if (response.status === 404 && method === 'GET') return undefined;
  // To go on would take the published versions off the site.
  console.error(
    `The package registry answered ${response.status} for the site of ${tag}, so nothing was deployed. Check that it is turned on under Settings > General > Visibility.`,
  );
  process.exit(1);
}

export async function storeSite(tag, folder) {
  await request('PUT', tag, execFileSync('tar', ['-czf', '-', '-C', folder, '.'], {maxBuffer: Infinity}));
}

/** Unpacks a tag's site into the folder. Returns false if the tag has none. */
export async function restoreSite(tag, folder) {
  const input = await request('GET', tag);
  if (!input) return false;
  mkdirSync(folder, {recursive: true});
  execFileSync('tar', ['-xzf', '-', '-C', folder], {input});
  return true;
}
