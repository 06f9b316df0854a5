import {fingerprint} from './ids.js';

/** Two tags for a body's tokens: one exact, and for code that may be a kernel one blind to names. */
export function hashBody(
  tokens: {kind: string; text: string}[],
  mayBeKernel: boolean = true,
): {bodyHash: string; shapeHash?: number} {
  // Two lanes of 32 bits. Joining the tokens for a library's hash takes over twice as long.
  let low = 0x811c9dc5 | 0;
  let high = 0;
  for (const {text} of tokens) {
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 32;
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high + code, 0x5bd1e995) ^ (high >>> 15);
    }
  }
  return {
    bodyHash: `${(high >>> 0).toString(36).padStart(7, '0')}${(low >>> 0).toString(36).padStart(7, '0')}`,
    shapeHash: mayBeKernel
      ? tokens.reduce((tag, {kind, text}) => fingerprint(kind === 'word' ? 'x' : text, tag), 0)
      : undefined,
  };
}
