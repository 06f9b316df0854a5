/** Expressions and types as trees, which contain each other. Later stages read the trees, and only show the text. */

/** One part of a qualified name: `Tile<T, 4>` in `ns::Tile<T, 4>::Row`. A name that starts with `::` has an empty first part. */
export interface Segment {
  name: string;
  args?: TypeRef[];
}

/** A template argument, read as an expression. */
export interface Constant {
  expr: Expr;
  /** What its `call` nodes refer to. */
  calls?: {callee: Expr; args: Expr[]; line: number}[];
  /** The aliases and variables of the function around it that it names. */
  names?: Meanings;
}

interface Written {
  text: string;
  /** Set for a template argument that may be an expression. Only linking can tell whether `f(x)` is a type or a call. */
  constant?: Constant;
  /** It names a variable of its function, so the same text may mean something else a few lines on. */
  isLocal?: boolean;
}

export type TypeRef = Written &
  (
    | /** `name` joins the path, without template arguments: `ns::Tile::Row`. */
      {kind: 'name'; name: string; path: Segment[]}
      /** `const`, `volatile`, `__restrict__` and address spaces such as `__local`. */
    | {kind: 'qualified'; of: TypeRef; qualifiers: string[]}
    | {kind: 'pointer'; of: TypeRef}
    | {kind: 'reference'; of: TypeRef; isRvalue?: boolean}
    /** The size has an expression only where bytes are counted: in shared arrays and in aliases. */
    | {kind: 'array'; of: TypeRef; size?: Snippet}
    | {kind: 'function'; of: TypeRef; params: TypeRef[]}
    /** A template argument that is no type: `N + 1`. `address` is the name in `&scale<float>`. */
    | {kind: 'value'; words: string[]; address?: TypeRef}
    /** A template argument that is a variable of the function. Its text is the variable's name. */
    | {kind: 'local'; index: number}
    /** `decltype(tag)::type` has the `variable` and the `path` after it. */
    | {kind: 'decltype'; variable?: string; path?: Segment[]}
    | {kind: 'unknown'}
  );

export interface TemplateParam {
  name: string;
  isType?: boolean;
  /** It is a `bool`. */
  isFlag?: boolean;
  isVariadic?: boolean;
  /** The type of a parameter that is a value. */
  type?: TypeRef;
  default?: TypeRef;
}

export interface NameExpr {
  op: 'name';
  /** Qualified, without template arguments: `cg::reduce`, `cuda.shared.array`. */
  name: string;
  args?: TypeRef[];
  /** The qualifier as written, where that has template arguments: `Tile<T>`. */
  scope?: TypeRef;
  /** What it stands for, if it is a type alias of the function's own. */
  type?: TypeRef;
}

/** What the names that a dispatch macro declares stand for in one copy of its code. */
export type Meanings = [name: string, meaning: TypeRef][];

/** An operator that may be overloaded has the index of the call that it then makes. */
interface Operator {
  call?: number;
}

/** One `for x in xs if x > 0` of a comprehension. */
export interface Generator {
  target: Expr;
  of: Snippet;
}

/** An expression of any language, with just the detail that linking and analysis need. */
export type Expr =
  | NameExpr
  | {op: 'local'; index: number}
  /**
   * A floating-point number is `real` and no `value`, since only whole numbers are folded. `isUnsure` if another build may
   * have another literal here, as when a macro has rival definitions.
   */
  | {op: 'literal'; type: string; value?: number | string; real?: number; isUnsure?: boolean}
  /** `sizeof...(Rest)` counts a pack. */
  | {op: 'sizeof'; type: TypeRef; isCount?: boolean}
  | {op: 'member'; of: Expr; name: string; arrow?: boolean; args?: TypeRef[]}
  | ({op: 'index'; of: Expr; by: Expr[]} & Operator)
  | {op: 'call'; index: number}
  | ({op: 'unary'; operator: string; of: Expr} & Operator)
  | ({op: 'binary'; operator: string; left: Expr; right: Expr} & Operator)
  /** `a = b` and `a += b`. `a++` adds one, and gives the value from before. */
  | ({
      op: 'assign';
      operator: string;
      target: Expr;
      value: Snippet;
      line: number;
      isPostfix?: boolean;
      /** A constructor's initializer reads as an assignment too. */
      isInitializer?: boolean;
    } & Operator)
  /** `test ? a : b`, or with no test, the locals of one name in rival `#if` branches. */
  | {op: 'choice'; options: Expr[]; test?: Expr}
  | {op: 'cast'; type: TypeRef; of: Expr; isNew?: boolean; mayFail?: boolean}
  /** A list or a tuple. A dictionary has `keys`, and so has `{.rows = 2}`. */
  | {op: 'list'; items: Snippet[]; keys?: (Expr | undefined)[]}
  | {op: 'lambda'; index: number; names?: Meanings}
  /** Each part in turn, with the value of the last: `a, b`. */
  | {op: 'sequence'; parts: Expr[]}
  /** `(run<Sizes>() || ...)`. The packs are among its `words`. */
  | {op: 'fold'; operator: string; of: Expr; words: string[]}
  /** A string that is built: `f"scale_{kind}"`. */
  | {op: 'format'; parts: Expr[]}
  | {op: 'comprehension'; generators: Generator[]; tests: Expr[]; item: Snippet}
  /** `*args` and `**options` */
  | {op: 'spread'; of: Expr; isKeyed?: boolean}
  /** `1:n` */
  | {op: 'slice'; parts: Expr[]}
  /** Statements in the place of an expression, by their index among the body's blocks: `({ f(); })`. */
  | {op: 'block'; index: number}
  /** Its parts are evaluated, and what comes of them is not followed. */
  | {op: 'unknown'; parts?: Expr[]};

export const UNKNOWN: Expr = {op: 'unknown'};

export interface Snippet {
  expr: Expr;
  /** As written, on one line. */
  text: string;
  /** Comes from a macro that has another definition under another `#if`. */
  isUnsure?: boolean;
}

/** The local that an expression is, or is a part of. */
export function localBehind(expr: Expr): number | undefined {
  return expr.op === 'local' ? expr.index : 'of' in expr ? localBehind(expr.of) : undefined;
}

/** The expressions right inside one. Those of a call are in the body's list of calls. */
export function innerExpressionsOf(expr: Expr): Expr[] {
  switch (expr.op) {
    case 'index':
      return [expr.of, ...expr.by];
    case 'binary':
      return [expr.left, expr.right];
    case 'assign':
      return [expr.value.expr, expr.target];
    case 'choice':
      return expr.test ? [expr.test, ...expr.options] : expr.options;
    case 'list':
      return expr.items.map((item) => item.expr);
    case 'comprehension':
      return [...expr.generators.map(({of}) => of.expr), ...expr.tests, expr.item.expr];
    default:
      return 'of' in expr ? [expr.of] : 'parts' in expr ? (expr.parts ?? []) : [];
  }
}

/** The unary operators that stand for the two ends of Python's `with`. They are named after its special methods. */
export const ENTER = 'enter';
export const EXIT = 'exit';

/** Whether evaluating it once more changes nothing. */
export function isPure(expr: Expr): boolean {
  return !/^(call|assign|lambda|block)$/.test(expr.op) && innerExpressionsOf(expr).every(isPure);
}

/** The member of a Python object that is its class. */
export const OWN_CLASS = '__class__';

/** The name that stands for a test in code that is not read. A reader is not shown it. */
export const UNREAD_TEST = '__unread_test';
