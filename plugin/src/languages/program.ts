/** The linked project: files and symbols that point at each other. Only `link/`, `analyze/` and `reference/` see it. */

import type {Dialect} from '../meaning/dialect.js';
import type {NamedType, Route, Settings} from '../libraries/recognisers/recogniser.js';
import type {Call} from '../facts/body.js';
import type {Expr, TypeRef, Snippet} from '../facts/expressions.js';
import type {Declaration, FileFacts, Include} from '../facts/file.js';
import {shortNameOf} from '../model/ids.js';
import type {Diagnostic, Role, Tuning} from '../model/types.js';

export interface Unit {
  index: number;
  path: string;
  text: string;
  facts: FileFacts;
  dialect: Dialect;
  includes: (Include & {unit?: Unit})[];
  /** All that it declares, with declarations whose definitions lie elsewhere. */
  entities: Entity[];
}

/** What one call reaches. */
export interface Target {
  callees: Entity[];
  /** It reaches one of the callees, and which is not known. Otherwise several are the forms of one function under `#if`. */
  isAmbiguous?: boolean;
  /** The overloads that it may reach, where they are too many to be listed as callees. */
  candidates?: Entity[];
  /** The full name of what it calls outside the project. */
  external?: string;
  /** The op that a Python call goes through. */
  op?: Entity;
}

export interface Entity extends Declaration {
  unit: Unit;
  qualified: string;
  /** The file's dialect, but for a Python module that mixes several. */
  dialect: Dialect;
  owner?: Entity;
  members?: Entity[];
  /** For a declaration: the definitions that stand for it. */
  definitions?: Entity[];
  declarations?: Entity[];
  /** By the index of the call in the body. */
  targets?: Target[];
  /** Set for every function by `decideRoles`, once calls and launches are known. Before that, ask `markedRoleOf`. */
  role?: Role;
  /** What a Python decorator makes it. */
  decoratedAs?: Role;
  /** For a lambda that runs on the GPU: the function that it is written in. No look-up finds a lambda. */
  enclosing?: Entity;
  /** The lambdas in it that run on the GPU. */
  gpuLambdas?: Entity[];
  /** It hands the whole of its work to a lambda or a functor that it is given: `if (i < n) body(i);` */
  delegates?: boolean;
  /** It was marked as a kernel by a decorator that marks device functions too. */
  mayBeDevice?: boolean;
  /** It was marked as device code by a decorator that marks launchers too. */
  mayBeHost?: boolean;
  /** Set if Python calls it under a registered name. */
  op?: Op;
  /** Its autotuning configurations. */
  tuning?: Tuning;
  /** It is written in a string literal. */
  isEmbedded?: boolean;
  /** For a copy that stands for one instance: the function as it is written. */
  origin?: Entity;
  /** What its calls reach in its instances, by their indexes. A call is settled if no instance leaves it open. */
  instanceCalls?: Map<number, {callees: Set<Entity>; isSettled: boolean}>;
  /** For the `operator()` of a kernel class: the name of the generic kernel that runs it. */
  runBy?: string;
}

/** A name under which Python calls into the project. */
export interface Op {
  kind: 'module' | 'library';
  /** The module or the namespace. Absent where only the build gives it. */
  home?: string;
  /** Its submodules and its class, and last its own name. */
  path: string[];
  schema?: string;
  implementations: {key?: string; fn: Entity}[];
  /** Its entity is no function of the sources, and only stands for its registration. */
  isRegistration?: boolean;
}

/** One template argument of an instance. */
export interface Argument {
  text: string;
  /** It depends on something that reading does not settle. */
  isOpen: boolean;
  /** A compiler has the same for it: it is a number or a built-in type, and no name from outside the project. */
  isExact?: boolean;
  value?: number;
  /** The class or the function that it names. */
  entity?: Entity;
  /** The arguments of that class, by its own names for them. */
  parts?: [name: string, argument: Argument][];
}

/** A function with one set of template arguments. */
export interface Instance {
  /** A copy of it without the code that `if constexpr` leaves out, whose calls lead to such copies too. */
  fn: Entity;
  args: Argument[];
  /** Unset if the budget ran out before all that it calls was followed. */
  isFollowed?: boolean;
  /** For a kernel: its launches, each with the instance of the function that makes it. */
  sites: {launch: Launch; frame: Entity}[];
}

/** A call that reaches nothing until a template parameter is known. */
export interface OpenCall {
  /** `Mma::operator()` */
  name: string;
  param: string;
  /** What the project passes for that parameter. */
  passed: Entity[];
}

export interface Instances {
  of(fn: Entity): Instance[];
  /** Whether the project has instances of this kernel that are not listed. */
  isPartial(kernel: Entity): boolean;
  openCallsOf(fn: Entity): OpenCall[];
}

export interface Edge {
  from: Entity;
  to: Entity;
  line: number;
  isAmbiguous?: boolean;
  isReference?: boolean;
  op?: Entity;
}

/** A value with the function whose locals it refers to. */
export interface Bound extends Snippet {
  within: Entity;
}

export interface Launch {
  kernel: Entity;
  from: Entity;
  call: Call;
  isAmbiguous?: boolean;
  /** The wrapper that holds the launch itself. */
  via?: Entity;
  /** The kernel's own arguments, where they are spelt out. */
  args?: Expr[];
  settings: Settings<Bound>;
  /** Set where this launch makes a lambda or a function object a kernel. */
  runner?: Runner;
}

/** What runs a lambda or a function object. */
export interface Runner {
  name: string;
  /** The label of the library that it belongs to. */
  library?: string;
  /** It is only the call that takes the lambda: what that does with it could not be followed. */
  isUntraced?: boolean;
}

/** What a parameter's or a variable's type says about the data behind it. */
export interface DataShape {
  /** How many subscripts lead to its elements. Undefined if the type doesn't say. */
  rank?: number;
  /** A reference is its data with no subscript at all. */
  isReference: boolean;
  /** The data cannot be changed through it. */
  isConst: boolean;
  /** It is a built-in number or vector, and holds no pointer. */
  isNumber: boolean;
  isInteger?: boolean;
  /** Its elements have an assignment operator of their own. */
  hasAssignment?: boolean;
  /** It is a known kind of view, which refers to its elements and does not hold them. */
  isView?: boolean;
  /** Its type is `auto`, or a template parameter. */
  isOpen?: boolean;
}

export interface Layout {
  bytes: number;
  alignment: number;
}

/** Works out an integer constant, such as an array's size. */
export type NumberOf = (value: Snippet, within: Entity) => number | undefined;

/** One language's rules for names and types. */
export interface Resolver {
  /** What the name means inside `from`. Definitions stand for their declarations. */
  lookup(name: string, from: Entity): Entity[];
  /** The name with aliases spelt out, for one that lies outside the project: `cg::sync`, `np.zeros`. */
  externalName(name: string, from: Entity): string;
  /** The target of each call in the entity's body. It depends on the declarations alone, never on what was asked before. */
  resolveCalls(from: Entity): Target[];
  /** The target of a call that the body only implies. */
  resolveCall(call: Call, from: Entity): Target;
  shapeOf(type: TypeRef | undefined, from: Entity): DataShape;
  layoutOf(type: TypeRef, from: Entity, numberOf: NumberOf): Layout | undefined;
  /** The value of a constant that depends on template arguments. */
  constantOf?(expr: Expr, from: Entity): number | undefined;
  /** The overloads that take a name's template arguments. */
  narrow?(candidates: Entity[], name: Expr, from: Entity): Entity[];
  /** What `self.kernel` may be: a method, or what any method assigns to it. */
  attributeOf?(member: Expr & {op: 'member'}, from: Entity): {methods: Entity[]; values: Bound[]};
  /** A type with its aliases spelt out: `const float*`. */
  spellType?(type: TypeRef, from: Entity): string;
  /** The fields of a parameter's class and of its bases. */
  fieldsOf?(type: TypeRef, from: Entity): Entity[];
  /** These three are for a language that has types. */
  typeOf?(expr: Expr, from: Entity): NamedType | undefined;
  resolveType?(type: TypeRef, from: Entity): NamedType;
  /** The `operator()`s of an object's class, narrowed by how they will be called. */
  chooseCallOperator?(object: Expr, from: Entity, use: Pick<Route<unknown>, 'argumentCount' | 'tags'>): Target;
  /** An array's element type as a page shows it: `float32` for `np.float32`. */
  spellElement(type: TypeRef, from: Entity): string;
  /** Narrows overloads by a call's arguments, or by the type of the pointer that takes one. */
  choose(candidates: Entity[], use: Pick<Call, 'callee' | 'args'> | TypeRef | undefined, from: Entity): Target;
}

export interface Program {
  units: Unit[];
  /** The symbols: definitions, and declarations that have none. */
  entities: Entity[];
  /** Those of them that are functions. A pass over these is far shorter. */
  functions: Entity[];
  edges: Edge[];
  launches: Launch[];
  instances: Instances;
  diagnostics: Diagnostic[];
  resolverOf(entity: Entity): Resolver;
}

/** The declaration itself becomes the entity, since holding both would double a large project's memory. */
export function toEntity(declaration: Declaration, unit: Unit, dialect: Dialect = unit.dialect): Entity {
  const {scope, name} = declaration;
  return Object.assign(declaration, {
    unit,
    dialect,
    qualified: scope ? scope + dialect.language.separator + name : name,
  });
}

export function entitiesOf(units: Unit[]): Entity[] {
  return units.flatMap(({entities}) => entities);
}

/** What the source says that a function is: by a decorator, or by a qualifier on it or on one of its declarations. */
export function markedRoleOf({decoratedAs, markedAs, declarations}: Entity): Role | undefined {
  return (
    decoratedAs ??
    (markedAs === 'host' ? declarations?.find((other) => other.markedAs !== 'host')?.markedAs : undefined) ??
    markedAs
  );
}

export function isMarkedForGpu(entity: Entity): boolean {
  return (markedRoleOf(entity) ?? 'host') !== 'host';
}

/** A function object goes by its class's name. A Python kernel called `main` or `kernel` is told from others by what it stands in. */
export function titleOf({name, owner, role, dialect}: Entity): string {
  if (owner && role === 'kernel' && dialect.language.hasScripts && /^_*(main|kernel|func|fn|impl)_*$/.test(name))
    return `${owner.name}.${name}`;
  return name === 'operator()' && owner ? owner.name : name;
}

/** A function's calls that reach functions of the project. */
export function reachesOf({
  kind,
  body,
  targets,
}: Entity): (Target & {index: number; line: number; isLaunch: boolean})[] {
  return (kind === 'function' ? (body?.calls ?? []) : []).flatMap(({line, config}, index) =>
    targets![index]!.callees.length > 0 ? {...targets![index]!, index, line, isLaunch: !!config} : [],
  );
}

/** The full name of what a call reaches outside the project, or `.name` for a method of an object of unknown type. */
export function externalOf({body, targets}: Entity, index: number): string | undefined {
  const {callee} = body!.calls[index]!;
  const {callees, external} = targets![index]!;
  return external ?? (callee.op === 'member' && callees.length === 0 ? `.${callee.name}` : undefined);
}

/** The last part of the name of all that it calls or launches, in the project or outside. */
export function calledNames({body}: Entity): string[] {
  return [
    ...new Set(
      body?.calls.flatMap(({callee, isImplicit}) => ('name' in callee && !isImplicit ? shortNameOf(callee.name) : [])),
    ),
  ];
}
