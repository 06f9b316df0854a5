import {hash} from 'node:crypto';
import {fingerprint} from '../model/ids.js';
import type {Declaration} from './facts.js';

/** Two tags for a body's tokens: one exact, and for code that may be a kernel one blind to names. */
export function hashBody(
  tokens: {kind: string; text: string}[],
  mayBeKernel: boolean = true,
): Pick<Declaration, 'bodyHash' | 'shapeHash'> {
  const texts = tokens.map(({text}) => text);
  texts.push('');
  return {
    bodyHash: hash('sha1', texts.join(' '), 'base64url').slice(0, 12),
    shapeHash: mayBeKernel
      ? tokens.reduce((tag, {kind, text}) => fingerprint(kind === 'word' ? 'x' : text, tag), 0)
      : undefined,
  };
}
