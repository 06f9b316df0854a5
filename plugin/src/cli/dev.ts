import {once} from 'node:events';
import {createServer} from 'node:net';
import {UsageError} from '../model/diagnostics.js';
import {reportProject} from '../pipeline/report.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';
import {enterSite} from './site.js';

const FIRST_PORT = 3000;

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, 'localhost');
  try {
    await once(server, 'listening');
  } catch {
    return false;
  }
  await once(server.close(), 'close');
  return true;
}

async function choosePort(wanted: number | undefined): Promise<number> {
  for (let port = wanted ?? FIRST_PORT; port <= (wanted ?? FIRST_PORT + 100); port++)
    if (await isFree(port)) return port;
  throw new UsageError(`Cannot listen on port ${wanted ?? FIRST_PORT}. Choose another with --port.`);
}

export async function run(dir: string, flags: SourceFlags & {port?: number}): Promise<void> {
  const port = await choosePort(flags.port);
  const overrides = toOverrides(flags);
  const project = await openFolder(dir, overrides);
  reportProject(project);
  const site = enterSite(project, overrides, {url: 'http://localhost', baseUrl: '/'});
  // Docusaurus's own command sets this.
  process.env.NODE_ENV = 'development';
  await (
    await import('@docusaurus/core/lib/index.js')
  ).start(site, {port: String(port), open: process.stdout.isTTY === true});
}
