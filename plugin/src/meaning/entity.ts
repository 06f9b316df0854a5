/** Files and symbols that point at each other. A language completes its own before any other stage sees them. */
import type {Declaration, FileFacts, Include, LocalSize, Param} from '../facts/file.js';
import {isBasedOn, nameOfType, outlineOf} from '../facts/types.js';
import {append, memoizeWeakly, reachable} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {Role} from '../model/types.js';
import type {Dialect} from './dialect.js';

export interface Unit {
  readonly index: number;
  readonly path: string;
  readonly text: string;
  readonly facts: FileFacts;
  readonly dialect: Dialect;
  readonly includes: readonly (Include & {unit?: Unit})[];
  /** All that it declares, with declarations whose definitions lie elsewhere. */
  readonly entities: readonly Entity[];
}

/** A declaration in its place. What later stages find out about it is in tables of their own. */
export interface Entity extends Readonly<Declaration> {
  readonly unit: Unit;
  readonly qualified: string;
  /** The file's dialect, but for a Python module that mixes several. */
  readonly dialect: Dialect;
  readonly owner?: Entity;
  readonly members?: Entity[];
  /** For a declaration: the definitions that stand for it. */
  readonly definitions?: Entity[];
  readonly declarations?: Entity[];
  /** The decorator that marks it also marks code of this role, so only its use can tell. */
  readonly mayBe?: 'device' | 'host';
  /** For a lambda that runs on the GPU: the function that it is written in. No look-up finds a lambda. */
  readonly enclosing?: Entity;
  /** For a shader: the global variables that its host binds. */
  readonly bindings?: Entity[];
  /** For a shader: the sizes that its files declare. */
  readonly localSizes?: LocalSize[];
  /** For a lambda that runs on the GPU: the lambdas that it calls, by the variables that hold them. */
  readonly helpers?: ReadonlyMap<string, Entity>;
  /** It is written in a string literal. */
  readonly isEmbedded?: boolean;
}

/** A unit or an entity that its language is still completing. */
export type Draft<T> = {-readonly [Key in keyof T]: T[Key]};

/** The declaration itself becomes the entity, since holding both would double a large project's memory. */
export function toEntity(declaration: Declaration, unit: Unit, dialect: Dialect = unit.dialect): Draft<Entity> {
  const {scope, name} = declaration;
  return Object.assign(declaration, {
    unit,
    dialect,
    qualified: scope ? scope + dialect.language.separator + name : name,
  });
}

export function entitiesOf(units: readonly Unit[]): Entity[] {
  return units.flatMap(({entities}) => entities);
}

/** What the source says that a function is: by a decorator, or by a qualifier on it or on one of its declarations. */
export function markedRoleOf({markedAs, declarations, lambdaFunctions}: Entity): Role | undefined {
  // A function with an offload region is host code, whatever another build's `acc routine` says of its prototype.
  if (markedAs !== 'host' || !declarations || lambdaFunctions?.some(({mappings}) => mappings)) return markedAs;
  return declarations.find((other) => other.markedAs !== 'host')?.markedAs ?? markedAs;
}

export function isMarkedForGpu(entity: Entity): boolean {
  return (markedRoleOf(entity) ?? 'host') !== 'host';
}

const takesAuto = ({type}: Param): boolean => !!type?.text.includes('auto') && isBasedOn(type, 'auto');

/** Whether it has template parameters, of its own or of a class around it. An `auto` parameter is one. */
export function isGeneric(entity: Entity | undefined): boolean {
  if (!entity) return false;
  return (
    !!entity.templateParams?.length ||
    (!entity.enclosing && !!entity.params?.some(takesAuto)) ||
    isGeneric(entity.owner)
  );
}

const openParams = new WeakMap<Param, boolean>();

/** Only `auto f` and the `F f` of a template can take a lambda as it is. */
export function takesAnyType(param: Param, fn: Entity): boolean {
  if (!openParams.has(param)) {
    const {base, hasPointer: isPointer} = param.type ? outlineOf(param.type) : {base: undefined, hasPointer: true};
    const name = base && nameOfType(base).replace(/\W*\.\.\.$/, '');
    openParams.set(
      param,
      !isPointer &&
        (name === 'auto' ||
          [fn, fn.owner].some((owner) => owner?.templateParams?.some((other) => other.name === name))),
    );
  }
  return openParams.get(param)!;
}

/** The fields that each object of a class has, without those of its bases. */
export const fieldsOf = memoizeWeakly(({members = []}: Entity): Entity[] =>
  members.filter(({kind, head}) => kind === 'field' && !/\bstatic\b/.test(head ?? '')),
);

export const isConstructor = ({name, owner}: Entity): boolean => name === owner?.name;

/** These files, and those of the project that they include or import at any depth. */
export function withIncluded(units: Iterable<Unit>): Set<Unit> {
  return reachable(units, ({includes}) => includes.flatMap(({unit}) => unit ?? []));
}

/** The functions that assign to each name, once for each assignment. `grid->rows = 1` counts for `rows`. */
export function settersIn(functions: readonly Entity[]): Map<string, Entity[]> {
  const setters = new Map<string, Entity[]>();
  for (const fn of functions) for (const name of fn.body?.assignedNames ?? []) append(setters, shortNameOf(name), fn);
  return setters;
}
