import type {Using} from '../../../facts/body.js';
import type {TypeRef} from '../../../facts/expressions.js';
import {namespaceWith} from '../../../libraries/host-names.js';
import {isInstalledHeader} from '../../../libraries/libraries.js';
import {entitiesOf, type Entity, type Unit} from '../../../meaning/entity.js';
import {addAll, append, groupBy, memoize, reachable, unique} from '../../../model/collections.js';
import {splitName} from '../../../model/ids.js';
import type {IncludeGraph} from '../includes/graph.js';
import {isReserved} from '../preprocess/macros.js';
import {findIncludedMembers, findIncludedScopes} from './included-members.js';
import {isBareTemplate} from './signatures.js';

/** A namespace by its name, or a class. */
type Home = string | Entity;

const NONE: Entity[] = [];
const MAX_DEPTH = 12;

function join(scope: string, name: string): string {
  return scope ? `${scope}::${name}` : name;
}

function isFreestanding({owner, kind}: Entity): boolean {
  return !owner || kind === 'enumerator';
}

/** A declaration's definitions, or else itself. */
function asDefined(entity: Entity): Entity[] {
  return entity.definitions ?? [entity];
}

/** `a::b`, `a` and the global namespace. */
const outwards = memoize((scope: string): string[] => (scope ? [scope, ...outwards(splitName(scope)[0])] : ['']));

export const segmentsOf = memoize((name: string): string[] => name.split(/(?<!operator.*)::/));

/** Whether names mean in it what they mean at its file's top level. */
export function seesGlobalsOnly(from: Entity): boolean {
  return !from.owner && !from.scope && !from.templateParams && from.kind !== 'class' && !from.body?.usings;
}

/** Name lookup as C++ does it, among the declarations that a file can see. */
export class CppNames {
  private readonly byName = new Map<string, Entity[]>();
  /** The files that declare each unqualified name. */
  private readonly homes = new Map<string, number[]>();
  private readonly scopedNames = new Set<string>();
  private readonly namespaces = new Set<string>();
  private readonly usings: Map<string, (Using & {unit: Unit})[]>;
  private readonly includedMembers: Map<Entity, Entity[]>;
  /** The class that each header of members is first included into. */
  private readonly hosts = new Map<Unit, Entity>();
  private readonly includedScopes: Map<Unit, string>;
  /** The names that a `using` or a namespace alias brings in somewhere. */
  private readonly borrowedNames: Set<string | undefined>;
  private readonly found = new Map<Unit, Map<string, Map<string, Entity[]>>>();
  private readonly directives = memoize<Unit, Map<string, string[]>>(() => new Map());
  private readonly memberIndex = new Map<Entity, Map<string, Entity[]>>();
  /** The aliases whose targets are being looked up. In `namespace arch = arch::sm90`, the second `arch` is another one. */
  private readonly following = new Set<string>();
  private depth = 0;
  isSettling = false;

  /** The bases of each class, and the classes that each alias stands for. */
  private readonly classes = new Map<Entity, Entity[]>();

  constructor(
    units: readonly Unit[],
    private readonly graph: IncludeGraph,
    /** The classes that a type names, given who wrote it. Types and names need each other. */
    private readonly classesOf: (type: TypeRef, from: Entity) => Entity[],
  ) {
    this.includedMembers = findIncludedMembers(units);
    this.includedScopes = findIncludedScopes(units);
    for (const [type, members] of this.includedMembers)
      for (const {unit} of members) if (!this.hosts.has(unit)) this.hosts.set(unit, type);
    const addHome = (name: string, {index}: Unit): void => {
      if (this.homes.get(name)?.at(-1) !== index) append(this.homes, name, index);
    };
    for (const entity of entitiesOf(units)) {
      if (entity.kind === 'macro' && isReserved(entity.name, entity.dialect)) continue;
      addHome(entity.name, entity.unit);
      if (entity.owner?.head === 'enum' && !entity.owner.owner)
        append(this.byName, join(entity.owner.scope, entity.name), entity);
      if (entity.owner ?? (entity.kind !== 'macro' && this.hosts.has(entity.unit))) continue;
      append(this.byName, entity.qualified, entity);
      const scope = this.placed(entity.scope, entity.unit);
      if (scope !== entity.scope && entity.kind !== 'macro') append(this.byName, join(scope, entity.name), entity);
      if (scope) this.scopedNames.add(entity.name);
      for (const own of entity.qualifier ? [] : [entity.scope, scope])
        if (!this.namespaces.has(own)) for (const namespace of outwards(own)) this.namespaces.add(namespace);
    }
    const usings = units.flatMap((unit) => unit.facts.usings.map((using) => ({...using, unit})));
    this.usings = groupBy(usings, ({scope, name}) => `${scope} ${name ?? ''}`);
    for (const {name, unit} of usings) if (name) addHome(name, unit);
    this.borrowedNames = new Set(usings.map(({name}) => name));
  }

  /**
   * Runs one of the passes that complete the declarations. What is looked up meanwhile may hold no longer afterwards,
   * so it is not kept. The classes behind bases and aliases are kept if the pass is the one that settles them.
   */
  settle(pass: () => void, keepsClasses?: boolean): void {
    this.isSettling = true;
    pass();
    this.isSettling = false;
    this.found.clear();
    if (!keepsClasses) for (const known of [this.classes, this.memberIndex]) known.clear();
  }

  /** A namespace of a file, inside the one that the file is included into. */
  private placed(scope: string, unit: Unit): string {
    const outer = this.includedScopes.get(unit);
    return outer ? (scope ? join(outer, scope) : outer) : scope;
  }

  /** Everything outside classes with this qualified name, in any file. */
  named(qualified: string): Entity[] {
    return this.byName.get(qualified) ?? NONE;
  }

  /** Whether a namespace other than the global one has the name. */
  isInNamespace(short: string): boolean {
    return this.scopedNames.has(short) || this.borrowedNames.has(short);
  }

  /** Whether anything of this name, in a class or not, is compiled together with the file. */
  isDeclaredNear(short: string, {index}: Unit): boolean {
    const company = this.graph.company(index);
    return !!this.homes.get(short)?.some((home) => company.has(home));
  }

  /** The one function of a name that the linker would find, where the header that declares it lies outside the folder. */
  private linked(name: string, unit: Unit): Entity[] {
    const [only, rival] = this.byName.get(name) ?? NONE;
    const isExported =
      only?.kind === 'function' && only.body && only.markedAs === 'host' && !only.isInternal && !only.templateParams;
    if (!isExported || rival || only.unit.entities.some((entity) => entity.name === 'main')) return NONE;
    const missing = this.missingHeadersOf(unit);
    return [...this.missingHeadersOf(only.unit)].some((header) => missing.has(header)) ? [only] : NONE;
  }

  private readonly missingHeadersOf = memoize((unit: Unit): Set<string> => {
    const closure = reachable([unit], (own) => own.includes.flatMap((include) => include.unit ?? []));
    const includes = [...closure].flatMap((own) => own.includes);
    return new Set(
      includes.flatMap(({name, isQuoted, unit: found}) => (isQuoted && !found && !isInstalledHeader(name) ? name : [])),
    );
  });

  /** Those in the file's includes, or else, for a header, those that come with it where it is included. */
  private visible<T extends {unit: Unit}>(all: T[] | undefined, unit: Unit): T[] {
    if (!all) return [];
    const closure = this.graph.closure(unit.index);
    const included = all.filter((item) => closure.has(item.unit.index));
    if (included.length > 0) return included;
    const company = this.graph.company(unit.index);
    return all.filter((item) => company.has(item.unit.index));
  }

  private namespaceNamed(name: string, scope: string): string {
    return (
      outwards(scope)
        .map((outer) => join(outer, name))
        .find((full) => this.namespaces.has(full)) ?? name
    );
  }

  /** The namespace, and those that `using namespace` makes part of it. */
  private withDirectives(namespace: string, unit: Unit): string[] {
    const known = this.directives(unit);
    if (!known.has(namespace)) {
      const used = (scope: string): string[] =>
        this.visible(this.usings.get(`${scope} `), unit).map(({target}) => this.namespaceNamed(target, scope));
      known.set(namespace, [...reachable([namespace], used)]);
    }
    return known.get(namespace)!;
  }

  /** A chain of aliases or bases is followed only so far. */
  private guarded(find: () => Entity[]): Entity[] {
    if (this.depth > MAX_DEPTH) return NONE;
    this.depth++;
    const entities = find();
    this.depth--;
    return entities;
  }

  /** A class's bases, or the classes that an alias stands for. One that leads back to itself has none on the way. */
  classesBehind(entity: Entity): Entity[] {
    const written = entity.kind === 'alias' ? [entity.type!] : entity.bases;
    if (!written?.length) return NONE;
    if (!this.classes.has(entity) && this.depth <= MAX_DEPTH) {
      this.classes.set(entity, NONE);
      this.classes.set(
        entity,
        this.guarded(() => written.flatMap((type) => this.classesOf(type, entity))),
      );
    }
    return this.classes.get(entity) ?? NONE;
  }

  private ownMembersOf(type: Entity, name: string): Entity[] {
    if (!this.memberIndex.has(type)) {
      // An included prototype's definition is among the class's own members.
      const isDefined = ({name: own, isDeclaration}: Entity): boolean =>
        !!isDeclaration && !!type.members?.some((member) => member.name === own);
      const included = this.includedMembers.get(type)?.filter((member) => !isDefined(member)) ?? [];
      const members = [...(type.members ?? []), ...included].flatMap((member) =>
        member.head === 'enum' ? [member, ...(member.members ?? [])] : asDefined(member),
      );
      this.memberIndex.set(
        type,
        groupBy(unique(members), (member) => member.name),
      );
    }
    return this.memberIndex.get(type)!.get(name) ?? NONE;
  }

  /** The class's members of that name, or else those of its bases. */
  membersOf(type: Entity, name: string, seen?: Set<Entity>): Entity[] {
    const own = this.ownMembersOf(type, name);
    if (own.length > 0 || !type.bases?.length) return own;
    const visited = seen ?? new Set([type]);
    return (
      this.classesBehind(type)
        .filter((base) => visited.size < visited.add(base).size)
        // Constructors are not inherited, so a base's own name is the class.
        .flatMap((base) => (base.name === name ? base : this.membersOf(base, name, visited)))
    );
  }

  private inNamespace(namespace: string, parts: string[], unit: Unit): Entity[] {
    const found: Entity[] = [];
    for (const scope of this.withDirectives(namespace, unit)) this.addFrom(scope, parts, unit, found);
    return found;
  }

  private addFrom(scope: string, parts: string[], unit: Unit, found: Entity[]): void {
    const first = parts[0]!;
    const full = join(scope, first);
    const declared = this.visible(this.byName.get(full), unit).filter(isFreestanding);
    if (parts.length === 1) {
      addAll(found, declared.length > 0 ? declared.flatMap(asDefined) : this.linked(full, unit));
      const bare = declared.filter(isBareTemplate);
      const specializesBare = ({kind, specializes, body, unit: home}: Entity): boolean =>
        kind === 'function' && !!specializes && !!body && this.visible(bare, home).length > 0;
      if (bare.length > 0) addAll(found, this.byName.get(full)!.filter(specializesBare));
    } else {
      if (this.namespaces.has(full)) addAll(found, this.inNamespace(full, parts.slice(1), unit));
      addAll(found, this.within(declared, parts.slice(1)));
    }
    if (this.borrowedNames.has(first)) this.addBorrowed(scope, parts, unit, found);
  }

  private addBorrowed(scope: string, [first, ...rest]: string[], unit: Unit, found: Entity[]): void {
    const key = `${scope} ${first}`;
    if (this.following.has(key)) return;
    this.following.add(key);
    for (const {target} of this.visible(this.usings.get(key), unit))
      if (this.namespaceNamed(target, scope) !== join(scope, first!))
        addAll(
          found,
          this.guarded(() => this.fromNamespace([target, ...rest].join('::'), scope, unit)),
        );
    this.following.delete(key);
  }

  /** Follows the rest of a qualified name into classes. */
  private within(types: Entity[], parts: string[]): Entity[] {
    if (parts.length === 0 || types.length === 0) return types;
    const classes = types.flatMap((type) =>
      type.kind === 'alias' ? this.classesBehind(type) : type.members ? type : NONE,
    );
    return this.within(
      classes.flatMap((type) => this.membersOf(type, parts[0]!)),
      parts.slice(1),
    );
  }

  /** Looks outwards from a namespace, and stops at the first that has the name. */
  fromNamespace(name: string, namespace: string, unit: Unit): Entity[] {
    const inUnit = this.found.get(unit) ?? this.found.set(unit, new Map()).get(unit)!;
    // What is found while an alias is followed leaves that alias out, and so holds only there.
    const known =
      this.following.size > 0 ? undefined : (inUnit.get(namespace) ?? inUnit.set(namespace, new Map()).get(namespace)!);
    let entities = known?.get(name);
    if (!entities) {
      const isGlobal = name.startsWith('::');
      const parts = segmentsOf(isGlobal ? name.slice(2) : name);
      entities = this.inNamespace(isGlobal ? '' : namespace, parts, unit);
      if (entities.length > 1) entities = unique(entities);
      if (entities.length === 0 && namespace && !isGlobal)
        entities = this.fromNamespace(name, outwards(namespace)[1]!, unit);
      known?.set(name, entities);
    }
    return entities;
  }

  /** `isInHead` for a name among a class's bases or template arguments, where its members are not yet in scope. */
  lookup(name: string, from: Entity, isInHead: boolean = false): Entity[] {
    const parts = segmentsOf(name);
    if (!this.homes.has(parts[parts.length - 1]!)) return NONE;
    const around = (inner: Entity): Home => inner.owner ?? this.hosts.get(inner.unit) ?? inner.scope;
    let scope: Home = from.kind === 'class' ? from : around(from);
    for (; typeof scope !== 'string'; scope = around(scope)) {
      // Inside a class, its own name is the class and not its constructors.
      const found =
        parts[0] === scope.name ? [scope] : isInHead && scope === from ? NONE : this.membersOf(scope, parts[0]!);
      // In `using Scan = Scan<T, 32>;`, the second `Scan` lies further out.
      if (from.kind === 'alias' && found.includes(from)) continue;
      const entities = parts.length > 1 ? this.within(found, parts.slice(1)) : found;
      if (entities.length > 0) return entities;
    }
    const entities = this.fromNamespace(name, this.placed(scope, from.unit), from.unit);
    const usings = from.body?.usings;
    if (!usings) return entities;
    const used = usings.flatMap(({name: alias, target}) =>
      alias && alias !== parts[0]
        ? NONE
        : this.fromNamespace([target, ...parts.slice(alias ? 1 : 0)].join('::'), scope, from.unit),
    );
    return unique([...used, ...entities]);
  }

  /** Whether `using namespace` has opened a library's namespace there. */
  private opens(namespace: string, from: Entity): boolean {
    const usings = outwards(from.scope).flatMap((scope) => this.visible(this.usings.get(`${scope} `), from.unit));
    const isInside = outwards(from.scope).includes(namespace);
    return (
      isInside || [...usings, ...(from.body?.usings ?? [])].some(({name, target}) => !name && target === namespace)
    );
  }

  /** The name with a namespace alias or a `using` spelt out. */
  externalName(name: string, from: Entity): string {
    const plain = name.startsWith('::') ? name.slice(2) : name;
    // `namespace crew { using lib::sync; }` makes `crew::sync` that library's.
    const [home, short] = plain.includes('::') ? splitName(plain) : [];
    const [exported] =
      short && this.borrowedNames.has(short)
        ? outwards(from.scope).flatMap((scope) =>
            this.visible(this.usings.get(`${scope && `${scope}::`}${home} ${short}`), from.unit),
          )
        : [];
    if (exported) return exported.target;
    const library = namespaceWith(segmentsOf(plain)[0]!);
    if (library && this.opens(library, from)) return `${library}::${plain}`;
    if (!from.body?.usings && !this.borrowedNames.has(segmentsOf(plain)[0])) return plain;
    const [first, ...rest] = segmentsOf(plain);
    const using =
      from.body?.usings?.find((local) => local.name === first) ??
      outwards(from.scope).flatMap((scope) => this.visible(this.usings.get(`${scope} ${first}`), from.unit))[0];
    return [using?.target ?? first, ...rest].join('::');
  }
}
