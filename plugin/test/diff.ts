import {diffModels} from '../src/review/diff/index.js';
import {read} from './read';

export const K = '__global__ void k(float* x, int n) { x[n] = 1; }';

export const diff = async (before, after) => diffModels(await read(before), await read(after));

/** Each is written `name: what`, and a breaking one ends in `!`. */
export const describeChanges = (changes) =>
  changes.map(({before, after, what, breaking}) => `${(after ?? before).name}: ${what}${breaking ? '!' : ''}`);
