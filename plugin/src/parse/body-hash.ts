import {digest} from '../sources/cache.js';
import type {Declaration} from './facts.js';

/** Two tags for a body's tokens: one exact, and one blind to names. */
export function hashBody(tokens: {kind: string; text: string}[]): Pick<Declaration, 'bodyHash' | 'shapeHash'> {
  let [exact, shape] = ['', ''];
  for (const {kind, text} of tokens) {
    exact += `${text} `;
    shape += kind === 'word' ? 'x' : text;
  }
  return {bodyHash: digest(exact).slice(0, 12), shapeHash: digest(shape).slice(0, 12)};
}
