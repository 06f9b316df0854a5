import type {TypeRef} from '../../../facts/expressions.js';
import {isReference, unqualified} from '../../../facts/types.js';
import type {Entity} from '../../../meaning/entity.js';
import {groupBy} from '../../../model/collections.js';
import type {CppNames} from './names.js';

function lastNameOf(type: TypeRef | undefined): string | undefined {
  const own = type && unqualified(type);
  return own?.kind === 'name' ? own.path.at(-1)!.name : undefined;
}

/** Knows which aliases stand for references, which a resolved type does not keep: `using reference = T&`. */
export class ReferenceAliases {
  /** All aliases of each name that some reference goes by. Few names are among them, so most types need no look-up. */
  private readonly namesakes = new Map<string, Entity[]>();

  constructor(
    entities: readonly Entity[],
    private readonly names: CppNames,
  ) {
    const aliases = entities.filter(({kind}) => kind === 'alias');
    const byName = groupBy(aliases, ({name}) => name);
    const byTarget = groupBy(aliases, ({type}) => lastNameOf(type));
    const found = new Set(aliases.filter(({type}) => isReference(type)).map(({name}) => name));
    for (const name of found) {
      this.namesakes.set(name, byName.get(name)!);
      byTarget.get(name)?.forEach((alias) => found.add(alias.name));
    }
  }

  has(type: TypeRef | undefined, from: Entity, seen: Entity[] = []): boolean {
    const own = type && unqualified(type);
    const namesakes = own?.kind === 'name' && this.namesakes.get(own.path.at(-1)!.name);
    if (!namesakes) return false;
    const found = this.names.lookup(own.name, from);
    // `typename V::reference` may be any class's.
    const meant = found.length > 0 || own.path.length === 1 ? found : namesakes;
    const others = meant.filter((alias) => alias.kind === 'alias' && !seen.includes(alias));
    return (
      others.length > 0 &&
      others.every((alias) => isReference(alias.type) || this.has(alias.type, alias, [...seen, ...others]))
    );
  }
}
