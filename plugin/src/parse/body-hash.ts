import {hash} from 'node:crypto';
import {fingerprint} from '../model/ids.js';
import type {Declaration} from './facts.js';

/** Two tags for a body's tokens: one exact, and one blind to names. */
export function hashBody(tokens: {kind: string; text: string}[]): Pick<Declaration, 'bodyHash' | 'shapeHash'> {
  let exact = '';
  let shape = 0;
  for (let i = 0; i < tokens.length; i++) {
    const {kind, text} = tokens[i]!;
    exact += `${text} `;
    shape = fingerprint(kind === 'word' ? 'x' : text, shape);
  }
  return {bodyHash: hash('sha1', exact, 'base64url').slice(0, 12), shapeHash: shape};
}
