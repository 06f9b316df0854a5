import {cpSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import type {LoadContext, Plugin} from '@docusaurus/types';
import {UsageError} from '../model/diagnostics.js';
import {checkOptions, type OptionsInput} from '../model/options.js';
import {toFrontPage} from '../pages/front-page.js';
import type {Reference} from '../pages/props.js';
import type {Project} from '../pipeline/project.js';
import {findSourceUrl} from '../sources/git.js';
import {DataFolder} from './data-folder.js';
import {requireNoDeadLinks} from './dead-links.js';
import {loadGuides, namesSymbols} from './guides.js';
import {SiteLoader} from './load.js';
import {toPreviewTags} from './preview.js';
import {NAME, ReferenceRoutes} from './reference-routes.js';
import {references} from './remark.js';
import {keepSearchButton} from './theme-order.js';
import {Versions, type VersionSources} from './versions.js';

export type PluginOptions = OptionsInput & {
  id?: string;
  /** The folder to document, from the site's folder. */
  path: string;
  versions?: VersionSources;
};

/** What other plugins can learn of a reference. */
export interface PluginContent {
  base: string;
  title?: string;
}

const STYLES = ['colors', 'page', 'tables', 'entry', 'runs', 'time', 'search', 'review'];

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/** `takeProject` is given by the command, whose site is its own, and which reads the folder before Docusaurus starts. */
export function createPlugin(
  site: LoadContext,
  {id = 'default', path: given, versions: versionSources = {}, ...rest}: PluginOptions,
  takeProject?: () => Project | undefined,
): Plugin {
  const overrides = checkOptions(rest, `the options of ${NAME}`);
  if (typeof given !== 'string') throw new UsageError(`${NAME} needs the option "path": the folder to document.`);
  if (site.siteConfig.future.experimental_router === 'hash')
    throw new UsageError(
      `${NAME} does not work with the hash router: its links and the files that it fetches need real paths. Set "future.experimental_router" to "browser".`,
    );
  const folder = path.resolve(site.siteDir, given);
  const generated = path.join(site.generatedFilesDir, NAME, id);
  const data = new DataFolder(path.join(generated, 'data'));
  // Docusaurus copies and freezes a plugin's content, so the project itself is kept here.
  const loader = new SiteLoader(folder, overrides, path.join(generated, 'edits.txt'), takeProject?.());
  const versions = new Versions(site.siteDir, folder, overrides, versionSources, `the options of ${NAME}`);
  let hasMath = false;
  let previewTags: Partial<ReturnType<typeof toPreviewTags>> = {};

  return {
    name: NAME,
    getThemePath: () => beside('../theme'),
    getTypeScriptThemePath: () => beside('../theme-source'),
    getClientModules: () => [
      beside('../theme/dropIndexFile.js'),
      ...STYLES.map((name) => beside(`../theme/styles/${name}.css`)),
      // Under `start`, the first formula may come with any edit.
      ...(hasMath || process.env.NODE_ENV === 'development'
        ? [createRequire(import.meta.url).resolve('katex/dist/katex.min.css')]
        : []),
    ],
    // Only `start` asks once the content is loaded. `write-heading-ids` and `write-translations` ask before.
    getPathsToWatch: () => (loader.latest ? [loader.watch()] : []),

    async loadContent(): Promise<PluginContent> {
      const {reference, options} = (await loader.load()).project;
      return {base: reference.base, title: options.title};
    },

    injectHtmlTags: () => previewTags,

    async allContentLoaded({allContent, actions}) {
      const {project, changes, problem, moves} = loader.latest!;
      const {options} = project;
      const {base} = project.reference;
      const rival = Object.keys(allContent[NAME] ?? {}).find(
        (other) => other !== id && references.get(other)?.today.base === base,
      );
      if (rival)
        throw new UsageError(
          `The references "${rival}" and "${id}" are both at ${base || '/'}. Give one its own "routeBasePath".`,
        );
      const routes = new ReferenceRoutes(site, id, data, actions);
      const {current, frozen} = loadGuides(allContent, site.siteDir);
      const title = options.title ?? 'Kernels';
      const sourceUrl =
        options.sourceUrl === undefined
          ? findSourceUrl(folder)
          : options.sourceUrl && options.sourceUrl.replace(/\/?$/, '/');
      const host = {title, sourceUrl: sourceUrl || undefined, changes};
      const {context, globalData} = await routes.add(project, current, host, 'sidebar.mjs');
      await routes.createModule('front.mjs', toFrontPage(context));
      const older = [];
      for (const {name, folders, guides} of frozen) {
        const old =
          versions.isGiven(name) || guides.some(namesSymbols) ? await versions.load(name, options) : undefined;
        const oldHost = {title: `${title} ${name}`, sourceUrl: old?.sourceUrl};
        const added = old && (await routes.add(old.project, guides, oldHost, `sidebar-${name}.mjs`));
        older.push({name, folders, ...added});
      }
      references.set(id, {today: context, older});
      const global: Reference = {
        ...globalData,
        problem,
        moves: moves && Object.fromEntries(moves.map(([from, to]) => [context.href(from), context.href(to)])),
        older: older.flatMap((own) => own.globalData ?? []),
      };
      actions.setGlobalData(global);
      await actions.createData('stamp.txt', JSON.stringify([global, options]));
      hasMath = [context, ...older.map((own) => own.context)].some((own) => own?.index.reference.hasMath);
      const {pullRequest} = options;
      previewTags = pullRequest ? toPreviewTags(pullRequest, changes && context.href(`${base}/changes`)) : {};
      // Rendering the pages takes the most memory, and needs only their props.
      if (takeProject && process.env.NODE_ENV === 'production') {
        loader.latest = undefined;
        references.delete(id);
      }
    },

    configureWebpack: ({resolve}) => ({
      resolve: {
        alias: {
          [`${NAME}/client$`]: beside('../client/index.mjs'),
          ...keepSearchButton({...resolve?.alias}, beside('../theme')),
        },
      },
      // A `test` would make Docusaurus take this for the rule that compiles those pages.
      module: {
        rules: [
          {
            resource: /\.mdx?$/i,
            enforce: 'pre',
            loader: beside('../docusaurus/guide-loader.cjs'),
            options: {stamp: path.join(generated, 'stamp.txt')},
          },
          {resource: /\.mdx?$/i, enforce: 'post', loader: beside('../docusaurus/fault-loader.cjs')},
        ],
      },
      ...{
        devServer: {
          static: [
            {
              directory: data.directory,
              publicPath: site.baseUrl,
              watch: false,
              serveIndex: false,
              staticOptions: {redirect: false},
            },
          ],
        },
      },
    }),

    postBuild({outDir}) {
      requireNoDeadLinks(outDir);
      // A site may have an `llms.txt` of its own.
      cpSync(data.directory, outDir, {recursive: true, force: false});
    },
  };
}
