import {libraryOf} from '../../libraries/libraries.js';
import type {Language, Provider} from '../language.js';
import {splitPython} from './code.js';
import {readDecorators} from './link/decorators.js';
import {PythonNames} from './link/names.js';
import {PythonResolver} from './link/resolver.js';
import {markImportedTables} from './link/tables.js';
import {findTuning} from './link/tuning.js';
import {readPython} from './read/index.js';
import {spellPython} from './signature.js';

const providerOfModule = (name: string): Provider => libraryOf(name, 'python') ?? name.split('.')[0]!;

export const pythonLanguage: Language = {
  scan: () => ({includes: [], defines: []}),
  read: readPython,
  split: splitPython,
  link({own, search, evaluate}) {
    const resolver = new PythonResolver(new PythonNames(own, search.root), own);
    markImportedTables(own, resolver);
    readDecorators(own, resolver, evaluate);
    return resolver;
  },
  spellSignature: spellPython,
  // A module's top level has its working variables too.
  showsVariable: ({name, isConstant, init}) =>
    /^_?[A-Z][A-Z_\d]*$/.test(name) || (!!isConstant && init?.expr.op === 'literal'),
  tuningOf: findTuning,
  libraries: {
    // `from numba import cuda` imports `numba.cuda`.
    providersOfInclude: ({name, bindings = []}) =>
      bindings.map(({target}) => providerOfModule(target.startsWith(name) ? target : name)),
    providerOfName: (name, included) => (included.has(providerOfModule(name)) ? providerOfModule(name) : undefined),
    listsIncludes: false,
  },
};
