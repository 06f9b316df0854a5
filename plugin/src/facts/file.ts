/** What is read from one file: plain data that survives JSON, so it can cross threads and be cached. */
import type {Doc} from '../model/doc.js';
import type {Axis, Diagnostic, DialectId, Role, SymbolKind} from '../model/types.js';

export interface NameExpr {
  op: 'name';
  /** Qualified, without template arguments: `cg::reduce`, `cuda.shared.array`. */
  name: string;
  args?: string[];
  /** The qualifier as written, where that has template arguments: `Tile<T>`. */
  scope?: string;
  /** What it stands for, if it is a type alias of the function's own. */
  type?: string;
}

/** An expression of any language, with just the detail that linking and analysis need. */
export type Expr =
  | NameExpr
  | {op: 'local'; index: number}
  | {op: 'literal'; type: string; value?: number | string}
  | {op: 'sizeof'; type: string}
  | {op: 'member'; of: Expr; name: string; arrow?: boolean; args?: string[]}
  | {op: 'index'; of: Expr; by: Expr[]; slices?: number}
  | {op: 'call'; index: number}
  | {op: 'unary'; sign: string; of: Expr}
  | {op: 'binary'; sign: string; left: Expr; right: Expr}
  | {op: 'choice'; options: Expr[]}
  | {op: 'cast'; type: string; of: Expr}
  | {op: 'list'; items: Expr[]}
  | {op: 'lambda'; params: number[]}
  | {op: 'unknown'};

export const UNKNOWN: Expr = {op: 'unknown'};

export interface Value {
  expr: Expr;
  /** As written, on one line. */
  text: string;
  /** Comes from a macro that has another definition under another `#if`. */
  isUnsure?: boolean;
}

export interface Call {
  callee: Expr;
  args: Expr[];
  /** The arguments as written. Kept where the call could be a launch. */
  texts?: string[];
  keywords?: [name: string, value: Value][];
  /** What stands in `<<<...>>>`, or in the brackets of `kernel[...](...)`. */
  config?: Value[];
  line: number;
  /** The call's last line, if it has several. */
  endLine?: number;
  /** Where the callee's last name stands, unless a macro wrote it. */
  at?: number;
  /** Its `#if`. */
  condition?: string;
  /** No call is spelt out: an operator, or the constructor of a declared variable. */
  isImplicit?: boolean;
  /** Its result is not used. */
  isDiscarded?: boolean;
  /** The field or global variable that its result is assigned to. */
  storedIn?: string;
  /** The index, among the file's declarations, of the kernel that is written out as its last argument. */
  inlineKernel?: number;
}

export type MemorySpace = 'shared' | 'constant' | 'device' | 'managed';

export interface Local {
  name: string;
  line: number;
  type?: string;
  init?: Value;
  /** Later assignments, to it or to one of its fields. */
  sets?: (Value & {field?: string; slot?: number; line: number})[];
  /** Changed in a way that `sets` doesn't show: `n++`, `&n`. */
  isChanged?: boolean;
  isConstant?: boolean;
  isExtern?: boolean;
  /** A shared array whose place or presence the compiler decides: it is aligned, or in an inner block. */
  isUnsettled?: boolean;
  space?: MemorySpace;
  /** What a Python loop takes its values from, as written. */
  range?: string;
  /** Array extents. */
  dims?: Value[];
  /** The local of the same name and scope in another `#if` branch. */
  rival?: number;
  condition?: string;
  doc?: Doc;
}

export type Use =
  /** `inspect` looks at a value's shape or type, and `discard` is `(void) x`. */
  | 'read'
  | 'write'
  | 'update'
  | 'inspect'
  | 'discard'
  | 'store'
  | 'return'
  | 'unknown'
  /** Passed to a call. The receiver of a method is argument -1, and keyword arguments go by name. */
  | {call: number; arg: number | string}
  | {alias: number};

/** One use of a local, after `depth` subscripts or dereferences. */
export interface Touch {
  local: number;
  depth: number;
  /** How many of those subscripts are slices, which take no axis away. */
  slices?: number;
  use: Use;
  viaField?: boolean;
  /** Passed through arithmetic, so that nothing can assign to it. */
  isComputed?: boolean;
}

export interface Body {
  /** The parameters come first. */
  locals: Local[];
  calls: Call[];
  touches?: Touch[];
  returns?: Expr[];
  /** What loops add to their counters. */
  steps?: Expr[];
  assembly?: {text: string; line: number}[];
  usings?: Using[];
  /** A constructor's `field(parameter)` initializers. */
  fieldInits?: [field: string, local: number][];
  /** The axes along which it uses a parameter that holds the thread's index. `any` is the index as a whole. */
  indexUses?: (Axis | 'any')[];
  /** Some of it could not be read, so its facts may be incomplete. */
  hasGaps?: boolean;
  castsConstAway?: boolean;
}

export interface Param {
  name: string;
  type?: string;
  default?: string;
  /** As written, where that is not just the type and the name: `float (*f)(float)`, `*args`. */
  text?: string;
  isVariadic?: boolean;
  /** A variable of the function around a lambda. */
  isCaptured?: boolean;
  /** The runtime fills it with the thread's place. */
  isIndex?: boolean;
}

export interface TemplateParam {
  name: string;
  isType?: boolean;
  isVariadic?: boolean;
  default?: string;
}

/** The names that a declaration uses and does not declare, and the first line of each. */
export interface Mentions {
  names: string[];
  lines: number[];
}

export interface Declaration {
  kind: SymbolKind;
  /** Unqualified. The code at a Python module's top level is a function named ''. */
  name: string;
  /** The enclosing namespaces and classes, and the qualifier of an out-of-line definition. */
  scope: string;
  /** The qualifier as written: `Mesh<dim>` in `Mesh<dim>::volume`. */
  qualifier?: string;
  /** The index of the enclosing class, enum or Python function. */
  parent?: number;
  line: number;
  lines: [first: number, last: number];
  /** Where its name stands, unless a macro wrote it. */
  at?: number;
  /** Where the code starts that a new comment or docstring would stand above. */
  docAt?: number;
  doc?: Doc;
  /** Rules that a comment on it silences. */
  silenced?: string[];
  condition?: string;
  isDeclaration?: boolean;
  /** `static` or in an anonymous namespace. */
  isInternal?: boolean;
  isExternC?: boolean;
  /** Under `@cond` or `@internal`. */
  isHidden?: boolean;
  isMacroMade?: boolean;
  /** A kernel that is a lambda. It borrows its name, so no look-up finds it. */
  isInline?: boolean;
  /** The names that the host knows it by. */
  aliases?: string[];
  visibility?: 'private' | 'protected';
  memberGroup?: string;
  template?: string;
  templateParams?: TemplateParam[];
  /** The arguments of a specialization. */
  specializes?: string[];
  /** What is written before the name and after the parameters. */
  head?: string;
  tail?: string;
  /** A variable's type, a function's return type, or what an alias stands for. */
  type?: string;
  role?: Role;
  params?: Param[];
  launchBounds?: string;
  bases?: string[];
  init?: Value;
  isConstant?: boolean;
  space?: MemorySpace;
  /** Python decorators. Their calls lie in `outer`. */
  decorators?: Value[];
  outer?: Body;
  body?: Body;
  bodyHash?: string;
  /** Equal for bodies that differ only in their names. */
  shapeHash?: number;
  mentions?: Mentions;
}

/** `using namespace target`, or `using target` and `namespace name = target`, which have a name. */
export interface Using {
  scope: string;
  target: string;
  name?: string;
}

export interface Include {
  name: string;
  line: number;
  isQuoted?: boolean;
  /** Python: what the import binds. `local` is `*` for a star import. */
  bindings?: {local: string; target: string}[];
}

export interface Group {
  id: string;
  title: string;
  doc: Doc;
  line: number;
}

export interface FileFacts {
  dialect: DialectId;
  lineCount: number;
  doc?: Doc;
  silenced?: string[];
  includes: Include[];
  declarations: Declaration[];
  /** Inline namespaces are listed too: they show through as if by `using namespace`. */
  usings: Using[];
  groups: Group[];
  problems: Pick<Diagnostic, 'rule' | 'line' | 'message'>[];
}

export function emptyFacts(dialect: DialectId): FileFacts {
  return {dialect, lineCount: 0, includes: [], declarations: [], usings: [], groups: [], problems: []};
}

export function skippedFacts(dialect: DialectId, reason: string, line: number = 1): FileFacts {
  return {...emptyFacts(dialect), problems: [{rule: 'skipped-file', line, message: `Skipped: ${reason}.`}]};
}
