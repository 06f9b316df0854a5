/** One `#define`. */
import {spell, type Token} from './tokens.js';

export interface Macro {
  name: string;
  /** Absent for an object-like macro. A variadic one ends in `__VA_ARGS__`, or in its own name for the rest. */
  params?: string[];
  isVariadic?: boolean;
  body: Token[];
  /** Another definition may be the one in force. */
  isUnsure?: boolean;
  /** All the definitions that may be in force, itself among them. */
  rivals?: Macro[];
  /** One of the rivals has a `<<<>>>` launch that this definition lacks. */
  hasRivalLaunch?: boolean;
  /** Its definitions each name or call one function, and not the same: cuBLAS's in one build, and hipBLAS's in another. */
  rivalCallees?: string[];
  /** Its definitions each name another variable or field: `frame.depth` in one build, and `frame.points` in another. */
  rivalVariables?: string[];
  /** The first word of the rival that a `bodyHash` counts, whichever runtime the file is for: `hipSuccess` for `cudaSuccess`. */
  hashedAs?: string;
  isOfLibrary?: boolean;
}

export function toMacro(tokens: Token[]): Macro | undefined {
  const name = tokens.at(0);
  const rest = tokens.slice(1);
  if (name?.kind !== 'word') return undefined;
  // nvcc takes `#define UNROLL #pragma unroll`.
  if (rest[0]?.text !== '(' || rest[0].hasSpace)
    return {name: name.text, body: rest.at(1)?.text === 'pragma' ? [] : rest};
  const end = rest.findIndex(({text}) => text === ')');
  const list = end > 1 ? spell(rest, 1, end).split(/\s*,\s*/) : [];
  const params = list.map((param) => (param === '...' ? '__VA_ARGS__' : param.replace(/\s*\.\.\.$/, '')));
  return {name: name.text, params, isVariadic: list.at(-1)?.endsWith('...'), body: rest.slice(end + 1)};
}
