import {readFileSync} from 'node:fs';
import path from 'node:path';
import {gzipSync} from 'node:zlib';
import {memoize} from '../../lib/model/collections.js';
import {SearchEngine} from '../../lib/search/engine.js';

/** As many as the search box shows. */
const HITS = 8;
const WORDS = [
  'softmax',
  'shared memory',
  'tile iterator',
  '__syncthreads',
  'kind:kernel gemm',
  '"warp level"',
  'uses:atomic',
  'in:gemm epilogue',
];

/** One of the four slips, at a place that the name decides. */
function mistype(name, i) {
  const at = 1 + ((i * 7) % (name.length - 2));
  const slips = ['', name[at] === 'x' ? 'q' : 'x', `${name[at]}e`].map(
    (text) => name.slice(0, at) + text + name.slice(at + 1),
  );
  return [...slips, name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2)][i % 4];
}

/** Runs the browser's search code over a built site's files. */
export async function measureSearch(site, {symbols}) {
  let bytes = 0;
  const open = (isCounted) => {
    const load = memoize(async (address) => {
      const json = readFileSync(path.join(site, address));
      if (isCounted) bytes += gzipSync(json).length;
      return JSON.parse(json);
    });
    return SearchEngine.open(load, '/kernels/warpdoc-data/search');
  };
  const namesOf = (list) =>
    [...new Set(list.filter(({url}) => url).map(({name}) => name.replace(/.*[:.]/, '')))].filter(
      (name) => name.length > 3,
    );
  const [kernels, all] = [namesOf(symbols.filter(({role}) => role === 'kernel')), namesOf(symbols)];
  const sample = all.filter((_, i) => i % Math.ceil(all.length / 60) === 0);

  const sizes = [];
  for (const query of [...WORDS, ...sample.slice(0, 20)]) {
    bytes = 0;
    await (await open(true)).search(query, HITS);
    sizes.push(Math.round(bytes / 1e3));
  }
  sizes.sort((a, b) => a - b);
  console.log(
    `First query: ${sizes[sizes.length >> 1]} KB gzipped at the median, ${sizes.at(-1)} KB at most, of ${sizes.length}`,
  );

  const engine = await open(false);
  const times = [];
  for (const query of [...WORDS, ...sample.flatMap((name, i) => [name, name.slice(0, 4), mistype(name, i)])]) {
    const start = performance.now();
    await engine.search(query, HITS);
    times.push(performance.now() - start);
  }
  console.log(
    `Later queries: ${times.sort((a, b) => a - b)[Math.floor(times.length * 0.95)].toFixed(1)} ms at the 95th percentile, of ${times.length}`,
  );

  const count = async (spell, limit) => {
    const results = await Promise.all(kernels.map((name, i) => engine.search(spell(name, i), limit)));
    return `${results.filter(({hits}, i) => hits.some(({name}) => name === kernels[i])).length} of ${kernels.length}`;
  };
  console.log(
    `Kernel names: ${await count((name) => name, 1)} first; with one typo, ${await count(mistype, 5)} in the top five`,
  );
}
