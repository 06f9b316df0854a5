/** What the evaluator and the later stages ask of a language: what names, calls and types mean. */
import type {Lambda} from '../facts/body.js';
import type {Expr, NameExpr, Snippet, TypeRef} from '../facts/expressions.js';
import {reachable} from '../model/collections.js';
import type {Entity} from './entity.js';
import type {Bindings, Type} from './type.js';

/** What one call reaches. */
export interface Target {
  callees: Entity[];
  /** It reaches one of the callees, and which is not known. Otherwise several are the forms of one function under `#if`. */
  isAmbiguous?: boolean;
  /** The second of its two callees is the backward pass of the first. */
  hasBackward?: boolean;
  /** The overloads that it may reach, where they are too many to be listed as callees. */
  candidates?: Entity[];
  /** The full name of what it calls outside the project. */
  external?: string;
}

export const NO_TARGET: Target = {callees: []};

/** A function as it is named, before a call chooses among its overloads. */
export interface Overloaded {
  overloads: Entity[];
  /** Its template arguments, as far as they are spelt out, and the class that it is named in. */
  explicit?: Type[];
  outer?: Type;
}

/** What a name stands for. `members` is the rest of a dotted name: `get` in `KERNELS.get`. */
export type Meaning = {members?: string[]} &
  /** A class, a function, a pack or a constant that is known at compile time. */
  (
    | {kind: 'type'; type: Type; constant?: Entity}
    | ({kind: 'functions'} & Overloaded)
    /** Of the object that the function is a method of. */
    | {kind: 'field'; field: Entity}
    | {kind: 'variable'; variable: Entity; bindings?: Bindings}
    /** A local of a function around this one. */
    | {kind: 'captured'; owner: Entity; name: string}
    | {kind: 'outside'; name: string}
    /** `reason` is set if the look-up had to stop before its end. */
    | {kind: 'unknown'; reason?: string}
  );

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
  /** Its arithmetic wraps round, and gives no negative number. */
  isUnsigned?: true;
  /** Its elements have an assignment operator of their own. */
  hasAssignment?: boolean;
  /** It is a known kind of view, which refers to its elements and does not hold them. */
  isView?: boolean;
  /** For a view of the project's own whose subscripts give proxies: the name of the field that points to the data. */
  dataField?: string;
  /** Its type is `auto`, or a template parameter. */
  isOpen?: boolean;
}

export interface Layout {
  bytes: number;
  alignment: number;
}

/** The inside of one function, with some arguments for its template parameters. Calls go by their indexes. */
export interface Scope {
  readonly fn: Entity;
  readonly bindings: Bindings;
  readonly resolver: Resolver;
  /** The same place with more names bound, as inside a generic lambda. */
  with(bindings: Iterable<readonly [string, Type]>): Scope;
  meaningOf(name: NameExpr): Meaning;
  /** It depends on the declarations alone, never on what was asked before. */
  targetOf(call: number): Target;
  /** The template arguments that the call gives to one of its callees and to that one's class. */
  bindingsAt(call: number, callee: Entity): Bindings;
  typeOf(expr: Expr): Type | undefined;
  /** The classes of an object, or of what a pointer to one points to. */
  classesOf(expr: Expr): Entity[] | undefined;
  /** The constant that a variable's type stands for, as `integral_constant<int, 4>` does, or that a member of it holds. */
  tagOf(local: number, member?: string): Type | undefined;
  resolve(type: TypeRef): Type;
  /** Whether it is a reference, as written or through an alias: `using reference = T&`. */
  isReference(type: TypeRef | undefined): boolean;
  shapeOf(type: TypeRef | undefined): DataShape;
  /** The fields of a class and of its bases. */
  fieldsOf(type: TypeRef): Entity[];
  /** `numberOf` works out the size of an array. */
  layoutOf(type: TypeRef, numberOf: (size: Snippet, within: Scope) => number | undefined): Layout | undefined;
  /** Chooses among overloads by the types of the arguments, or with none, by the template arguments alone. */
  select(named: Overloaded, types?: () => (Type | undefined)[]): Selection;
  /** The overloads that a pointer of this type can hold. */
  narrow(overloads: Entity[], pointer: TypeRef): Entity[];
  /** The bindings inside one of its lambdas, which is called with these template arguments and types. */
  bindLambda(lambda: Lambda, explicit: Type[], types: () => (Type | undefined)[]): [string, Type][];
}

export interface Selection {
  target: Target;
  bindingsOf(callee: Entity): Bindings;
}

/** How a library calls a function object: with how many arguments, and with which types its first may have. */
export interface CallShape {
  /** Whether its first argument after any tag is a number, where that is known. */
  takesIndex?: boolean;
  argumentCount?: number;
  tags?: string[];
}

/** One language's rules for names and types, over all its files. */
export interface Resolver {
  /** What the name means inside `from`. Definitions stand for their declarations. */
  lookup(name: string, from: Entity): Entity[];
  /** The name with aliases spelt out, for one that lies outside the project: `cg::sync`, `np.zeros`. */
  externalName(name: string, from: Entity): string;
  /** Whether a name that leads nowhere may stand for any code at all, as a macro from outside the project may. */
  mayHideCode(name: string, from: Entity): boolean;
  /** Whether two functions may be a part of one compilation. */
  isCompiledWith(one: Entity, other: Entity): boolean;
  scopeOf(fn: Entity, bindings?: Bindings): Scope;
  /** The members of that name, in the class or else in its bases. */
  membersOf(type: Type, name: string): Entity[];
  /** The classes that a class derives from, directly. */
  basesOf(type: Entity): Entity[];
  /** The classes that derive from it, at any depth. */
  heirsOf(type: Entity): Entity[];
  /** The methods that a call of this one may run in its place. */
  overridersOf(method: Entity): Entity[];
  /** What runs when an object of the class is made, and when one is called. */
  constructorsOf(type: Type): Entity[];
  callOperatorsOf(type: Type, shape?: CallShape): Target;
  /** A constant as a variable of that type holds it. */
  convert(constant: Type, to: Type): Type | undefined;
  /** As a compiler prints it, with a class's default arguments. */
  spell(type: Type): string;
  /** The template arguments of an instance, each with its parameter's name. A class's own come from its type. */
  argumentsOf(template: Entity, given: Bindings | Type): [param: string, argument: Type | undefined][];
  /** An array's element type as a page shows it: `float32` for `np.float32`. */
  spellElement(type: TypeRef, from: Entity): string;
  /** For a call that reaches nothing until a template parameter is known: its name, and that parameter. */
  dependenceOf(call: number, fn: Entity): [name: string, param: string] | undefined;
}

/** These classes, and then their bases at any depth. */
export function lineageOf(classes: Iterable<Entity>, resolver: Resolver): Set<Entity> {
  return reachable(classes, (own) => resolver.basesOf(own));
}
