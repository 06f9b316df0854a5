import {languageOf} from '../languages/index.js';
import type {Provider} from '../languages/language.js';
import type {Program} from '../link/program.js';
import type {Unit} from '../meaning/entity.js';
import {append, compareText, unique} from '../model/collections.js';
import type {RefLibrary} from '../model/reference.js';

/** The libraries that a file includes or uses, with the names that it takes from each. */
export function librariesOf(unit: Unit, program: Program): RefLibrary[] {
  const rules = languageOf(unit.dialect).libraries;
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
