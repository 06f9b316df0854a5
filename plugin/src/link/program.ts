/** The linked project: files and symbols that point at each other. `toModel` flattens it for users. */
import type {Dialect} from '../dialects/dialect.js';
import type {Call, Declaration, Expr, FileFacts, Include, Value} from '../facts/file.js';
import {concat} from '../model/collections.js';
import type {Doc, Prose} from '../model/doc.js';
import {shortNameOf, type Section} from '../model/ids.js';
import type {Diagnostic, LaunchSetting} from '../model/types.js';

export interface Unit {
  index: number;
  path: string;
  text: string;
  facts: FileFacts;
  dialect: Dialect;
  doc?: Doc;
  /** What a sidecar page adds to each section. */
  notes?: Partial<Record<Section, Prose>>;
  includes: (Include & {unit?: Unit})[];
  /** All that it declares, with declarations whose definitions lie elsewhere. */
  entities: Entity[];
  /** What it says about each library, by the name that it gives. */
  libraryNotes?: Map<string, Prose>;
  /** Set if it has a page. */
  url?: string;
}

/** What one call reaches. */
export interface Target {
  callees: Entity[];
  /** It reaches one of the callees, and which is not known. Otherwise several are the forms of one function under `#if`. */
  isAmbiguous?: boolean;
  /** The full name of what it calls outside the project. */
  external?: string;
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
  /** What a sidecar page says about how to launch it. */
  launchNote?: Prose;
  /** It was marked as a kernel by a decorator that marks device functions too. */
  mayBeDevice?: boolean;
  /** Its autotuning configurations. */
  tuning?: {keys: string[]; columns: string[]; rows: string[][]};
  id: string;
  anchor: string;
  url?: string;
}

export interface Edge {
  from: Entity;
  to: Entity;
  line: number;
  isAmbiguous?: boolean;
  isReference?: boolean;
}

/** A value with the function whose locals it refers to. */
export interface Bound extends Value {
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
  /** `rank` is how many of the grid's and the block's extents count, where the launch says. */
  settings: Partial<Record<LaunchSetting | 'rank', Bound>>;
}

/** One language's rules for names. */
export interface Resolver {
  /** What the name means inside `from`. Definitions stand for their declarations. */
  lookup(name: string, from: Entity): Entity[];
  /** The name with aliases spelt out, for one that lies outside the project: `cg::sync`, `np.zeros`. */
  externalName(name: string, from: Entity): string;
  /** The target of each call in the entity's body. It depends on the declarations alone, never on what was asked before. */
  resolveCalls(from: Entity): Target[];
  /** The target of a call that the body only implies. */
  resolveCall(call: Call, from: Entity): Target;
  /** The type with aliases spelt out, where that is certain. */
  plainType(type: string, from: Entity): {name: string; pointers: number; isConst?: boolean} | undefined;
  /** Narrows overloads by a call's arguments, or by the type of the pointer that takes one. */
  choose(candidates: Entity[], use: Pick<Call, 'callee' | 'args'> | string, from: Entity): Target;
}

export interface Program {
  units: Unit[];
  /** The symbols: definitions, and declarations that have none. */
  entities: Entity[];
  /** Those of them that are functions. A pass over these is far shorter. */
  functions: Entity[];
  edges: Edge[];
  launches: Launch[];
  diagnostics: Diagnostic[];
  resolverOf(entity: Entity): Resolver;
}

export function entitiesOf(units: Unit[]): Entity[] {
  return concat(units.map(({entities}) => entities));
}

export function isGpuFunction({role}: Entity): boolean {
  return role !== undefined && role !== 'host';
}

export function isDeviceFunction(entity: Entity): boolean {
  return isGpuFunction(entity) && entity.role !== 'kernel';
}

/** A Python module's top-level code. It calls and launches, but is no symbol. */
export function isScript({name}: Entity): boolean {
  return name === '';
}

/** A function object goes by its class's name. */
export function titleOf({name, owner}: Entity): string {
  return name === 'operator()' && owner ? owner.name : name;
}

export function isSymbol(entity: Entity): boolean {
  return !entity.definitions && !isScript(entity);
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
