/** Files that are not read as sources, and may change a kernel all the same. What they do is not traced. */
import {UNREAD} from '../libraries/unread.js';
import type {Unit} from '../meaning/entity.js';
import {unique} from '../model/collections.js';
import {fileNameOf} from '../model/ids.js';
import type {Options} from '../model/options.js';
import type {RefPiece, RefUnread} from '../model/reference.js';
import {readSources} from '../sources/read.js';
import {hashOf} from './pieces.js';

const BUILD_SCRIPT =
  /(^|\/)(CMakeLists\.txt|[^/]*\.(cmake|mk|bzl)|(GNU)?[mM]akefile|setup\.py|meson\.build|build\.rs|BUILD(\.bazel)?)$/;
/** These count if a source has their name in a string: `#include "body.def"`, `open("tiles.json")`. */
const DATA = /\.(def|inc|in|tcc|txx|impl|json|ya?ml|toml)$/i;
/** The rest of a flag, which may have quotes in it: `code=\"sm_80\"` and `-DNAME="fast"`. */
const VALUE = /(?:\\"|="[^"\s]*"|[^\s"')])*/.source;
const FLAG = new RegExp(
  [
    // `-DTILE=32`, `-O3`, `--use_fast_math` and `-arch sm_80`
    `(?<![\\w-])(?:-[DU](?=[A-Za-z_])|-O\\d|--?(?:maxrregcount|arch|std)(?: \\w+)?\\b|--?(?:use_fast_math|f(?:ast-math|mad|tz)|prec-\\w+|gencode)\\b|arch=|(?:sm|compute)_\\d)${VALUE}`,
    // `add_definitions(...)` and `set(CMAKE_CUDA_ARCHITECTURES 80 90)`
    /(?<=\w+_definitions\s*\()[^)]*|(?<=\()\w*_ARCHITECTURES\s[^)]*/.source,
  ].join('|'),
  'gi',
);

export function mayBeCompanion(file: string): boolean {
  return BUILD_SCRIPT.test(file) || DATA.test(file) || UNREAD.some(({extension}) => extension.test(file));
}

/** A build script has a piece for each of its compiler flags, with that flag for a hash. Any other file is one piece. */
export function findCompanions(
  {path: folder, files, options}: {path: string; files: string[]; options: Options},
  units: readonly Unit[],
  unread: RefUnread[],
): RefPiece[] {
  // File names that end a string or an include: `"body.def"`, `<tiles.inc>`.
  const named = new Set(units.flatMap(({text}) => text.match(/(?<![\w.-])[\w.-]+\.[a-z]+(?=["'>])/g) ?? []));
  const [sources, others] = [new Set(units.map(({path}) => path)), new Set(unread.map(({file}) => file))];
  const isData = (file: string): boolean =>
    others.has(file) || (DATA.test(file) && named.has(fileNameOf(file)) && !sources.has(file));
  const wanted = files.filter((file) => BUILD_SCRIPT.test(file) || isData(file));
  return readSources(folder, wanted, options).sources.flatMap(({path, text}): RefPiece[] => {
    const piece = {file: path, lines: [1, 1] as [number, number], untraced: true};
    if (!BUILD_SCRIPT.test(path)) return [{...piece, hash: hashOf(text.split(/\s+/).map((word) => ({text: word})))}];
    const flags = text.replace(/^\s*(#|\/\/).*/gm, '').match(FLAG) ?? [];
    return unique(flags.map((flag) => flag.replace(/\s+/g, ' ').replace(/,$/, '').trim())).map((hash) => ({
      ...piece,
      hash,
      flag: true,
    }));
  });
}
