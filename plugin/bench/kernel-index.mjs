import {once} from 'node:events';
import {mkdirSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import path from 'node:path';
import {chromium} from '@playwright/test';
import serveHandler from 'serve-handler';
import {findChromium} from '../../scripts/chromium.mjs';
import {CLI, measureNode, scratch} from './measure.mjs';

const FILES = 100;
const KERNELS_PER_FILE = 50;
const WORDS = ['softmax', 'gemm', 'reduce', 'scan', 'norm', 'gather', 'stencil'];
const QUERIES = ['softmax', 'uses:barrier gemm_4', 'in:part7'];

function writeKernels(folder) {
  mkdirSync(folder);
  for (let file = 0; file < FILES; file++) {
    const kernels = Array.from({length: KERNELS_PER_FILE}, (_, i) => {
      const word = WORDS[(file + i) % WORDS.length];
      return `// Runs one ${word} step.\n__global__ void ${word}_${file}_${i}(float* x) { ${i % 2 ? '__syncthreads();' : ''} x[0] = 1; }\n`;
    });
    writeFileSync(path.join(folder, `part${file}.cu`), kernels.join(''));
  }
}

/** The time from each key to the next paint, while filters are typed into an index of generated kernels and erased. */
export async function measureKernelIndex() {
  const [folder, out] = ['kernels', 'kernels-site'].map((name) => path.join(scratch, name));
  writeKernels(folder);
  measureNode(`warpdoc build, ${FILES * KERNELS_PER_FILE} kernels`, [CLI, 'build', folder, '--out', out], {out});
  const server = createServer((request, response) => serveHandler(request, response, {public: out}));
  await once(server.listen(0, 'localhost'), 'listening');
  const browser = await chromium.launch({executablePath: findChromium()});
  try {
    const page = await browser.newPage();
    await page.goto(`http://localhost:${server.address().port}/kernels`, {waitUntil: 'networkidle'});
    await page.evaluate(() => {
      window.delays = [];
      addEventListener('keydown', ({timeStamp}) =>
        requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp))),
      );
    });
    await page.getByLabel('Filter kernels').focus();
    for (const key of QUERIES.flatMap((query) => [...query, ...[...query].fill('Backspace')])) {
      await page.keyboard.press(key);
      await page.waitForTimeout(150);
    }
    const delays = (await page.evaluate(() => window.delays)).sort((a, b) => a - b);
    const [median, high] = [0.5, 0.95].map((share) => delays[Math.floor(delays.length * share)].toFixed(0));
    console.log(
      `A key is painted after ${median} ms at the median, ${high} ms at the 95th percentile, of ${delays.length}`,
    );
  } finally {
    server.close();
    await browser.close();
  }
}
