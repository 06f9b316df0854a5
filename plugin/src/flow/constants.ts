import type {Local} from '../facts/body.js';
import type {Entity} from '../meaning/entity.js';
import type {Scope} from '../meaning/scope.js';
import type {Bindings} from '../meaning/type.js';
import type {Operand, Value} from '../meaning/values.js';

/** What tells one instance of a function from another. */
export function keyOfBindings({bindings, resolver}: Scope): string {
  let key = '';
  for (const [name, type] of bindings)
    key += `${name}=${type.value === undefined ? resolver.spell(type) : type.name}${type.functions?.[0]?.line ?? ''},`;
  return key;
}

/** The constants that have been worked out. Each is asked for again by every template argument that names it. */
export class KnownConstants {
  private readonly locals = new WeakMap<Bindings, Map<Local, Operand>>();
  private readonly calls = new Map<Entity, Map<string, Value>>();

  localsIn({bindings}: Scope): Map<Local, Operand> {
    return this.locals.get(bindings) ?? this.locals.set(bindings, new Map()).get(bindings)!;
  }

  /** The result of a function that is given only constants. */
  resultOf(scope: Scope, args: Operand[], compute: () => Value): Value {
    if (!args.every(({value}) => value.kind === 'constant')) return compute();
    const known = this.calls.get(scope.fn) ?? this.calls.set(scope.fn, new Map()).get(scope.fn)!;
    const key =
      keyOfBindings(scope) +
      args.map(({value}) =>
        value.kind === 'constant' ? `${typeof value.value}${value.value}${value.isSetting ? '?' : ''}` : '',
      );
    let value = known.get(key);
    if (!value) known.set(key, (value = compute()));
    return value;
  }
}
