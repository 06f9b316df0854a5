import {readFileSync} from 'node:fs';
import path from 'node:path';
import {gzipSync} from 'node:zlib';
import {memoize} from '../../lib/model/collections.js';
import {unpack} from '../../lib/pages/packing.js';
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
export async function measureSearch(site, {symbols, files}, folder) {
  let bytes = 0;
  const open = (isCounted) => {
    const load = memoize(async (address) => {
      const json = readFileSync(path.join(site, address));
      if (isCounted) bytes += gzipSync(json).length;
      return unpack(JSON.parse(json));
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
  await measureParts(engine, kernels);
  await measurePhrases(engine, folder, files);
}

/** Two neighbouring words of a name, with one typo, must lead to a kernel that has both. */
async function measureParts(engine, kernels) {
  const pairs = kernels.flatMap((name, i) => {
    const words = name.split('_').filter(Boolean);
    return words.length > 1 ? [words.slice(i % (words.length - 1)).slice(0, 2)] : [];
  });
  let found = 0;
  for (const [i, words] of pairs.entries()) {
    const {hits} = await engine.search(mistype(words.join('_'), i), 5);
    found += hits.some(
      ({kind, name}) => kind === 'kernel' && words.every((word) => name.toLowerCase().includes(word.toLowerCase())),
    );
  }
  console.log(`Two words of a kernel's name with one typo: ${found} of ${pairs.length} in the top five`);
}

/** Four words in a row, from comments that are spread evenly over the files. They may wrap over lines. */
async function measurePhrases(engine, folder, files) {
  const phrases = files
    .filter(({url}) => url)
    .flatMap(({path: file}) => {
      const comment = /\.py$/i.test(file) ? /(?:^ *# .*\n)+|"""[^]*?"""/gm : /(?:^\s*\/\/.*\n)+|^\s*\/\*[^]*?\*\//gm;
      return readFileSync(path.join(folder, file), 'utf8').match(comment) ?? [];
    })
    .flatMap(
      (text) => text.replace(/^\s*(\/\/+|#|\*)|[`*]/gm, ' ').match(/(?<!\S)(?:[a-z]+\s+){3}[a-z]+(?!\S)/gi) ?? [],
    );
  const sample = Array.from(
    {length: Math.min(200, phrases.length)},
    (_, i) => phrases[Math.floor((i * phrases.length) / Math.min(200, phrases.length))],
  );
  const results = await Promise.all(sample.map((phrase) => engine.search(`"${phrase}"`, HITS)));
  console.log(`Phrases of comments: ${results.filter(({hits}) => hits.length > 0).length} of ${sample.length} found`);
}
