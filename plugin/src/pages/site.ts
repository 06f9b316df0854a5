import {plainText} from '../model/doc.js';
import {buildIndex, type Searchable} from '../search/build.js';
import {digest} from '../sources/cache.js';
import {readDemangler} from '../sources/demangler.js';
import {toChangesPage} from './changes-page.js';
import type {PageContext} from './context.js';
import {toCoveragePage} from './coverage-page.js';
import {toFilePage} from './file-page.js';
import {writeBook} from '../query/book-file.js';
import {toFolderPage, toFolders, toSidebarItems} from './folders.js';
import {takeListEnds} from './list-ends.js';
import {toOpsPage} from './ops.js';
import {toIndexPage, toSearchPage} from './overviews.js';
import {toPortabilityPage} from './portability.js';
import type {Frame, SidebarItem} from './props.js';
import {PLANS_FILE} from './runs.js';
import {toScopePages} from './scopes.js';
import {toSearchables} from './searchables.js';
import {toSource} from './source.js';
import {toTopicPage, toTopicTree} from './topics.js';

export interface Page {
  /** Below the site's base URL. */
  url: string;
  component:
    | 'IndexPage'
    | 'File/FilePage'
    | 'Overview/FolderPage'
    | 'Overview/TopicPage'
    | 'Overview/PortabilityPage'
    | 'Overview/OpsPage'
    | 'Overview/ScopePage'
    | 'Search/SearchPage'
    | 'Review/CoveragePage'
    | 'Review/ChangesPage';
  props: Frame;
}

/** Takes the pieces of the site as they are made, so that they need not all be held at once. */
interface SiteWriter {
  page(page: Page): Promise<void>;
  /** A file that the browser fetches on demand, by its path below the data folder. */
  data(path: string, content: string): void;
}

/** Makes every page and data file of a reference. */
export async function makeSite(
  context: PageContext,
  guides: Searchable[],
  writer: SiteWriter,
): Promise<{sidebar: SidebarItem[]; version: string}> {
  const {
    base,
    index,
    host: {changes},
  } = context;
  const files = index.pagedFiles;
  const {topics} = index.reference;
  const searchables = [...guides];
  let version = '';
  const write = (path: string, json: string): void => {
    version = digest(version, json);
    writer.data(path, json);
  };
  const add = (page: Page): Promise<void> => {
    const path = `lists${page.url.slice(base.length)}.json`;
    const ends = takeListEnds(page.props, context.dataHref(path));
    if (ends) write(path, JSON.stringify(ends));
    return writer.page(page);
  };
  for (const file of files) {
    const {info, files: chunks} = toSource(file, context);
    for (const [path, json] of chunks) writer.data(path, json);
    version = digest(version, info.version);
    for (const searchable of toSearchables(file, info, context)) searchables.push(searchable);
    await add({url: file.url!, component: 'File/FilePage', props: toFilePage(file, info, context)});
  }
  write(PLANS_FILE, writeBook(context.questions.book.data));
  const folders = toFolders(files);
  for (const folder of folders)
    await add({
      url: context.folderUrl(folder.path),
      component: 'Overview/FolderPage',
      props: toFolderPage(folder, context),
    });
  for (const topic of topics) {
    searchables.push({
      name: topic.title,
      kind: 'guide',
      record: {scope: '', path: '', href: context.href(topic.url), text: plainText(topic.body)},
      filters: [],
      code: [],
    });
    await add({url: topic.url, component: 'Overview/TopicPage', props: toTopicPage(topic, context)});
  }
  const search = buildIndex(searchables);
  for (const [path, json] of search.files) write(`search/${path}`, json);

  writer.data('search/demangler.json', JSON.stringify(readDemangler().toString('base64')));

  const portability = toPortabilityPage(context);
  const ops = toOpsPage(context);
  const scopes = toScopePages(context).map(([url, props]): Page => ({url, component: 'Overview/ScopePage', props}));
  const tree = toTopicTree(context);
  const treeUrl = `${base}/groups`;
  if (topics.length > 0) await add({url: treeUrl, component: 'Overview/TopicPage', props: tree.page});
  const tops: Page[] = [
    {url: base || '/', component: 'IndexPage', props: toIndexPage(context, search.numbers)},
    {url: `${base}/search`, component: 'Search/SearchPage', props: toSearchPage(context)},
    // No file or folder has two hyphens in a row in its address.
    ...(ops ? [{url: `${base}/python--ops`, component: 'Overview/OpsPage' as const, props: ops}] : []),
    ...scopes.slice(0, 1),
    ...(portability
      ? [{url: `${base}/portability`, component: 'Overview/PortabilityPage' as const, props: portability}]
      : []),
    {url: `${base}/coverage`, component: 'Review/CoveragePage', props: toCoveragePage(folders[0]!, context)},
    ...(changes
      ? [{url: `${base}/changes`, component: 'Review/ChangesPage' as const, props: toChangesPage(changes, context)}]
      : []),
  ];
  for (const page of [...tops, ...scopes.slice(1)]) await add(page);
  const link = (label: string, url: string): SidebarItem => ({type: 'link', label, href: context.href(url)});
  const sidebar: SidebarItem[] = [
    ...tops.map(({url, props}, i) => link(i === 0 ? 'Kernel index' : props.title, url)),
    ...(topics.length > 0
      ? [
          {
            type: 'category' as const,
            label: 'Topics',
            href: context.href(treeUrl),
            items: tree.items,
            collapsible: true,
            collapsed: true,
          },
        ]
      : []),
    {
      type: 'category',
      label: 'Files',
      href: context.href(context.folderUrl('')),
      items: toSidebarItems(folders[0]!, context),
      collapsible: false,
      collapsed: false,
      className: 'wd-files',
    },
  ];
  return {sidebar, version: version.slice(0, 7)};
}
