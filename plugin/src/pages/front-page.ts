import {groupBy} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import type {PageContext} from './context.js';
import {countFigures, kernelsOf} from './overviews.js';
import type {FrontPage, SidebarItem} from './props.js';

/** The sidebar's items that are ways in, by their labels. */
const WAYS: Record<string, string> = {
  'What changed': 'The kernels that this branch changes or affects.',
  'Python ops': 'From a Python call to the kernels that it runs.',
  'Kernel index': 'Every kernel, to filter and to sort.',
  Classes: 'Namespaces and classes, with their members.',
  Topics: 'The pages and groups that the authors wrote.',
  Portability: 'Each operation across the back ends.',
  Files: 'The sources, folder by folder.',
};

/** Its introduction is the main page, or else the folder's README. */
export function toFrontPage(context: PageContext, sidebar: SidebarItem[]): FrontPage {
  const {index, host, base} = context;
  const written = index.reference.topics.find(({isMain}) => isMain)?.body ?? context.folders.get('')!.intro ?? [];
  const intro = written[0]?.type === 'heading' && written[0].depth === 1 ? written.slice(1) : written;
  const kernels = kernelsOf(context);
  const filterOf = (library: string | undefined, dialect: string): string =>
    library ? `library:${library.toLowerCase()}` : `dialect:${dialect}`;
  return {
    title: host.title,
    description: summaryOf(intro) || `A reference of the GPU kernels of ${host.title}`,
    crumbs: [],
    intro: context.prose(intro),
    figures: countFigures(context),
    backEnds: [
      ...groupBy(kernels, (one) =>
        filterOf(index.dialectOf(one).isHost ? one.kernel!.library : undefined, one.dialect),
      ),
    ]
      .map(([filter, own]) => ({
        text: filter.startsWith('library') ? own[0]!.kernel!.library! : index.dialectOf(own[0]!).label,
        href: context.href(`${base || '/'}?q=${encodeURIComponent(filter)}`),
        count: own.length,
      }))
      .sort((a, b) => b.count - a.count),
    ways: Object.entries(WAYS).flatMap(([text, summary]) => {
      const href = sidebar.find(({label}) => label === text)?.href;
      return href ? {text, href, summary} : [];
    }),
  };
}
