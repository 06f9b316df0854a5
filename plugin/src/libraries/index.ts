import type {Decorator, Dialect} from '../meaning/dialect.js';
import {memoize} from '../model/collections.js';
import type {DialectId} from '../model/types.js';
import {cuda} from './cuda.js';
import {cupyJit} from './cupy-jit.js';
import {cuteDsl} from './cute-dsl.js';
import {cutile} from './cutile.js';
import {dpex} from './dpex.js';
import {glsl} from './glsl.js';
import {gluon} from './gluon.js';
import {helion} from './helion.js';
import {hip} from './hip.js';
import {cpp, python} from './host.js';
import {metal} from './metal.js';
import {numba} from './numba.js';
import {openacc} from './openacc.js';
import {opencl} from './opencl.js';
import {openmp} from './openmp.js';
import {sycl} from './sycl.js';
import {taichi} from './taichi.js';
import {tilelang} from './tilelang.js';
import {triton} from './triton.js';
import {warp} from './warp.js';

/** Where a file shows the clues of two dialects, the earlier one wins. */
export const DIALECTS: Dialect[] = [
  hip,
  cuda,
  sycl,
  opencl,
  metal,
  glsl,
  openmp,
  openacc,
  numba,
  dpex,
  triton,
  gluon,
  warp,
  cuteDsl,
  tilelang,
  taichi,
  cutile,
  helion,
  cupyJit,
  cpp,
  python,
];

const BY_ID = new Map(DIALECTS.map((dialect) => [dialect.id, dialect]));

export function dialectById(id: DialectId): Dialect {
  return BY_ID.get(id)!;
}

/** The dialect that a file's extension gives, or undefined if it is no source file. */
export function dialectOfPath(path: string): Dialect | undefined {
  const extension = path.slice(path.lastIndexOf('.')).toLowerCase();
  return DIALECTS.find(({extensions}) => extensions.includes(extension));
}

const CLUE_WORDS = DIALECTS.flatMap(({clues = []}) => clues.flatMap(({words}) => words));
const ANY_CLUE = new RegExp(CLUE_WORDS.map(({source}) => source).join('|'));

export function isClue(word: string): boolean {
  return ANY_CLUE.test(word);
}

/** The dialect that a C++ file's clue words and unconditional includes show, or else that of its extension. */
export function recogniseDialect(byPath: Dialect, found: string[], includes: string[]): Dialect {
  // A `.cu` file that includes HIP's runtime is HIP, but no word alone overrules an extension.
  const shows = ({clues = []}: Dialect): boolean =>
    clues.some(
      ({words: patterns, include}) =>
        (include ? includes.some((name) => include.test(name)) : byPath.isHost) &&
        patterns.every((pattern) => found.some((word) => pattern.test(word))),
    );
  return DIALECTS.find(shows) ?? byPath;
}

/** `Makefile.hip` and `make.defs.cuda` are named after the platform that they build for. */
const MAKEFILE = /(^|\/)((gnu)?makefile|make(\.\w+)*(?=\.cuda$|\.opencl$)|make\.\w+)\.(cuda|hip|opencl|ocl|metal)$/i;

export function isSourceFile(path: string): boolean {
  return dialectOfPath(path) !== undefined && !MAKEFILE.test(path);
}

/** The dialect whose runtime API has this name: `hipMalloc`. */
export function runtimeOf(name: string): Dialect | undefined {
  return DIALECTS.find(({runtime}) => runtime?.api?.test(name));
}

/** The dialects' decorators of this full name. */
export const decoratorsNamed = memoize((name: string): {dialect: Dialect; decorator: Decorator}[] =>
  DIALECTS.flatMap(
    (dialect) =>
      dialect.decorators?.filter((decorator) => decorator.name.test(name)).map((decorator) => ({dialect, decorator})) ??
      [],
  ),
);
