import {featuresNamed} from '../../../libraries/device-names.js';
import {isGpuLibraryCall} from '../../../libraries/host-names.js';
import {decoratorsNamed, DIALECTS} from '../../../libraries/index.js';
import {libraryOf} from '../../../libraries/libraries.js';
import {entitiesOf, type Draft, type Entity, type Unit} from '../../../meaning/entity.js';
import {PYTHON} from '../../../meaning/language-traits.js';
import {groupBy, memoize, prefer, reachable, unique} from '../../../model/collections.js';
import {joinDotted} from '../../../model/ids.js';
import {isScript} from '../../../model/reference.js';
import {PythonModules} from './modules.js';

/** What a dotted name leads to: symbols of the project, or else a full name outside it. */
export interface Found {
  entities: Entity[];
  external?: string;
  /** The name starts with this entity, or with this local of it, and members follow that only values can tell. */
  holder?: {entity: Entity; local?: string; members: string[]};
  /** The search had to stop before its end. */
  isCut?: boolean;
}

/** Each import on the way takes room on the stack. */
const DEEPEST_IMPORT = 200;
const LONGEST_NAME = 200;
const NOTHING: Found = {entities: []};

/** In a kernel language's own repository, `warp.kernel` and `warp.launch` mean what they mean anywhere, and not their Python code. */
const isLanguageWord = memoize(
  (dotted: string): boolean =>
    !!libraryOf(dotted, 'python') &&
    (decoratorsNamed(dotted).length > 0 ||
      isGpuLibraryCall(dotted, PYTHON) ||
      DIALECTS.some((dialect) => dialect.language === PYTHON && featuresNamed(dialect, dotted).length > 0)),
);

function joined(all: Found[]): Found {
  return {entities: unique(all.flatMap(({entities}) => entities)), external: all[0]?.external, holder: all[0]?.holder};
}

/** Name lookup as Python does it, through imports, classes and the functions around a nested one. */
export class PythonNames {
  private readonly modules: PythonModules;
  private readonly globals = memoize((unit: Unit) =>
    groupBy(
      unit.entities.filter((entity) => !entity.owner && !isScript(entity) && !entity.isEmbedded),
      ({name}) => name,
    ),
  );
  /** By the names that they bind, each with the innermost function that it stands in, unless that says `global`. */
  private readonly imports = memoize((unit: Unit) => {
    const functions = unit.entities.filter((entity) => entity.kind === 'function' && !isScript(entity));
    const all = unit.includes.flatMap(({bindings = [], line}) => {
      const within = functions.findLast(({lines: [first, last]}) => first < line && line <= last);
      const code = within?.span ? unit.text.slice(...within.span) : '';
      const globals = code.match(/(?<=\bglobal ).*/g)?.flatMap((names) => names.split(/\W+/)) ?? [];
      return bindings.map((binding) => ({
        ...binding,
        line,
        within: globals.includes(binding.local) ? undefined : within,
      }));
    });
    return groupBy(all, ({local}) => local);
  });
  /** The names that some module defines. A star import can bring in no other. */
  private readonly defined: Set<string>;
  private readonly known = memoize<Unit, Map<string, Found>>(() => new Map());
  /** The steps of the look-up under way, so that none is taken twice. One that is not finished means nothing. */
  private readonly steps = new Map<string, Found>();
  /** Imports can lead one name round in cycles that make it longer at each turn. An honest search sees each module a few times. */
  private readonly allowedSteps: number;
  private depth = 0;
  private isCut = false;

  constructor(units: Draft<Unit>[], root: string) {
    this.modules = new PythonModules(units, root);
    this.defined = new Set(entitiesOf(units).map(({name}) => name));
    this.allowedSteps = 1000 + 4 * units.length;
    for (const unit of units) {
      for (const {local} of unit.includes.flatMap(({bindings = []}) => bindings)) this.defined.add(local);
      // `from . import a, b` depends on each module that it names.
      unit.includes = unit.includes.flatMap((include) => {
        const submodules = (include.bindings ?? []).flatMap((binding) => {
          const found =
            binding.target.length > include.name.length ? this.modules.find(binding.target, unit) : undefined;
          return found ? [{...include, name: binding.target, bindings: [binding], unit: found}] : [];
        });
        const bindings = include.bindings?.filter((binding) => !submodules.some((sub) => sub.bindings[0] === binding));
        return bindings?.length
          ? [{...include, bindings, unit: this.modules.find(include.name, unit)}, ...submodules]
          : submodules;
      });
    }
  }

  basesOf({bases = [], unit}: Entity): Entity[] {
    return bases
      .flatMap((base) => this.inModule(base.text.replace(/\[.*/, ''), unit).entities)
      .filter(({kind}) => kind === 'class');
  }

  private inherited(type: Entity, name: string): Entity[] {
    const own = ({members = []}: Entity): Entity[] => members.filter((member) => member.name === name);
    return [...reachable([type], (other) => (own(other).length > 0 ? [] : this.basesOf(other)))].flatMap(own);
  }

  /** The class's members of that name, or else those of its bases. The `apply` of an `autograd.Function` runs its `forward`, and later its `backward`. */
  membersOf(type: Entity, name: string): Entity[] {
    const own = this.inherited(type, name);
    const isAutograd = own.length === 0 && name === 'apply';
    return isAutograd ? ['forward', 'backward'].flatMap((pass) => this.inherited(type, pass).slice(-1)) : own;
  }

  private within(entities: Entity[], parts: string[]): Entity[] {
    return parts.reduce(
      (owners, part) => owners.flatMap((owner) => (owner.kind === 'class' ? this.membersOf(owner, part) : [])),
      entities,
    );
  }

  /** Follows an import's target to the longest module that the project has. A star import's names lie in or below its `star` module. */
  private imported(dotted: string, unit: Unit, star: string = ''): Found {
    if (isLanguageWord(dotted)) return {entities: [], external: dotted};
    const [, dots = '', name = ''] = /^(\.*)(.*)/.exec(dotted)!;
    const parts = name.split('.');
    const shortest = Math.max(dots ? 0 : 1, star.split('.').filter(Boolean).length);
    for (let length = parts.length; length >= shortest; length--) {
      const module = this.modules.find(dots + parts.slice(0, length).join('.'), unit);
      const found = module && length < parts.length ? this.inModule(parts.slice(length).join('.'), module) : NOTHING;
      if (found.entities.length > 0 || (found.external ?? found.holder))
        return {...found, external: found.entities.length > 0 ? dotted : (found.external ?? dotted)};
    }
    return {entities: [], external: dotted};
  }

  private inModule(name: string, unit: Unit): Found {
    const key = `${unit.index} ${name}`;
    const isWhole = this.depth === 0;
    const known = isWhole ? this.known(unit).get(name) : this.steps.get(key);
    if (known) return known;
    if (isWhole) {
      this.steps.clear();
      this.isCut = false;
    }
    if (this.depth > DEEPEST_IMPORT || this.steps.size > this.allowedSteps || name.length > LONGEST_NAME) {
      this.isCut = true;
      return NOTHING;
    }
    this.steps.set(key, NOTHING);
    this.depth++;
    const found = this.search(name, unit);
    this.depth--;
    const whole = isWhole && this.isCut && found.entities.length === 0 ? {...found, isCut: true} : found;
    (isWhole ? this.known(unit) : this.steps).set(isWhole ? name : key, whole);
    return whole;
  }

  private search(name: string, unit: Unit): Found {
    const [first, ...rest] = name.split('.') as [string, ...string[]];
    const declared = this.globals(unit).get(first) ?? [];
    const targetsOf = (local: string): string[] =>
      // Where the module has no such import, a function's may be meant: a nested class's, or one behind `globals()`.
      unique(prefer(this.imports(unit).get(local) ?? [], ({within}) => !within).map(({target}) => target));
    // `try: from numba import cuda` with `except: cuda = None` means the import.
    let all = declared.every(({kind}) => kind === 'variable')
      ? targetsOf(first).map((target) => this.imported(joinDotted(target, rest), unit))
      : [];
    const [entity] = declared;
    if (entity?.kind === 'function' && rest.length === 0) {
      // After `def scan` and `if FAST: from .fast import scan`, it may be either.
      const later = (this.imports(unit).get(first) ?? []).filter(({within, line}) => !within && line > entity.line);
      const rivals = later.flatMap(({target}) => this.imported(target, unit).entities);
      return {entities: unique([...declared, ...rivals.filter(({kind}) => kind === 'function')])};
    }
    if (all.length === 0 && entity) {
      // `run = Scan.apply` is another name.
      const alias = declared.length === 1 && entity.isConstant ? entity.init?.expr : undefined;
      const target = alias?.op === 'name' ? this.inModule([alias.name, ...rest].join('.'), unit) : NOTHING;
      if (target.entities.length > 0 && target.entities.every(({kind}) => kind === 'function')) return target;
      const entities = this.within(declared, rest);
      return {
        entities,
        external: target.external,
        holder: entity.kind === 'variable' || entities.length === 0 ? {entity, members: rest} : undefined,
      };
    }
    if (all.length === 0 && [first, ...rest].some((part) => this.defined.has(part)))
      all = targetsOf('*').flatMap((target) => {
        const dotted = joinDotted(target, [name]);
        const found = this.imported(dotted, unit, target);
        // A star also brings what the module has imported itself: the `wp` of `import warp as wp`.
        return found.entities.length > 0 || found.holder || found.external !== dotted ? found : [];
      });
    return joined(all);
  }

  /** `from .old import blur` in a function hides the module's `blur`, and that of any other function. */
  private importedIn(fn: Entity, name: string, members: string[]): Found | undefined {
    const all = this.imports(fn.unit).get(name) ?? [];
    const targets = unique(all.flatMap(({within, target}) => (within === fn ? target : [])));
    const hasRival = all.some(({target}) => !targets.includes(target)) || this.globals(fn.unit).has(name);
    return targets.length > 0 && hasRival
      ? joined(targets.map((target) => this.imported(joinDotted(target, members), fn.unit)))
      : undefined;
  }

  find(name: string, from: Entity): Found {
    const [first, ...members] = name.split('.') as [string, ...string[]];
    for (let scope: Entity | undefined = from; scope; scope = scope.owner) {
      if (scope.kind === 'class' && scope !== from && from.kind !== 'field') continue;
      const nested =
        scope.members?.filter((member) => member.name === first && (member !== from || from.kind !== 'field')) ?? [];
      const entities = this.within(nested, members);
      if (nested.length > 0)
        return {entities, holder: entities.length === 0 ? {entity: nested[0]!, members} : undefined};
      if (scope !== from && scope.body?.locals.some((local) => local.name === first))
        return {entities: [], holder: {entity: scope, local: first, members}};
      const own = this.importedIn(scope, first, members);
      if (own) return own;
    }
    return this.inModule(name, from.unit);
  }
}
