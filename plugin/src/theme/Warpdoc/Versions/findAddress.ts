import {download} from '@theme/Warpdoc/Site/useData';
import findCounterpart, {type PageList} from '@theme/Warpdoc/Versions/findCounterpart';

async function loadPageList(root: string): Promise<PageList> {
  return (await (await download(`${root}warpdoc-pages.json`)).json()) as PageList;
}

/** The address in another version that stands for the one that is shown. Both roots end in a slash. */
export default async function findAddress(ownRoot: string, otherRoot: string): Promise<string> {
  const {pathname, search, hash} = window.location;
  const page = pathname.slice(ownRoot.length - 1).replace(/\/(index\.html)?$/, '');
  try {
    const [here, there] = await Promise.all([loadPageList(ownRoot), loadPageList(otherRoot)]);
    const spot = findCounterpart({page, anchor: hash.slice(1)}, here, there);
    // A query, such as `?view=source`, means nothing to the folder that stands in for a missing page.
    const isSamePage = spot.page.slice(there.base.length) === page.slice(here.base.length);
    return `${otherRoot}${`${spot.page}/`.slice(1)}${isSamePage ? search : ''}${spot.anchor && `#${spot.anchor}`}`;
  } catch {
    // A site that was built without `--versions` has no list of pages, so the host is asked for the page itself.
    const same = otherRoot + `${page}/`.slice(1);
    const response = await fetch(same, {method: 'HEAD'}).catch(() => undefined);
    return response?.ok ? same + search + hash : otherRoot;
  }
}
