import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {createServer} from 'node:net';
import {expect, test} from '@playwright/test';
import {folderOf, writeFiles} from '../plugin/test/folder';
import {CLI, entryOf, open} from './site';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const {port} = server.address();
  await once(server.close(), 'close');
  return port;
}

test('under dev, an edit and a new file reach the page, the source view and the search', async ({page}) => {
  const folder = folderOf({'a.cu': '// Before.\n__global__ void k() {}'});
  const port = await freePort();
  const server = spawn(process.execPath, [CLI, 'dev', folder, '--port', String(port)], {stdio: 'ignore'});
  try {
    await expect(() => open(page, `http://localhost:${port}/kernels/a-cu`)).toPass({timeout: 120_000});
    await expect(entryOf(page, 'k')).toContainText('Before.');
    writeFiles(folder, {'a.cu': '// After.\n__global__ void k() {}'});
    await expect(entryOf(page, 'k')).toContainText('After.');
    await page.getByRole('link', {name: 'Source', exact: true}).click();
    await expect(page.locator('#L1')).toContainText('After.');

    writeFiles(folder, {'b.cu': '__global__ void newcomer() {}'});
    await expect(page.getByRole('link', {name: 'b.cu'})).toBeVisible();
    await open(page, `http://localhost:${port}/kernels/search?q=newcomer`);
    await expect(page.locator('.wd-hits li').first()).toContainText('b.cu');
  } finally {
    server.kill();
  }
});
