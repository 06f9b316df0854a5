import type {DialectId} from '../model/types.js';
import {cuda} from './cuda.js';
import type {Dialect} from './dialect.js';
import {dpex} from './dpex.js';
import {hip} from './hip.js';
import {cpp, python} from './host.js';
import {metal} from './metal.js';
import {numba} from './numba.js';
import {opencl} from './opencl.js';
import {sycl} from './sycl.js';
import {triton} from './triton.js';

/** Where a file shows the signs of two dialects, the earlier one wins. */
export const DIALECTS: Dialect[] = [hip, cuda, sycl, opencl, metal, numba, dpex, triton, cpp, python];

const BY_ID = new Map(DIALECTS.map((dialect) => [dialect.id, dialect]));

export function dialectById(id: DialectId): Dialect {
  return BY_ID.get(id)!;
}

export function isHostDialect({id}: Dialect): boolean {
  return id === 'cpp' || id === 'python';
}

/** The dialect that a file's extension gives, or undefined if it is no source file. */
export function dialectOfPath(path: string): Dialect | undefined {
  const extension = path.slice(path.lastIndexOf('.')).toLowerCase();
  return DIALECTS.find(({extensions}) => extensions.includes(extension));
}

const SIGN_WORDS = DIALECTS.flatMap(({signs = []}) => signs.flatMap(({words}) => words));
const ANY_SIGN = new RegExp(SIGN_WORDS.map(({source}) => source).join('|'));

export function isTelling(word: string): boolean {
  return ANY_SIGN.test(word);
}

/** The dialect that a C++ file's telling words and unconditional includes show, or else that of its extension. */
export function recogniseDialect(byPath: Dialect, telling: string[], includes: string[]): Dialect {
  // A `.cu` file that includes HIP's runtime is HIP, but no word alone overrules an extension.
  const shows = ({signs = []}: Dialect): boolean =>
    signs.some(
      ({words: patterns, include}) =>
        (include ? includes.some((name) => include.test(name)) : isHostDialect(byPath)) &&
        patterns.every((pattern) => telling.some((word) => pattern.test(word))),
    );
  return DIALECTS.find(shows) ?? byPath;
}

export function isSourceFile(path: string): boolean {
  return dialectOfPath(path) !== undefined;
}
