import {spawn} from 'node:child_process';
import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {chromium, expect} from '@playwright/test';
import {findChromium} from '../../scripts/chromium.mjs';
import {CLI} from './measure.mjs';

const PORT = 3917;
const EDITS = 5;

/** The time from saving a file to seeing the change in Chromium. The folder is a copy. */
export async function measureDev(folder, {symbols}) {
  const {file, url} = symbols.find((symbol) => symbol.role === 'kernel' && symbol.url);
  const text = readFileSync(path.join(folder, file), 'utf8');
  const server = spawn(process.execPath, [CLI, 'dev', folder, '--port', String(PORT)], {stdio: 'ignore'});
  const browser = await chromium.launch({executablePath: findChromium()});
  try {
    const page = await browser.newPage();
    await expect(async () => {
      await page.goto(`http://localhost:${PORT}${url}`);
      await page.locator('.wd-entry').first().waitFor();
    }).toPass({timeout: 600_000});
    const seconds = [];
    for (let i = 0; i < EDITS; i++) {
      await page.waitForTimeout(3000);
      const start = performance.now();
      writeFileSync(
        path.join(folder, file),
        `${text}\n${/\.py$/i.test(file) ? `def edit_${i}(): pass` : `void edit_${i}() {}`}\n`,
      );
      await page.waitForFunction((id) => document.getElementById(id), `edit_${i}`, {polling: 20, timeout: 120_000});
      seconds.push(((performance.now() - start) / 1e3).toFixed(2));
    }
    console.log(`An edit is on screen after ${seconds.join(', ')} s`);
  } finally {
    server.kill();
    await browser.close();
  }
}
