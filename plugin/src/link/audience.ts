/** Which symbols a project's users can name. Only a change to one of those can break their code. */
import {withIncluded, type Entity, type Unit} from '../meaning/entity.js';
import {append, groupBy, memoize, reachable} from '../model/collections.js';
import {behindInclude, fileNameOf, isInInclude, isTestPath} from '../model/ids.js';
import {isDeviceFunction, isScript} from '../model/reference.js';
import {auxiliaryBy} from '../sources/auxiliary.js';
import type {Program} from './program.js';
import {findProgramScripts} from './scripts.js';

/** `_scale` and `detail::scale` are private, and `__call__` is not. */
const PRIVATE_NAME = /(^|::|\.)(_(?!_\w+__$)|(details?|impl|internal)(::|\.))/;
const HEADER = /\.(h|hh|hpp|hxx|h\+\+|cuh|inl|inc|ipp|tpp|hip\.h)$/i;

const isLocal = ({owner}: Entity): boolean => !!owner && (owner.kind === 'function' || isLocal(owner));

type Export = [file: number, name: string];

export interface Audience {
  isAuxiliary(unit: Unit): boolean;
  isPublic(entity: Entity): boolean;
  /** The top levels of the Python files that users run. */
  readonly programScripts: ReadonlySet<Entity>;
  /** The packages' `__init__.py` files that import it or define it, each with the name that it has there. */
  exportsOf(entity: Entity): Export[] | undefined;
}

function findExported({units, resolverOf}: Program, isAuxiliary: Audience['isAuxiliary']): Map<Entity, Export[]> {
  const exported = new Map<Entity, Export[]>();
  for (const unit of units.filter((own) => fileNameOf(own.path) === '__init__.py' && !isAuxiliary(own))) {
    const top = unit.entities.find(isScript);
    const add = (entities: readonly Entity[], name?: string): void => {
      for (const entity of entities) if (!entity.owner) append(exported, entity, [unit.index, name ?? entity.name]);
    };
    add(unit.entities);
    for (const {bindings = [], unit: module} of unit.includes)
      for (const {local} of bindings)
        if (local === '*') add(module?.entities ?? []);
        else if (top) add(resolverOf(top).lookup(local, top), local);
  }
  return exported;
}

export function findAudience(program: Program, patterns: string[]): Audience {
  const isListed = auxiliaryBy(patterns);
  // In a collection of samples, the samples are the product.
  const hasProduct = program.functions.some((fn) => program.roleOf(fn) === 'kernel' && !isListed(fn.unit));
  const isAuxiliary = memoize((unit: Unit): boolean => isListed(unit) && (hasProduct || isTestPath(unit.path)));
  const exported = findExported(program, isAuxiliary);
  return {
    isAuxiliary,
    isPublic: findPublic(program, isAuxiliary),
    programScripts: findProgramScripts(program, isAuxiliary),
    exportsOf: (entity) => exported.get(entity),
  };
}

function findPublic(
  {edges, launches, ops, functions, roleOf, units}: Program,
  isAuxiliary: Audience['isAuxiliary'],
): Audience['isPublic'] {
  const uses = [...edges, ...launches.map(({from, kernel}) => ({from, to: kernel}))].filter(
    ({from, to}) => from !== to && !isAuxiliary(from.unit),
  );
  const used = new Set(uses.map(({to}) => to));
  const callees = groupBy(uses, ({from}) => from);
  const calleesOf = (fn: Entity): Entity[] => callees.get(fn)?.map(({to}) => to) ?? [];
  const bound = [...ops].flatMap(([op, {isRegistration}]) => (isRegistration ? op : []));
  // Users of an extension call its ops, and never the C++ behind them.
  const behindOps = reachable(bound, calleesOf);
  // The same goes for a program, unless it offers its headers.
  const mains = functions.filter(
    ({name, unit, dialect}) => name === 'main' && !isAuxiliary(unit) && !dialect.language.isDynamic,
  );
  const behindMain = reachable(mains, calleesOf);
  // What a C++ example calls is there for users, whatever else calls it.
  const shown = new Set(
    edges.flatMap(({from: {unit, dialect}, to}) =>
      /(^|\/)(examples?|samples?)\//.test(unit.path) && !dialect.language.isDynamic && isAuxiliary(unit) ? to : [],
    ),
  );
  const extensionFiles = new Set(
    [...behindOps].flatMap((fn) => [fn, ...(fn.declarations ?? [])]).map(({unit}) => unit),
  );
  const ownHeaders = withIncluded([...extensionFiles, ...mains.map(({unit}) => unit)]);
  const isBehindInclude = behindInclude(units.map(({path}) => path));
  const offersFunctions = memoize(({entities}: Unit): boolean =>
    entities.some(
      (fn) => fn.kind === 'function' && !fn.owner && roleOf(fn) === 'host' && isPublic(fn.definitions?.[0] ?? fn),
    ),
  );
  const isPublic = (entity: Entity): boolean => {
    const {
      unit,
      qualified,
      name,
      enclosing,
      visibility,
      owner,
      isInternal,
      isExternC,
      declarations = [],
      dialect,
    } = entity;
    if (isAuxiliary(unit) || enclosing || visibility === 'private' || isLocal(entity)) return false;
    if (ops.has(entity)) return true;
    if (PRIVATE_NAME.test(qualified) || name === 'main') return false;
    // A kernel that the project launches is there for its launcher.
    if (roleOf(entity) === 'kernel') return !isInternal && (!used.has(entity) || !!isExternC);
    if (dialect.language.isDynamic) return !name.startsWith('test_');
    if (shown.has(entity) && [entity, ...declarations].some((one) => HEADER.test(one.unit.path))) return true;
    if (extensionFiles.has(unit)) return false;
    if (behindMain.has(entity)) return [entity, ...declarations].some((one) => isInInclude(one.unit.path));
    // So are the macros and the types in the headers that these include, unless a function there is public.
    if (entity.kind !== 'function' && ownHeaders.has(unit) && !offersFunctions(unit)) return isInInclude(unit.path);
    const headers = [entity, ...declarations].map((one) => one.unit.path).filter((path) => HEADER.test(path));
    if (headers.length > 0) return !!isExternC || !headers.every(isBehindInclude);
    // Another file can't call a device function without relocatable code, nor link with a program.
    const isLinkable = !isDeviceFunction({role: roleOf(entity)}) && !mains.some((main) => main.unit === unit);
    return entity.kind === 'function' && !owner && !isInternal && (!!isExternC || (isLinkable && !used.has(entity)));
  };
  return isPublic;
}
