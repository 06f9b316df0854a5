import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';
import {reportDiagnostics, say, summarize} from '../pipeline/report.js';
import {collectGarbage} from './engine.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';
import {replaceOutput, requireReplaceable} from './output.js';
import {listEntries, writePageList, type Entries} from './page-list.js';
import {enterSite, type SiteSettings} from './site.js';

interface BuildFlags extends SourceFlags, SiteSettings {
  out: string;
  title?: string;
  since?: string;
  pullRequest?: string;
}

interface PreparedSite {
  site: string;
  summary: string;
  entries: Entries;
}

/** Returns nothing that holds the project, so that its memory is free once the pages are made. */
async function prepareSite(dir: string, flags: BuildFlags): Promise<PreparedSite> {
  const overrides = toOverrides(flags, {title: flags.title, since: flags.since, pullRequest: flags.pullRequest});
  const project = await openFolder(dir, overrides);
  reportDiagnostics(project);
  say('warpdoc: building the site');
  return {
    site: enterSite(project, overrides, flags),
    summary: summarize(project),
    entries: listEntries(project.reference),
  };
}

export async function run(dir: string, flags: BuildFlags): Promise<void> {
  const out = path.resolve(flags.out);
  const [, url, below = ''] = /^(https?:\/\/[^/]+)(\/[\w./~-]*)?$/.exec(flags.url) ?? [];
  if (!url) throw new UsageError(`--url takes an address such as https://example.org/docs/, not "${flags.url}".`);
  const baseUrl = `/${below}/${flags.baseUrl}/`.replace(/\/+/g, '/');
  if (!/^[\w./~-]+$/.test(baseUrl))
    throw new UsageError(`--base-url takes a path such as /docs/, not "${flags.baseUrl}".`);
  if (flags.versions !== undefined && !/^(\/[\w.~-]+)+$/.test(flags.versions))
    throw new UsageError(`--versions takes a path such as /docs/warpdoc-versions.json, not "${flags.versions}".`);
  requireReplaceable(out);
  const {site, summary, entries} = await prepareSite(dir, {...flags, url, baseUrl});
  collectGarbage();
  // By default it holds 32 pages in memory at once, and a page may be several megabytes.
  process.env.DOCUSAURUS_SSR_CONCURRENCY ??= '2';
  // Docusaurus's advice is about a site folder that the user never sees. Its warnings and errors still show.
  console.info = console.log = (): void => {};
  await (await import('@docusaurus/core/lib/index.js')).build(site);
  const built = path.join(site, 'build');
  if (flags.versions) writePageList(built, entries);
  replaceOutput(built, out);
  say(`warpdoc: wrote ${flags.out} with ${summary}`);
}
