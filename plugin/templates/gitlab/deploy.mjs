// Makes the whole site for Pages: the default branch's at the root, and each tag's in a folder of its own. A tag's
// site is built once, by that tag's pipeline or by a pipeline that was started by hand with the variable WARPDOC_TAG.
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {buildSite, IS_DOCUSAURUS, OUT, run} from './build.mjs';
import {restoreSite, storeSite} from './registry.mjs';
import {findPrevious, listTags, toVersionFolder, toVersionList, VERSION_LIST} from './versions.mjs';

const {CI_COMMIT_TAG, CI_DEFAULT_BRANCH, CI_PAGES_URL, DOCS_URL, WARPDOC_TAG} = process.env;
const root = new URL((DOCS_URL || CI_PAGES_URL).replace(/\/?$/, '/'));

/** A commit other than the one that is checked out gets a work tree of its own. `tag` is empty for the latest site. */
function buildVersion(tag, commit, out) {
  const checkout = commit === 'HEAD' ? '.' : mkdtempSync(path.join(tmpdir(), 'warpdoc-'));
  if (commit !== 'HEAD') run('git', ['worktree', 'add', '--quiet', '--detach', checkout, commit]);
  const address = tag ? new URL(toVersionFolder(tag), root) : root;
  buildSite({address, out, checkout, since: findPrevious(tag, commit), versions: root.pathname + VERSION_LIST});
  if (commit !== 'HEAD') run('git', ['worktree', 'remove', '--force', checkout]);
}

async function buildAllVersions() {
  // A runner fetches only what its pipeline is about, and may still have tags that were deleted since.
  const branch = `refs/remotes/origin/${CI_DEFAULT_BRANCH}`;
  const refs = ['+refs/tags/*:refs/tags/*', `+refs/heads/${CI_DEFAULT_BRANCH}:${branch}`];
  run('git', ['fetch', '--quiet', '--prune', 'origin', ...refs]);

  const fresh = CI_COMMIT_TAG || WARPDOC_TAG;
  if (fresh) {
    run('git', ['show-ref', '--verify', `refs/tags/${fresh}`]);
    buildVersion(fresh, `refs/tags/${fresh}`, OUT);
    await storeSite(fresh, OUT);
    rmSync(OUT, {recursive: true});
  }
  buildVersion('', CI_COMMIT_TAG ? branch : 'HEAD', OUT);
  const published = [];
  for (const tag of listTags()) if (await restoreSite(tag, path.join(OUT, toVersionFolder(tag)))) published.push(tag);
  writeFileSync(path.join(OUT, VERSION_LIST), toVersionList(published, true));
}

if (!IS_DOCUSAURUS) await buildAllVersions();
else if (!CI_COMMIT_TAG) buildSite({address: root});
else {
  console.error('A Docusaurus site has versions of its own. Take the rule for tags out of the job warpdoc-pages.');
  process.exit(1);
}
