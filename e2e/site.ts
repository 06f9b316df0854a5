import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {createServer} from 'node:http';
import path from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import {test as base, expect} from '@playwright/test';
import serveHandler from 'serve-handler';

export const CLI = path.resolve('lib/cli/main.js');

export function attempt(cwd, command, ...args) {
  // What npm tells its scripts about this package is not for the npm of another.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  );
  return spawnSync(command, args, {cwd, env, encoding: 'utf8', maxBuffer: Infinity});
}

/** What a command prints. It must succeed. */
export function run(cwd, command, ...args) {
  const {status, stdout, stderr} = attempt(cwd, command, ...args);
  expect(status, `${command} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

export const warpdoc = (...args) => run('.', process.execPath, CLI, ...args);

/** Serves a folder until the tests end, as GitHub Pages does: a folder's address is redirected to end in a slash. Returns its origin. */
export async function serve(folder) {
  const server = createServer((request, response) => {
    const {pathname, search} = new URL(request.url, 'http://localhost');
    if (!pathname.endsWith('/') && existsSync(path.join(folder, pathname, 'index.html')))
      response.writeHead(301, {location: `${pathname}/${search}`}).end();
    else serveHandler(request, response, {public: folder, directoryListing: false});
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Starts a Node program that takes `--port`, on a free one. */
export async function startServer(cwd, ...args) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const {port} = probe.address();
  await once(probe.close(), 'close');
  const child = spawn(process.execPath, [...args, '--port', String(port)], {cwd});
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  child.on('exit', (code, signal) => child.killed || console.error(`The server ended (${signal ?? code}):\n${output}`));
  return {origin: `http://localhost:${port}`, output: () => output, stop: () => child.kill()};
}

/** Every test fails on a page error, a console error, a dialog or a request to another host. */
export const test = base.extend({
  /** Matches the console errors, or the stacks of the page errors, that a test brings about on purpose. */
  expectedErrors: [undefined, {option: true}],
  page: async ({page, expectedErrors}, use) => {
    const faults = [];
    page.on('console', (message) => {
      if (message.type() === 'error' && !expectedErrors?.test(message.text()))
        faults.push(`${message.text()} ${message.location().url}`);
    });
    page.on('pageerror', ({message, stack}) => expectedErrors?.test(stack) || faults.push(stack || message));
    page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    await page.route(
      ({hostname}) => !/^(127\.0\.0\.1|localhost)$/.test(hostname),
      (route) => faults.push(route.request().url()) && route.abort(),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Opens a page, and waits until React has taken it over. */
export async function open(page, url) {
  await page.goto(url);
  await page.locator('html[data-has-hydrated=true]').waitFor();
}

export function entryOf(page, name) {
  return page.locator('.wd-entry', {has: page.getByRole('heading', {name: new RegExp(`^${name}\\b`)})});
}

export async function expectAccessible(page) {
  // Docusaurus's progress bar is still fading out after a slow navigation.
  await expect(page.locator('#nprogress')).toHaveCount(0);
  const {violations} = await new AxeBuilder({page}).analyze();
  const serious = violations.filter(({impact}) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({id, nodes}) => nodes.slice(0, 3).map(({html}) => `${id}: ${html.slice(0, 200)}`)),
    page.url(),
  ).toEqual([]);
}
