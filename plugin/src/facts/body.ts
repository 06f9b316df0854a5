/** A function's body, in any language: a tree of statements, with its locals, calls and lambdas in lists beside it. */
import {reachable} from '../model/collections.js';
import type {Doc} from '../model/doc.js';
import type {Axis} from '../model/types.js';
import type {Condition, Test} from './conditions.js';
import {
  innerExpressionsOf,
  type Expr,
  type Generator,
  type Meanings,
  type Snippet,
  type TemplateParam,
  type TypeRef,
} from './expressions.js';

export interface Call {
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
  /** What the `with` statements around it call: `torch.no_grad`. */
  managers?: string[];
  /** No call is spelt out: an operator, or the constructor of a declared variable. */
  isImplicit?: boolean;
  /** It is a launch in a macro that launches otherwise under another `#if`. */
  hasRival?: boolean;
  /** A macro wrote it, which calls one of these as the build decides: `cublasSgemm` or `hipblasSgemm`. */
  rivalCallees?: string[];
  /** It is a statement by itself, so its result is not used. */
  isStatement?: boolean;
  /** The names that its result is assigned to or unpacked into: `i` and `_` in `i, _ = tid()`. */
  results?: string[];
}

/** The name that a call of any conversion operator goes by. */
export const CONVERSION = 'operator ';

export type MemorySpace = 'shared' | 'constant' | 'device' | 'managed';

export interface Local {
  name: string;
  line: number;
  type?: TypeRef;
  /** Its first value. */
  init?: Snippet;
  /** What it is an item or a member of: `for (auto x : items)`, `auto [a, b] = pair`. */
  source?: {of: Expr; isItem?: boolean; position?: number};
  /** Some statement assigns to it or to a part of it, or takes its address. */
  isAssigned?: boolean;
  isConstant?: boolean;
  /** Its value depends on nothing but template arguments. */
  isConstexpr?: boolean;
  isExtern?: boolean;
  /** It keeps its value from one call to the next. */
  isStatic?: boolean;
  /** It stands for a dispatch macro's constant, which has another value in each copy of the code. */
  isDispatched?: boolean;
  /** A shared array whose place or presence the compiler decides: it is aligned, or in an inner block. */
  isUnsettled?: boolean;
  space?: MemorySpace;
  /** The local of the same name and scope in another `#if` branch. */
  rival?: number;
  condition?: Condition;
  doc?: Doc;
}

export interface Assembly {
  /** The names of its instructions and special registers. */
  text: string;
  line: number;
  condition?: Condition;
  operands: {
    expr: Expr;
    use: 'read' | 'write' | 'update';
    /** Set if it is only used as an address: each instruction that does so, and which of its addresses it is. */
    addresses?: [instruction: string, position: number][];
  }[];
}

export interface Loop {
  /** Absent in `for (;;)` and in a loop over items. */
  test?: Expr;
  each?: Generator;
  /** How a reader knows it, in host code: `for layer in layers`, or `while i < n`. */
  text?: string;
  body: Statement[];
  step?: Expr;
  /** `do {...} while (test)` */
  testsLast?: boolean;
  /** The locals that it plainly assigns to. */
  assigned: number[];
}

/** Locals are resolved already, so a block needs no statement of its own. */
export type Statement =
  | {op: 'do'; expr: Expr}
  | {op: 'declare'; local: number}
  | {op: 'return'; value?: Snippet}
  /** `isStatic` for `if constexpr`. `spans` are the first and last lines of each branch. Only host code has the test's `text`. */
  | {
      op: 'if';
      /** Only such a build has the test. Any other goes straight to `no`. */
      build?: Test;

      test: Expr;
      text?: string;
      yes: Statement[];
      no: Statement[];
      isStatic?: boolean;
      spans?: [number, number][];
    }
  /** Code under an `#if`. */
  | {op: 'build'; test: Test; body: Statement[]}
  /** Its `case` statements lie right in its body. One with no value is the default. */
  | {op: 'switch'; test: Expr; text?: string; body: Statement[]}
  | {op: 'case'; value?: Expr; text?: string}
  | ({op: 'loop'} & Loop)
  /** `last` is Python's `finally`. */
  | {op: 'try'; body: Statement[]; handlers: Statement[][]; last?: Statement[]}
  | {op: 'break' | 'continue'}
  | {op: 'throw'; error?: Snippet; line: number}
  /** `assert test, message`. A `static_assert` is the compiler's to work out, so its test is only kept as `text`. */
  | {op: 'check'; test?: Expr; text: string; message?: Expr; line: number}
  | {op: 'goto' | 'label'; name: string; line: number}
  /** One copy of the code that a dispatch macro repeats, which is among the body's blocks. */
  | {op: 'copy'; block: number; names: Meanings}
  | ({op: 'assembly'} & Assembly)
  /** These locals are named where nothing is evaluated, as in `sizeof(p[0])`. */
  | {op: 'inspect'; locals: number[]}
  /** A function that is defined inside this one names these parameters. */
  | {op: 'share'; locals: number[]}
  /** Code that could not be read, or a macro from outside the project. Anything may happen to the locals that it names. */
  | {op: 'unread'; line: number; locals: number[]; text: string};

/**
 * Whether a lambda is a kernel is not known until the project is linked, so it is read in two ways: as a part of the body
 * around it, and as a function of its own.
 */
export interface Lambda {
  /** Its parameters, among the locals of the body around it. */
  params: number[];
  /** Its last parameter is a pack. */
  isVariadic?: boolean;
  templateParams?: TemplateParam[];
  /** The locals from outside that it names. */
  captures: {local: number; isCopied: boolean}[];
  /** Those that it declares among its captures: `[run = std::move(f)]`. */
  inits: number[];
  body: Statement[];
  /** The range of that body's calls that lie in it. */
  calls: [from: number, to: number];
  /** The index of the lambda around it. */
  parent?: number;
  /** Set if its qualifiers compile it for the GPU: `[=] __device__ (int i) {...}`. */
  markedAs?: 'device' | 'host-device';
  returnsReference?: boolean;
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
  statements: Statement[];
  lambdas?: Lambda[];
  blocks?: Statement[][];
  /** The fields and global variables that it assigns to. */
  assignedNames?: string[];
  /** Names that stand for no one type or value: a dispatch macro's aliases, and a lambda's template parameters. */
  openNames?: string[];
  usings?: Using[];
  /** The axes along which it uses a parameter that holds the thread's index. `any` is the index as a whole. */
  indexUses?: (Axis | 'any')[];
  castsConstAway?: boolean;
}

/** The statements right inside one. */
export function innerStatementsOf(statement: Statement): Statement[] {
  if (statement.op === 'if') return [...statement.yes, ...statement.no];
  return statement.op === 'try'
    ? [...statement.body, ...statement.handlers.flat(), ...(statement.last ?? [])]
    : 'body' in statement
      ? statement.body
      : [];
}

/** The expressions that a statement itself evaluates, beside the first value of a variable that it declares. */
export function expressionsIn(statement: Statement): (Expr | undefined)[] {
  if (statement.op === 'do') return [statement.expr];
  if (statement.op === 'return') return [statement.value?.expr];
  if (statement.op === 'throw') return [statement.error?.expr];
  if (statement.op === 'check') return [statement.test, statement.message];
  if (statement.op === 'loop') return [statement.each?.of.expr, statement.test, statement.step];
  if (statement.op === 'assembly') return statement.operands.map(({expr}) => expr);
  return statement.op === 'if' || statement.op === 'switch' ? [statement.test] : [];
}

export function hasStatement({statements}: Body, wanted: Statement['op']): boolean {
  return [...reachable(statements, innerStatementsOf)].some(({op}) => op === wanted);
}

/** The calls of a variable, or of something that it holds: `runner(x)` and `RUNNERS.small(x)`. */
export function callsThrough(variable: string, body: Body | undefined): Call[] {
  return body?.calls.filter(({callee}) => 'name' in callee && callee.name.split(/\.|::/).includes(variable)) ?? [];
}

/** Every expression of a body, at any depth, with those of its calls, variables, lambdas and blocks. */
export function allExpressionsOf({statements, lambdas = [], blocks = [], calls, locals}: Body): Set<Expr> {
  const all = reachable([...statements, ...lambdas.flatMap(({body}) => body), ...blocks.flat()], innerStatementsOf);
  const outermost = [
    ...[...all].flatMap(expressionsIn),
    ...calls.flatMap(({callee, args}) => [callee, ...args]),
    ...locals.map(({init}) => init?.expr),
  ];
  return reachable(
    outermost.filter((expr) => expr !== undefined),
    innerExpressionsOf,
  );
}
