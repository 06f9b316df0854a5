import {reportProject} from '../pipeline/report.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';
import {enterSite} from './site.js';

export async function run(dir: string, flags: SourceFlags & {port?: number}): Promise<void> {
  const overrides = toOverrides(flags);
  const project = await openFolder(dir, overrides);
  reportProject(project);
  const site = enterSite(project, overrides, {url: 'http://localhost', baseUrl: '/'});
  await (
    await import('@docusaurus/core/lib/index.js')
  ).start(site, {port: flags.port?.toString(), open: process.stdout.isTTY === true});
}
