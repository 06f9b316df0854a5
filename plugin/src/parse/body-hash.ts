import {hash} from 'node:crypto';
import type {Declaration} from './facts.js';

/** Two tags for a body's tokens: one exact, and one blind to names. */
export function hashBody(tokens: {kind: string; text: string}[]): Pick<Declaration, 'bodyHash' | 'shapeHash'> {
  let [exact, shape] = ['', ''];
  for (const {kind, text} of tokens) {
    exact += `${text} `;
    shape += kind === 'word' ? 'x' : text;
  }
  return {
    bodyHash: hash('sha1', exact, 'base64url').slice(0, 12),
    shapeHash: hash('sha1', shape, 'base64url').slice(0, 12),
  };
}
