import {ReferenceIndex} from '../src/model/reference-index.js';
import {PageContext} from '../src/pages/context.js';
import {makeSite} from '../src/pages/site.js';
import {SearchEngine} from '../src/search/engine.js';
import {projectOf} from './read';

export const contextOf = ({reference, options}) =>
  new PageContext(new ReferenceIndex(reference), {
    options,
    title: 'Kernels',
    baseUrl: '/',
    imageUrl: () => undefined,
    guides: new Map(),
  });

/** A project's pages by their URLs, and its data files by their addresses, without Docusaurus. */
export async function siteOf(project) {
  const context = contextOf(project);
  const [pages, data] = [new Map(), new Map()];
  await makeSite(context, [], {
    page: async ({url, props}) => void pages.set(url, props),
    data: (file, json) => data.set(context.dataHref(file), json),
  });
  return {pages, data};
}

export async function searchIn(project) {
  const {data} = await siteOf(project);
  const engine = await SearchEngine.open(
    async (address) => JSON.parse(data.get(address)),
    '/kernels/warpdoc-data/search',
  );
  return (query, limit) => engine.search(query, limit);
}

export const pagesOf = async (files, options) => (await siteOf(await projectOf(files, options))).pages;

export const entryOf = async (files, name) =>
  [...(await siteOf(await projectOf(files))).pages.values()]
    .flatMap((page) => (page.source ? page.kernels : []))
    .find((entry) => entry.name === name);
