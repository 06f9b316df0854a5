// Says where a tag's site goes, in which order versions are listed, and which version comes before another.
import {spawnSync} from 'node:child_process';
import {createHash} from 'node:crypto';

/** The list that the switcher of every version reads. It lies at the site's root. */
export const VERSION_LIST = 'warpdoc-versions.json';

/**
 * One name for each tag that is safe as a folder and in an address. No tag can hold a tilde, so `release/1.0` becomes
 * `release~1.0`. A tag with other signs is spelt without them, and a hash tells it from those that are spelt alike.
 */
export function toSlug(tag) {
  if (/^[a-z\d][\w./-]{0,99}$/i.test(tag)) return tag.replaceAll('/', '~');
  const words = tag.match(/[a-z\d]+/gi) ?? ['tag'];
  return `${words.join('-').slice(0, 40)}~~${createHash('sha256').update(tag).digest('hex').slice(0, 8)}`;
}

/** From the site's root. The folder above keeps a tag called `assets` or `kernels` out of the latest site's way. */
export function toVersionFolder(tag) {
  return `versions/${toSlug(tag)}/`;
}

/** Splits `lib-v1.2rc1` into the series `lib-`, the number `1.2` and the rest, which makes it a pre-release. */
function parse(tag) {
  const [, series, number = '', rest = ''] = /^(.*?)v?(\d+(?:\.\d+)+|\d+(?!.*\d\.\d))(.*)$/i.exec(tag) ?? [];
  return {series, number, rest, isEarly: /^[._-]?(a|b|rc|alpha|beta|dev|pre|preview)(?![a-z])/i.test(rest)};
}

const {compare} = new Intl.Collator('en', {numeric: true});

/** Puts the highest number first, a release before its pre-releases, and tags with no number last. */
function byNewest(first, second) {
  const [a, b] = [parse(first), parse(second)];
  return compare(b.number, a.number) || a.isEarly - b.isEarly || compare(b.rest, a.rest) || compare(first, second);
}

/** The text of the list, for the tags that have a site. */
export function toVersionList(tags, hasLatest) {
  const versions = tags
    .toSorted(byNewest)
    .map((tag) => ({name: tag === 'latest' ? 'latest (tag)' : tag, path: toVersionFolder(tag)}));
  return `${JSON.stringify([...(hasLatest ? [{name: 'latest', path: './'}] : []), ...versions], null, 1)}\n`;
}

function git(...args) {
  const {status, stdout} = spawnSync('git', args, {encoding: 'utf8', maxBuffer: Infinity});
  return status === 0 ? stdout.trim() : '';
}

export function listTags(...filters) {
  return git('tag', '--list', '--no-column', ...filters).match(/.+/g) ?? [];
}

/**
 * The tag that a site's changes are counted from, if there is one. `tag` is empty for the latest site.
 *
 * Numbers decide before history does, since `v1.0` may lie on a release branch that `v2.0` does not descend from. A
 * release is compared with a release, and not with its own last candidate.
 */
export function findPrevious(tag, commit) {
  const own = parse(tag);
  const earlier = listTags('--no-contains', commit).sort(byNewest);
  const isBefore = (other) => {
    const {series, number, isEarly} = parse(other);
    return number && (own.isEarly || !isEarly) && (!tag || (series === own.series && byNewest(tag, other) < 0));
  };
  const numbered = earlier.filter(isBefore).find((other) => git('merge-base', `refs/tags/${other}`, commit));
  return numbered ?? git('describe', '--tags', '--abbrev=0', `${commit}^`);
}
