// Puts a built site on the gh-pages branch, and removes what is left of the one before. All else there stays as it is.
// SITE is the built site, and nothing if the folder is only to be emptied. It goes to SITE_FOLDER on the branch,
// or below that to the folder PREVIEW or to the folder of the version TAG.
import {readdirSync, statSync} from 'node:fs';
import path from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {fetchBranch, pushChanges, readText, storeFiles, storeText} from './branch.mjs';
import {BUILD_MARK, findListed, findProven, LIST} from './ownership.mjs';
import {toVersionFolder, toVersionList, VERSION_LIST} from './versions.mjs';

const {SITE, SITE_FOLDER = '', PREVIEW = '', TAG = '', LIMIT_MB} = process.env;
/** Other runs may push between this one's fetch and its push. */
const ATTEMPTS = 6;
/** A version's folder has its tag in this file, so the list of versions can always be made from the branch alone. */
const VERSION_MARK = '.warpdoc-version';

const toFolder = (...parts) => path.posix.join('/', ...parts, '/').slice(1);
const root = toFolder(SITE_FOLDER);
const subfolder = toFolder(TAG ? toVersionFolder(TAG) : PREVIEW);
const folder = root + subfolder;

/** A file's name may come from a pull request, and must not start a workflow command of its own. */
const annotate = (level, message) => console.log(`::${level}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);

function fail(message) {
  annotate('error', `${message} Nothing was deployed.`);
  process.exit(1);
}

/** Regular files only, by their paths from the site. */
function listSite(below = '') {
  return readdirSync(path.join(SITE, below), {withFileTypes: true}).flatMap((entry) => {
    const file = below + entry.name;
    return entry.isDirectory()
      ? listSite(`${file}/`)
      : entry.isFile() && ![LIST, VERSION_MARK, VERSION_LIST, '.nojekyll'].includes(file)
        ? file
        : [];
  });
}

function storeSite() {
  const names = SITE ? listSite() : [];
  const ids = storeFiles(names.map((name) => path.join(SITE, name)));
  const site = names.map((name, i) => [name, {id: ids[i], size: statSync(path.join(SITE, name)).size}]);
  return TAG ? [...site, [VERSION_MARK, storeText(TAG)]] : site;
}

/**
 * A site with no list may also lie at the root, from before the site had a folder. Without the mark of `warpdoc build`,
 * it is the project's own Docusaurus site, which only a new build of that may replace.
 */
function findOwn(files, site) {
  const mayReplace = (place) =>
    files.has(place + BUILD_MARK) || (place === folder && !site.some(([name]) => name === BUILD_MARK));
  const unlisted = [...new Set([folder, subfolder])].filter((place) => !findListed(files, place) && mayReplace(place));
  return new Set([...(findListed(files, folder) ?? []), ...unlisted.flatMap((place) => findProven(files, place))]);
}

function requireNoClash(others, written) {
  const parentsOf = (file) => Array.from(file.matchAll(/\//g), ({index}) => file.slice(0, index));
  const folders = new Set([...others.keys()].flatMap(parentsOf));
  const clashes = [...written.keys()].filter(
    (file) => others.has(file) || folders.has(file) || parentsOf(file).some((parent) => others.has(parent)),
  );
  if (clashes.length === 0) return;
  fail(
    `This would replace files on gh-pages that warpdoc did not put there: ${clashes.slice(0, 5).join(', ')}${clashes.length > 5 ? ` and ${clashes.length - 5} more` : ''}. Set SITE_FOLDER in docs-build.yml and docs-publish.yml to a free folder, or delete them from the branch.`,
  );
}

function requireRoom(files) {
  const bytes = new Map();
  for (const [file, {size}] of files) {
    const part = /^(.*\/)?(pr-preview\/pr-\d+|versions\/[^/]+(?=\/))/.exec(file)?.[0] ?? '';
    bytes.set(part, (bytes.get(part) ?? 0) + size);
  }
  const total = Math.round([...bytes.values()].reduce((sum, size) => sum + size, 0) / 1e6);
  const largest = [...bytes]
    .filter(([part]) => part)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 5)
    .map(([part, size]) => `${Math.round(size / 1e6)} MB ${part}`);
  const advice = `GitHub Pages holds ${LIMIT_MB} MB, and this makes ${total} MB. Close a pull request, or delete the folder of a preview or a version on gh-pages: ${largest.join(', ') || 'there are none, so document a smaller folder'}.`;
  if (total > LIMIT_MB) fail(advice);
  if (total > LIMIT_MB * 0.8) annotate('warning', advice);
}

/** Pages runs Jekyll on a branch with no `.nojekyll`, and another site there may depend on that. */
function needsJekyll(others) {
  const isSource = (file) =>
    /^(_config\.ya?ml$|_(layouts|includes|posts|sass)\/)/.test(file) ||
    (file === 'index.html' && readText(others.get(file)).startsWith('---')) ||
    (/\.(md|markdown)$/i.test(file) && !(file === 'README.md' && others.has('index.html')));
  return !others.has('.nojekyll') && [...others.keys()].some(isSource);
}

/** The list of the versions that are among these files. */
function storeVersionList(files) {
  const marks = [...files].filter(([file]) => file.startsWith(`${root}versions/`) && file.endsWith(`/${VERSION_MARK}`));
  const tags = marks.flatMap(([file, mark]) => {
    const tag = readText(mark);
    return file === root + toVersionFolder(tag) + VERSION_MARK ? tag : [];
  });
  return storeText(toVersionList(tags, files.has(root + LIST) || files.has(root + BUILD_MARK)));
}

function planChanges({files}, site) {
  const own = findOwn(files, site);
  const removed = new Map([...files].filter(([file]) => own.has(file)));
  if (!SITE) return {removed, written: new Map()};
  const others = new Map([...files].filter(([file]) => !own.has(file)));
  const hasJekyll = needsJekyll(others);
  if (hasJekyll)
    annotate(
      'warning',
      'gh-pages holds a Jekyll site. Jekyll hides the pages whose names start with an underscore. The Markdown copies of pages were left out, since their code could fail its build.',
    );
  const fresh = site.filter(
    ([name, {id}]) => others.get(folder + name)?.id !== id && !(hasJekyll && name.endsWith('.md')),
  );
  const list = storeText(JSON.stringify(Object.fromEntries(fresh.map(([name, {id}]) => [name, id])), null, 1));
  const written = new Map([...fresh, [LIST, list]].map(([name, file]) => [folder + name, file]));
  if (!hasJekyll && !others.has('.nojekyll')) written.set('.nojekyll', storeText(''));
  requireNoClash(others, written);
  // Every version shares the list, which is warpdoc's by its name. Only the command's sites have a switcher to read it.
  if (!PREVIEW && site.some(([name]) => name === BUILD_MARK))
    written.set(root + VERSION_LIST, storeVersionList(new Map([...others, ...written])));
  requireRoom(new Map([...others, ...written]));
  return {removed, written};
}

const site = storeSite();
for (let attempt = 1; ; attempt++) {
  const branch = fetchBranch();
  const refusal = pushChanges(
    branch,
    planChanges(branch, site),
    `${SITE ? 'Deploy' : 'Remove'} ${folder || 'the kernel reference'}`,
  );
  if (!refusal) break;
  if (attempt === ATTEMPTS) fail(`git could not push to gh-pages: ${refusal}`);
  await setTimeout(Math.random() * 1000 * attempt);
}
