/** What is read from a function's body, in any language. */
import type {Doc} from '../model/doc.js';
import type {Axis} from '../model/types.js';
import type {Condition} from './conditions.js';
import type {Expr, NameExpr, TypeRef, Snippet} from './expressions.js';

/** What decides whether a template instance has some code. Guards go by their indexes. */
export type Guard =
  /** One branch of an `if constexpr`. */
  | {test: Expr; holds: boolean; lines: [first: number, last: number]; parent?: number}
  /** Code that a dispatch macro repeats. Each copy has its own guard, and its own meanings for the macro's names. */
  | {copies: {guard?: number; names: [name: string, meaning: TypeRef][]}[]};

export interface Guarded {
  /** The innermost guard around it. */
  guard?: number;
}

export interface Call extends Guarded {
  callee: Expr;
  args: Expr[];
  /** The arguments as written. Kept where the call could be a launch. */
  texts?: string[];
  keywords?: [name: string, value: Snippet][];
  /** What stands in `<<<...>>>`, or in the brackets of `kernel[...](...)`. */
  config?: Snippet[];
  line: number;
  /** The call's last line, if it has several. */
  endLine?: number;
  /** Where the callee's last name stands, unless a macro wrote it. */
  at?: number;
  /** Its `#if`. */
  condition?: Condition;
  /** No call is spelt out: an operator, or the constructor of a declared variable. */
  isImplicit?: boolean;
  /** It only holds the place of a call that this instance lacks. */
  isLeftOut?: boolean;
  /** Its result is not used. */
  isDiscarded?: boolean;
  /** The field or global variable that its result is assigned to. */
  storedIn?: string;
}

/** The name that a call of any conversion operator goes by. */
export const CONVERSION = 'operator ';

export type MemorySpace = 'shared' | 'constant' | 'device' | 'managed';

export interface Local extends Guarded {
  name: string;
  line: number;
  type?: TypeRef;
  init?: Snippet;
  /** Later assignments, to it or to one of its fields. */
  sets?: (Snippet & {field?: string; slot?: number; line: number})[];
  /** Changed in a way that `sets` doesn't show: `n++`, `&n`. */
  isChanged?: boolean;
  isConstant?: boolean;
  isExtern?: boolean;
  /** It stands for a dispatch macro's constant, which has another value in each copy of the code. */
  isDispatched?: boolean;
  /** A shared array whose place or presence the compiler decides: it is aligned, or in an inner block. */
  isUnsettled?: boolean;
  space?: MemorySpace;
  /** A Python `for` statement assigns to it. */
  isLoopVariable?: boolean;
  /** What a Python loop takes its values from, as written. */
  range?: string;
  /** The local of the same name and scope in another `#if` branch. */
  rival?: number;
  condition?: Condition;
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
export interface Touch extends Guarded {
  local: number;
  depth: number;
  /** How many of those subscripts are slices, which take no axis away. */
  slices?: number;
  use: Use;
  viaField?: boolean;
  /** Passed through arithmetic, so that nothing can assign to it. */
  isComputed?: boolean;
  /** The touch holds only if the local is a view, whose `a(i, j)` is an element and whose `&a(i, j)` is an address. */
  ofView?: 'element' | 'address';
  /** Where the touch is of a field, as `p.data[i] = 0` is: what it does to that field. */
  field?: {name: string} & Pick<Touch, 'depth' | 'use' | 'viaField' | 'isComputed'>;
}

/**
 * Whether a lambda is a kernel is not known until the project is linked, so it is read in two ways: as a part of the body
 * around it, and as a function of its own.
 */
export interface Lambda {
  /** Its parameters, among the locals of the body around it. */
  params: number[];
  /** The range of that body's calls that lie in it. */
  calls: [from: number, to: number];
  /** The index of the lambda around it. */
  parent?: number;
  /** Set if its qualifiers compile it for the GPU: `[=] __device__ (int i) {...}`. */
  markedAs?: 'device' | 'host-device';
}

/** `using namespace target`, or `using target` and `namespace name = target`, which have a name. */
export interface Using {
  scope: string;
  target: string;
  name?: string;
}

export interface Body {
  /** The parameters come first. */
  locals: Local[];
  calls: Call[];
  lambdas?: Lambda[];
  touches?: Touch[];
  returns?: Expr[];
  /** What loops add to their counters. */
  steps?: Expr[];
  assembly?: ({text: string; line: number; condition?: Condition} & Guarded)[];
  guards?: Guard[];
  /** The templates that it names with their arguments, and does not call: `&scale<float>`. */
  named?: ({name: NameExpr} & Guarded)[];
  /** Names that stand for no one type or value: a dispatch macro's aliases, and a lambda's template parameters. */
  openNames?: string[];
  /** What a `constexpr` function returns, in order. Absent if it has a loop or a `switch`. */
  results?: ({expr: Expr} & Guarded)[];
  usings?: Using[];
  /** A constructor's `field(parameter)` initializers. */
  fieldInits?: [field: string, local: number][];
  /** The axes along which it uses a parameter that holds the thread's index. `any` is the index as a whole. */
  indexUses?: (Axis | 'any')[];
  /** Some of it could not be read, so its facts may be incomplete. */
  hasGaps?: boolean;
  castsConstAway?: boolean;
}
