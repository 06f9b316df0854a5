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
  calls?: {callee: Expr; args: Expr[]}[];
  /** The aliases and variables of the function around it that it names. */
  names?: [name: string, meaning: TypeRef][];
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
    | {kind: 'decltype' | 'unknown'}
  );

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

/** An expression of any language, with just the detail that linking and analysis need. */
export type Expr =
  | NameExpr
  | {op: 'local'; index: number}
  | {op: 'literal'; type: string; value?: number | string}
  | {op: 'sizeof'; type: TypeRef}
  | {op: 'member'; of: Expr; name: string; arrow?: boolean; args?: TypeRef[]}
  | {op: 'index'; of: Expr; by: Expr[]; slices?: number}
  | {op: 'call'; index: number}
  | {op: 'unary'; operator: string; of: Expr}
  | {op: 'binary'; operator: string; left: Expr; right: Expr}
  | {op: 'choice'; options: Expr[]; test?: Expr}
  | {op: 'cast'; type: TypeRef; of: Expr}
  | {op: 'list'; items: Expr[]}
  | {op: 'lambda'; index: number}
  | {op: 'unknown'};

export const UNKNOWN: Expr = {op: 'unknown'};

export interface Snippet {
  expr: Expr;
  /** As written, on one line. */
  text: string;
  /** Comes from a macro that has another definition under another `#if`. */
  isUnsure?: boolean;
}

/** The subscript of `a[2]`. */
export function slotOf({by: [first]}: Expr & {op: 'index'}): number | undefined {
  return first?.op === 'literal' && typeof first.value === 'number' ? first.value : undefined;
}

/** The locals that an expression is, or is a part or an offset of. */
export function rootsOf(expr: Expr): number[] {
  if (expr.op === 'local') return [expr.index];
  return expr.op === 'choice'
    ? expr.options.flatMap(rootsOf)
    : expr.op === 'binary'
      ? rootsOf(expr.left)
      : 'of' in expr
        ? rootsOf(expr.of)
        : [];
}

/** The operands of an expression. Those of a call are in its function's list of calls. */
export function partsOf(expr: Expr): Expr[] {
  if (expr.op === 'binary') return [expr.left, expr.right];
  if (expr.op === 'choice') return [...(expr.test ? [expr.test] : []), ...expr.options];
  return expr.op === 'list' ? expr.items : 'of' in expr ? [expr.of] : [];
}
