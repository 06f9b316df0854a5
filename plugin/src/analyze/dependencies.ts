import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {groupBy, reachable, unique} from '../model/collections.js';

/** What an entity's meaning rests on, beside what it calls: the constants, macros and types that it names. */
function namedBy(entity: Entity, program: Program): Entity[] {
  const {kind, mentions = [], directives = [], condition, members = [], owner} = entity;
  const tested = [condition?.text ?? '', ...directives].flatMap((text) => text.match(/\b[A-Z_][A-Z_\d]+\b/g) ?? []);
  const resolver = program.resolverOf(entity);
  const named = [...mentions.map(({name}) => name), ...tested].flatMap((name) => resolver.lookup(name, entity));
  const passed = program
    .instancesOf(entity)
    .flatMap(({scope}) =>
      [...scope.bindings.values()].flatMap(({classes, functions}) =>
        (classes ?? functions)?.length === 1 ? (classes ?? functions)! : [],
      ),
    );
  // A class's fields are its layout, and an enumerator's value may count on from the others.
  const parts =
    kind === 'class' || kind === 'enum' ? members.filter((member) => /^(field|enumerator)$/.test(member.kind)) : [];
  const whole = kind === 'enumerator' && !entity.init && owner ? [owner] : [];
  const others = [...named, ...passed].filter((other) => other.kind !== 'function' || kind !== 'function');
  return unique([...others, ...parts, ...whole]).filter((other) => other !== entity && !other.definitions);
}

/** The methods that a call on an object of unknown type may reach, among those of the classes that its function names. */
function guessedFrom(fn: Entity, named: Entity[], program: Program): Entity[] {
  const unresolved = new Set(
    fn.body?.calls.map(
      ({callee}, index) =>
        callee.op === 'member' && program.scopeOf(fn).targetOf(index).callees.length === 0 && callee.name,
    ),
  );
  return named.flatMap(({kind, members = []}) =>
    kind === 'class' ? members.filter(({name, body}) => body && unresolved.has(name)) : [],
  );
}

/** For each entity that a kernel rests on, what it rests on in turn, beside its calls. */
export function findDependencies(program: Program): Map<Entity, Entity[]> {
  const calls = groupBy(program.edges, ({from}) => from);
  const found = new Map<Entity, Entity[]>();
  reachable(
    program.functions.filter((fn) => program.roleOf(fn) === 'kernel'),
    (entity) => {
      const named = namedBy(entity, program);
      const own = entity.kind === 'function' ? [...named, ...guessedFrom(entity, named, program)] : named;
      found.set(entity, own);
      return [...own, ...(calls.get(entity) ?? []).map(({to}) => to)];
    },
  );
  return found;
}
