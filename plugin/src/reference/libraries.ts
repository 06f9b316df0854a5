import type {Dialect} from '../meaning/dialect.js';
import {LIBRARIES, libraryOf, type Library} from '../libraries/libraries.js';
import type {Include} from '../facts/file.js';
import type {Program, Unit} from '../languages/program.js';
import {append, compareText, memoize, unique} from '../model/collections.js';
import type {RefLibrary} from '../model/reference.js';
import type {LanguageId} from '../model/types.js';

/** A well-known library, or else the first part of a header's or a module's name. */
type Provider = Library | string;

/** How a language's includes and names lead to libraries. */
interface LibraryRules {
  providersOfInclude(include: Include): Provider[];
  /** `included` are the libraries that the file includes. */
  providerOfName(name: string, included: ReadonlySet<Provider>, dialect: Dialect): Provider | undefined;
  /** A row lists its headers. A module's name is the row's own. */
  listsIncludes: boolean;
}

const ownerOfName = memoize((name: string): Library | undefined => LIBRARIES.find(({names}) => names?.test(name)));
const providerOfModule = (name: string): Provider => libraryOf(name, 'python') ?? name.split('.')[0]!;

const RULES: Record<LanguageId, LibraryRules> = {
  cpp: {
    providersOfInclude: ({name}) => [libraryOf(name, 'cpp') ?? name.split('/')[0]!],
    providerOfName: (name, _, {runtime}) =>
      ownerOfName(name) ??
      (runtime?.builtIns.test(name) ? LIBRARIES.find((library) => library.name === runtime.library) : undefined),
    listsIncludes: true,
  },
  python: {
    // `from numba import cuda` imports `numba.cuda`.
    providersOfInclude: ({name, bindings = []}) =>
      bindings.map(({target}) => providerOfModule(target.startsWith(name) ? target : name)),
    providerOfName: (name, included) => (included.has(providerOfModule(name)) ? providerOfModule(name) : undefined),
    listsIncludes: false,
  },
};

/** The libraries that a file includes or uses, with the names that it takes from each. */
export function librariesOf(unit: Unit, program: Program): RefLibrary[] {
  const rules = RULES[unit.dialect.language.id];
  const includes = new Map<Provider, string[]>();
  for (const include of unit.includes.filter(({unit: file, name}) => !file && !name.startsWith('.')))
    for (const provider of rules.providersOfInclude(include)) append(includes, provider, include.name);
  const included = new Set(includes.keys());
  const names = new Map<Provider, string[]>();
  for (const entity of unit.entities) {
    const resolver = program.resolverOf(entity);
    for (const {name} of entity.mentions ?? []) {
      const provider = rules.providerOfName(resolver.externalName(name, entity), included, unit.dialect);
      if (provider && resolver.lookup(name, entity).length === 0) append(names, provider, name);
    }
  }
  return unique([...included, ...names.keys()]).map((provider) => ({
    ...(typeof provider === 'string'
      ? {name: provider}
      : {name: provider.name, url: provider.url, about: provider.about}),
    includes: rules.listsIncludes ? unique(includes.get(provider) ?? []) : [],
    names: unique(names.get(provider) ?? []).sort(compareText),
  }));
}
