/** What is read from one file: plain data that can cross threads and be cached. */

import type {Doc} from '../model/doc.js';
import type {Diagnostic, DialectId, Role, SymbolKind} from '../model/types.js';
import type {Body, MemorySpace, Using} from './body.js';
import type {Condition} from './conditions.js';
import type {Expr, Snippet, TemplateParam, TypeRef} from './expressions.js';

export interface Param {
  name: string;
  type?: TypeRef;
  default?: string;
  /** The same as an expression, if it calls nothing. */
  defaultValue?: Expr;
  /** As written, where that is not just the type and the name: `float (*f)(float)`, `*args`. */
  text?: string;
  isVariadic?: boolean;
  /** The `#if` under which it exists, where that is not its function's. */
  condition?: string;
  /** A variable of the function around a lambda. */
  isCaptured?: boolean;
  /** For a variable that a region changes and its caller then sees, such as a reduction's sum. */
  copiedBack?: 'write' | 'read-write';
  /** The runtime fills it with the thread's place. */
  isIndex?: boolean;
}

/** A name that a declaration uses and does not declare, with its first line. */
export interface Mention {
  name: string;
  line: number;
  /** The innermost lambda around it. A name is listed once for each. */
  lambda?: number;
}

export interface Declaration {
  kind: SymbolKind;
  /** Unqualified. The code at a Python module's top level is a function named ''. */
  name: string;
  /** The enclosing namespaces and classes, and the qualifier of an out-of-line definition. */
  scope: string;
  /** The qualifier as written: `Mesh<dim>` in `Mesh<dim>::volume`. */
  qualifier?: TypeRef;
  /** The index of the enclosing class, enum or Python function. */
  parent?: number;
  line: number;
  lines: [first: number, last: number];
  /** The offsets of its first token and of its last. What a macro wrote lies at that macro's name. */
  span?: [first: number, last: number];
  /** Where its name stands, unless a macro wrote it. */
  at?: number;
  /** Where the code starts that a new comment or docstring would stand above. */
  docAt?: number;
  doc?: Doc;
  /** Rules that a comment on it silences. */
  silenced?: string[];
  condition?: Condition;
  isDeclaration?: boolean;
  /** `static` or in an anonymous namespace. */
  isInternal?: boolean;
  isExternC?: boolean;
  /** Under `@cond` or `@internal`. */
  isHidden?: boolean;
  isMacroMade?: boolean;
  /** The names that the host knows it by. */
  aliases?: string[];
  visibility?: 'private' | 'protected';
  memberGroup?: string;
  template?: string;
  templateParams?: TemplateParam[];
  /** The arguments of a specialization. */
  specializes?: TypeRef[];
  /** What is written before the name, or before a lambda's parameters, and after the parameters. */
  head?: string;
  tail?: string;
  /** A variable's type, a function's return type, or what an alias stands for. */
  type?: TypeRef;
  /** A constant macro's body, read as a type or a template argument: `#define REAL float`. */
  standsFor?: TypeRef;
  /** An alias whose attributes change its size or alignment. */
  hasOwnLayout?: boolean;
  /** What its own qualifiers make a function. Its role may turn out to be another. */
  markedAs?: Role;
  /** A macro from outside the project that stands before a function's name, and may make it GPU code. */
  outsideMacro?: string;
  isConstMethod?: boolean;
  isExplicit?: boolean;
  isConstexpr?: boolean;
  params?: Param[];
  launchBounds?: string;
  bases?: TypeRef[];
  init?: Snippet;
  isConstant?: boolean;
  /** A macro that stands right below its own `#ifndef`, so that the build may give it another value. */
  isDefault?: boolean;
  /** A variable that keeps its first value, though something is put into it: `KERNELS[name] = kernel`. */
  isFilled?: boolean;
  space?: MemorySpace;
  /** For a block that binds functions to Python: its macro and that macro's arguments. It has no name. */
  binds?: {macro: string; args: string[]};
  /** Python decorators. Their calls lie in `outer`. */
  decorators?: Snippet[];
  outer?: Body;
  body?: Body;
  /** Each lambda of the body as a nameless function, with what it captures among its parameters. Absent in device code. */
  lambdaFunctions?: Declaration[];
  /** For a shader's buffer, image, push constant or specialization constant: what binds it, such as `binding = 0`. */
  binding?: string;
  /** For a region: what its directives say of each variable, such as `map(to)`. */
  mappings?: [name: string, clause: string][];
  /** For a region: the variables from outside it of which it has its own copies, such as its loops' counters. */
  privates?: string[];
  /** The pragmas and `#if` lines inside it. */
  directives?: string[];
  /** Of a function's body, or of a value whose text is cut short. */
  bodyHash?: string;
  /** For a shader's block: an object of it is a pointer, `layout(buffer_reference)`. */
  isBufferReference?: boolean;
  /** Set for a concept: the members that its type must have, where that is all that it asks. */
  demands?: string[];
  /** The macros that were expanded in it, but for constants. */
  macros?: string[];
  /** Release 0.1 or 0.2 may well have read it otherwise: for a macro with rival definitions, or for a form such as a second assignment. */
  doubt?: 'macro' | 'form';
  /** Equal for bodies that differ only in their names. */
  shapeHash?: number;
  mentions?: Mention[];
}

export interface Include {
  name: string;
  line: number;
  isQuoted?: boolean;
  /** It stands under an `#if` that the file's GPU code does without. */
  isOptional?: boolean;
  /** The namespace that it stands in. */
  scope?: string;
  /** Python: what the import binds. `local` is `*` for a star import. */
  bindings?: {local: string; target: string}[];
}

export interface Group {
  id: string;
  title: string;
  doc: Doc;
  line: number;
}

/** What lies between the quotes of each of its adjacent parts. */
export type StringLiteral = {from: number; to: number; isRaw: boolean; isStringified?: boolean}[];

/** No shorter string holds a kernel. */
export const MIN_SOURCE_LENGTH = 20;

/** One `layout(local_size_x = …) in;`. An extent is undefined where it gives none, and has no `expr` if the host may set it. */
export interface LocalSize {
  extents: ({text: string; expr?: Expr} | undefined)[];
  condition?: Condition;
}

export interface FileFacts {
  dialect: DialectId;
  /** The dialects whose runtime it calls, in every build that has its GPU code. */
  runtimes?: DialectId[];
  /** The local sizes that a shader's file declares. */
  localSizes?: LocalSize[];
  lineCount: number;
  doc?: Doc;
  silenced?: string[];
  includes: Include[];
  declarations: Declaration[];
  /** Its string literals, until they have been searched for kernels. */
  strings?: StringLiteral[];
  /** The facts of the sources in those strings, at their places in this file. */
  embedded?: FileFacts[];
  /** Each `template void scale<float>(float*);` as a nameless function that makes that one call. */
  instantiations?: Declaration[];
  /** Inline namespaces are listed too: they show through as if by `using namespace`. */
  usings: Using[];
  groups: Group[];
  /** The comments whose `@fn`, `@class` or the like names a symbol of another file. */
  strays?: {subject: string; doc: Doc}[];
  /** The comments that were written for a documentation tool above its namespaces. */
  namespaces?: {name: string; doc: Doc; line: number}[];
  problems: Pick<Diagnostic, 'rule' | 'line' | 'message'>[];
}

export function emptyFacts(dialect: DialectId): FileFacts {
  return {dialect, lineCount: 0, includes: [], declarations: [], usings: [], groups: [], problems: []};
}

export function skippedFacts(dialect: DialectId, reason: string, line: number = 1): FileFacts {
  return {...emptyFacts(dialect), problems: [{rule: 'skipped-file', line, message: `Skipped: ${reason}.`}]};
}

export function lostKernelAt(line: number): FileFacts['problems'][number] {
  return {rule: 'unread-kernel', line, message: 'Code that could not be read may hide a kernel or a device function.'};
}
