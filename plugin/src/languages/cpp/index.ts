import {inheritedDialects} from '../../libraries/inheritance.js';
import {LIBRARIES, libraryOf, type Library} from '../../libraries/libraries.js';
import type {Unit} from '../../meaning/entity.js';
import {memoize} from '../../model/collections.js';
import type {Language, Linking} from '../language.js';
import {splitCpp} from './code.js';
import {IncludeGraph} from './includes/graph.js';
import {CppResolver} from './link/resolver.js';
import {nameEntryPoints} from './lowering/entry-points.js';
import {scanDirectives} from './preprocess/scan.js';
import {readCpp} from './read/file.js';
import {spellCpp} from './signature.js';

/** Resolves the includes of C++ files, and gives each file the dialect that follows from them. */
function linkIncludes({units, own, search}: Linking): IncludeGraph {
  const files = own.filter((unit) => units[unit.index] === unit);
  const isOwn = new Set<Unit>(files);
  const graph = new IncludeGraph(
    units.map((unit) => ({path: unit.path, includes: isOwn.has(unit) ? [...unit.includes] : []})),
    search,
  );
  for (const unit of files)
    unit.includes = unit.includes.map((include, i) => ({...include, unit: units[graph.targets[unit.index]![i] ?? -1]}));
  for (const [unit, dialect] of inheritedDialects<Unit>(files, (file, header) =>
    graph.closure(file.index).has(header.index),
  ))
    for (const holder of [unit, ...unit.entities]) Object.assign(holder, {dialect});
  nameEntryPoints(files);
  return graph;
}

const ownerOfName = memoize((name: string): Library | undefined => LIBRARIES.find(({names}) => names?.test(name)));

export const cppLanguage: Language = {
  scan: scanDirectives,
  read: readCpp,
  split: splitCpp,
  link: (linking) => new CppResolver(linking.own, linkIncludes(linking), linking.evaluate),
  spellSignature: spellCpp,
  showsVariable: () => true,
  libraries: {
    providersOfInclude: ({name}) => [libraryOf(name, 'cpp') ?? name.split('/')[0]!],
    providerOfName: (name, _, {runtime}) =>
      ownerOfName(name) ??
      (runtime?.builtIns.test(name) ? LIBRARIES.find((library) => library.name === runtime.library) : undefined),
    listsIncludes: true,
  },
};
