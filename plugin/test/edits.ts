import {toModel} from '../src/model/to-model.js';
import {diffModels} from '../src/review/diff/index.js';
import {toMarkdown} from '../src/review/diff/summary.js';
import {projectOf} from './read';

export const TRITON = 'import triton\nimport triton.language as tl\n';

/** Each `[[old|new]]` in the sources is one edit. */
export async function changesIn(sources) {
  const files = Object.entries(typeof sources === 'string' ? {'a.cu': sources} : sources);
  const references = [];
  for (const side of ['$1', '$2']) {
    const own = files.map(([name, text]) => [name, text.replace(/\[\[([^|]*)\|(.*?)\]\](?!\])/gs, side)]);
    references.push((await projectOf(Object.fromEntries(own))).reference);
  }
  return diffModels(...references.map(toModel), references);
}

/** The kernels that are named, with a `~` before those of which only a launch rests on the edit. */
export async function namedIn(sources) {
  const changes = await changesIn(sources);
  const own = changes.filter(({after}) => after?.role === 'kernel');
  const isLaunch = ({what}) => what.every((kind) => /^(launch|conditions|cases|instances)$/.test(kind));
  const all = [
    ...own.map((change) => ({...change.after, launch: isLaunch(change)})),
    ...changes.flatMap(({affects = []}) => affects),
  ];
  const isCode = (name) => all.some((kernel) => kernel.name === name && !kernel.launch);
  return [...new Set(all.map(({name}) => (isCode(name) ? name : `~${name}`)))].sort();
}

export const summaryIn = async (sources) => toMarkdown(await changesIn(sources));
export const K = (code) => `__global__ void k(float* p) { ${code}; }`;
