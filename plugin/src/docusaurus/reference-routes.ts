/** Gives Docusaurus the pages and the files of one reference. */
import type {LoadContext, PluginContentLoadedActions, RouteConfig} from '@docusaurus/types';
import {EXPORTS} from '../exports/index.js';
import {ReferenceIndex} from '../model/reference-index.js';
import {PageContext, type Host} from '../pages/context.js';
import type {Reference} from '../pages/props.js';
import {makeSite} from '../pages/site.js';
import type {Project} from '../pipeline/project.js';
import {pack, type DataFolder} from './data-folder.js';
import {toExportContext} from './exports.js';
import {guidesBySymbol, type Guide} from './guides.js';
import {toGuideSearchables} from './guide-sections.js';
import {nestRoutes} from './routes.js';

export const NAME = 'docusaurus-plugin-warpdoc';

export class ReferenceRoutes {
  constructor(
    private readonly site: LoadContext,
    private readonly id: string,
    private readonly data: DataFolder,
    private readonly actions: PluginContentLoadedActions,
  ) {}

  /** Returns the module's name. The bundle holds that, so it must not be a path of this machine. */
  async createModule(file: string, value: unknown): Promise<string> {
    const packed = pack(JSON.stringify(value));
    await this.actions.createData(file, `import {unpack} from '${NAME}/client';\nexport default unpack(${packed});`);
    return `@generated/${NAME}/${this.id}/${file}`;
  }

  /** `sidebarFile` names the module that holds its sidebar. */
  async add(
    {folder, options, reference}: Project,
    guides: Guide[],
    host: Pick<Host, 'title' | 'sourceUrl' | 'changes'>,
    sidebarFile: string,
  ): Promise<{context: PageContext; globalData: Reference}> {
    const {site, data} = this;
    const {base} = reference;
    const index = new ReferenceIndex(reference);
    const context: PageContext = new PageContext(index, {
      ...host,
      options,
      baseUrl: site.baseUrl,
      trailingSlash: site.siteConfig.trailingSlash,
      imageUrl: (image) => data.addImage(base, folder, image, options.maxFileBytes, (file) => context.dataHref(file)),
      guides: guidesBySymbol(guides, index),
    });
    const routes: RouteConfig[] = [];
    const {maintainCase} = site.siteConfig.markdown.anchors;
    const sections = guides.flatMap((guide) => toGuideSearchables(guide, index, maintainCase));
    const {sidebar, version} = await makeSite(context, sections, {
      data: (file, content) => data.writeJson(base, file, content),
      page: async ({url, component, props}) => {
        const page = await this.createModule(`pages${url.replace(/\/$/, '')}.page.mjs`, props);
        routes.push({
          path: site.baseUrl + url.slice(1),
          exact: true,
          component: `@theme/Warpdoc/${component}`,
          modules: {page},
        });
      },
    });
    const exportContext = toExportContext(index, host.title, folder, site.siteConfig);
    for (const [file, content] of EXPORTS.flatMap((make) => make(exportContext)))
      data.writeAt(`${base}/${file}`, Buffer.from(content));
    const root = site.baseUrl + base.slice(1);
    this.actions.addRoute({
      path: root,
      exact: false,
      component: '@theme/Warpdoc/Site/Root',
      modules: {sidebar: await this.createModule(sidebarFile, sidebar)},
      routes: nestRoutes(routes, root.replace(/\/?$/, '/')),
    });
    const globalData = {
      title: host.title,
      href: context.href(base || '/'),
      searchHref: context.href(`${base}/search`),
      searchData: context.dataHref('search'),
      version,
    };
    return {context, globalData};
  }
}
