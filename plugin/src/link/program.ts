/** The linked project: its files and symbols, and a table for each thing that has been found out about them. */
import type {Call} from '../facts/body.js';
import type {Flow} from '../flow/index.js';
import type {FlowEvent, OutsideEvent, Request, Summary} from '../flow/summary.js';
import type {OpName} from '../libraries/recognisers/binding.js';
import type {Settings} from '../libraries/recognisers/recogniser.js';
import {markedRoleOf, type Entity, type Unit} from '../meaning/entity.js';
import type {Resolver, Scope, Target} from '../meaning/scope.js';
import type {Arguments, Gap} from '../meaning/values.js';
import {unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {isGpuFunction} from '../model/reference.js';
import type {Diagnostic, Role, Tuning} from '../model/types.js';

/** A name under which Python calls into the project. */
export interface Op extends OpName {
  schema?: string;
  implementations: {key?: string; overload?: string; fn: Entity}[];
  /** Several files define its function, and which of them is built with it is not known. */
  isAmbiguous?: boolean;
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
  scope: Scope;
  args: Argument[];
  /** What its device code does. Unset past the most instances of one kernel that are followed. */
  summary?: Summary;
  /** For a kernel: its launches, with the settings that they have for this instance. */
  launches: Launch[];
}

/** A call that reaches functions of the project. */
export interface Reach extends Pick<Target, 'callees' | 'isAmbiguous'> {
  call: Call;
  /** The op that a Python call goes through. */
  op?: Entity;
}

export interface Edge {
  from: Entity;
  to: Entity;
  line: number;
  isAmbiguous?: boolean;
  isReference?: boolean;
  op?: Entity;
}

export interface Launch {
  kernel: Entity;
  from: Entity;
  call: Call;
  isAmbiguous?: boolean;
  /** The wrapper that holds the launch itself. */
  via?: Entity;
  /** The kernel's own arguments, where they are at hand. */
  given?: Arguments;
  settings: Settings;
  /** Set where this launch makes a lambda or a function object a kernel. */
  runner?: Runner;
  /** Only the call that takes the kernel or its name was seen. What that does with it could not be followed. */
  isUntraced?: boolean;
}

/** What runs a lambda or a function object. */
export interface Runner {
  name: string;
  /** The label of the library that it belongs to. */
  library?: string;
}

/** The files with their languages linked, which every pass of linking has at hand. */
export interface Sources {
  units: readonly Unit[];
  flow: Flow;
  resolverOf(entity: Entity): Resolver;
  /** The inside of a function as it is written. */
  scopeOf(entity: Entity): Scope;
}

/** What it takes to say what host code runs. */
export interface HostTables {
  summaries: Summary[];
  /** For each call that goes through an op: the ops that it may mean. */
  targets: ReadonlyMap<OutsideEvent, Entity[]>;
  /** The ops that `getattr(ext, f"{kind}_fw")(x)` may call, where no caller says what `kind` is. */
  guessedOps: ReadonlyMap<Request, Entity[]>;
  /** What autograd calls for each op. */
  backwards: ReadonlyMap<Entity, Entity[]>;
  /** The op whose lambda makes a call. */
  owners: ReadonlyMap<Call, Entity>;
  /** The kernel that one of a function's lambdas has become. */
  lambdaAt(fn: Entity, index: number): Entity | undefined;
}

export interface Program extends Sources {
  /** Links a shader and its includes apart from all else, as read with its own macros. */
  programOf(shader: Unit): Program | undefined;
  /** The symbols: definitions, and declarations that have none. */
  entities: Entity[];
  /** Those of them that are functions. A pass over these is far shorter. */
  functions: Entity[];
  roleOf(entity: Entity): Role | undefined;
  /** A function's own calls, without those of its lambdas that run on the GPU. */
  callsOf(fn: Entity): Call[];
  reachesOf(fn: Entity): Reach[];
  edges: Edge[];
  launches: Launch[];
  instancesOf(fn: Entity): Instance[];
  /** For the `operator()` of a class template: the class's instances that are run. */
  readonly functorInstances: ReadonlyMap<Entity, Instance[]>;
  /** The lambdas in each function that run on the GPU. */
  gpuLambdas: ReadonlyMap<Entity, Entity[]>;
  /** For the `operator()` of a kernel class: the name of the generic kernel that runs it. */
  classRunners: ReadonlyMap<Entity, string>;
  genericKernels: ReadonlySet<Entity>;
  ops: ReadonlyMap<Entity, Op>;
  host: HostTables;
  tunings: ReadonlyMap<Entity, Tuning>;
  /** Why a function may run more than is listed, why a kernel may have more instances, and where one of those has an open argument. */
  gaps: Record<'runs' | 'instances' | 'arguments', ReadonlyMap<Entity, Gap>>;
  /** The events that may launch unseen: a kernel or its launcher goes to code that is not read, or a method's class is not known. */
  unsureRuns: ReadonlyMap<FlowEvent, Gap>;
  diagnostics: Diagnostic[];
}

export function isOnGpu(entity: Entity, {roleOf}: Pick<Program, 'roleOf'>): boolean {
  return isGpuFunction({role: roleOf(entity)});
}

/** A function object goes by its class's name. A Python kernel called `main` or `kernel` is told from others by what it stands in. */
export function titleOf(entity: Entity): string {
  const {name, owner, dialect} = entity;
  if (
    owner &&
    markedRoleOf(entity) === 'kernel' &&
    dialect.language.isDynamic &&
    /^_*(main|kernel|func|fn|impl)_*$/.test(name)
  )
    return `${owner.name}.${name}`;
  return name === 'operator()' && owner ? owner.name : name;
}

/** The last part of the name of all that these call or launch, in the project or outside. */
export function calledNames(calls: Call[]): string[] {
  return unique(
    calls.flatMap(({callee, isImplicit}) => ('name' in callee && !isImplicit ? shortNameOf(callee.name) : [])),
  );
}
