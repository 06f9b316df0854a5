import {groupBy} from '../model/collections.js';
import {UNTITLED_MAIN_PAGE} from '../model/constants.js';
import {plainText, summaryOf, type Prose} from '../model/doc.js';
import type {PageContext} from './context.js';
import {toMap} from './map.js';
import {countFigures} from './overviews.js';
import type {FrontPage} from './props.js';
import {toTimeCharts} from './timings.js';

/** What a README may open with that does not describe the project: its news, a row of links such as `Install | Cite`, and the words that stand in for a logo. */
const NO_TAGLINE =
  /^(\S+ ){0,3}\S*(logo|banner)$|^\S+\.(png|jpe?g|gif|webp|svg)$|^\W*((latest|recent) )?(news|updates?)\b|^[^|•·]{0,30}([|•·][^|•·]{0,30})+$/i;

/** "Features:" and "Install it with:" lead to what follows, and say nothing alone. Nor does "See Solver". A list may be all that opens a README. */
function taglineOf(intro: Prose): string {
  const about = intro.filter((node) => node.type !== 'paragraph' || !NO_TAGLINE.test(plainText([node])));
  const [first, ...rest] = about;
  const summary = summaryOf(first?.type === 'list' ? [...first.children[0]!.children, ...rest] : about);
  return summary.endsWith(':') || /^See \S+$/.test(summary) ? '' : summary;
}

/** Its introduction is the main page, or else the folder's README. */
export function toFrontPage(context: PageContext): FrontPage {
  const {index, host, base} = context;
  const main = index.reference.topics.find(({isMain}) => isMain);
  const written = main?.body ?? context.folders.get('')!.intro ?? [];
  const intro = written[0]?.type === 'heading' && written[0].depth === 1 ? written.slice(1) : written;
  const [, subtitle] = (written !== intro && /^\s*[\w-]+: ((?:\S+ ){2,}\S+)/.exec(plainText([written[0]!]))) || [];
  const opening = taglineOf(intro);
  // "This repo contains the code of Blur" says less than the title `Blur: Fast filters on GPUs`.
  const tagline = subtitle && (!opening || /^This repo/i.test(opening)) ? subtitle : opening;
  const isRepeat = (node: Prose[number]): boolean =>
    intro.length > 1 &&
    node.type === 'paragraph' &&
    node.children.every(({type}) => type !== 'link') &&
    plainText([node]) === tagline;
  const {kernels} = context.landmarks;
  const filterOf = (library: string | undefined, dialect: string): string =>
    library ? `library:${library.toLowerCase()}` : `dialect:${dialect}`;
  return {
    title: host.title,
    description: tagline || `A reference of the GPU kernels of ${host.title}`,
    crumbs: [],
    introTitle: main && ![host.title, UNTITLED_MAIN_PAGE].includes(main.title) ? main.title : undefined,
    intro: context.prose(intro.filter((node) => !isRepeat(node))),
    changesHref: host.changes && context.href(`${base}/changes`),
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
    charts: toTimeCharts(context),
    ...toMap(context),
    indexHref: context.href(base || '/'),
  };
}
