import {rootsOf, type Expr, type TypeRef, type Snippet} from '../facts/expressions.js';
import {isBasedOn, isMutableReference, isNamed, isReference} from '../facts/types.js';
import type {Bound, Entity, Layout, Program} from '../languages/program.js';
import {agreed, memoize, memoizeWeakly} from '../model/collections.js';

/** A name that a value depends on, with its one definition. */
export interface Definition extends Bound {
  name: string;
  line: number;
}

const MAX_DEPTH = 24;

/** Division and remainder stop at negative operands, where C++ and Python disagree. */
const OPERATIONS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '**': (a, b) => a ** b,
  '//': (a, b) => (a >= 0 && b > 0 ? Math.floor(a / b) : NaN),
  '%': (a, b) => (a >= 0 && b > 0 ? a % b : NaN),
  '<<': (a, b) => (b < 31 ? a * 2 ** b : NaN),
  '>>': (a, b) => Math.floor(a / 2 ** b),
};

/** Works out integer constants. Anything that could have another value at run time, or in another build, is unknown. */
export class Evaluator {
  constructor(private readonly program: Program) {}

  /** A constant that is used twice at each step would otherwise double the work at each step. */
  private readonly knownAt = memoizeWeakly<Entity, Map<Expr, number | undefined>[]>(() => []);

  /** The locals that a call may change, by taking them by reference. */
  private readonly lentIn = memoize((within: Entity): Set<number> => {
    const lent = within.body!.calls.flatMap(({args, config, isImplicit, callee}, call) => {
      const {callees, external = ''} = within.targets![call]!;
      const isLent = (position: number): boolean => {
        if (isImplicit && callee.op === 'name' && callee.name.startsWith('operator'))
          return callee.name === 'operator>>' && position === 1;
        if (callees.length === 0)
          return (
            !/^(cuda|hip|cu|cl)[A-Z]|printf$/.test(external) &&
            !within.dialect.effects?.some(([name]) => name.test(external))
          );
        return callees.some(({params}) => isMutableReference(params?.[position]?.type));
      };
      return config
        ? []
        : args.flatMap((arg, position) =>
            arg.op !== 'binary' && arg.op !== 'cast' && isLent(position) ? rootsOf(arg) : [],
          );
    });
    return new Set(within.dialect.language.hasReferences ? lent : []);
  });

  /** The only value that a variable or constant ever has. */
  definitionOf(expr: Expr, within: Entity): Definition | undefined {
    if (expr.op === 'local') {
      const {name, line, init, sets, isChanged, isConstant, type} = within.body!.locals[expr.index]!;
      // `int blocks; blocks = n / 256;` has one value too.
      const late =
        !init &&
        expr.index >= (within.params?.length ?? 0) &&
        sets?.length === 1 &&
        !sets[0]!.field &&
        !isBasedOn(type, 'dim3')
          ? sets[0]
          : undefined;
      const isFixed = isConstant ?? !((sets && !late) || isChanged || this.lentIn(within).has(expr.index));
      const value = init ?? late;
      return value && isFixed && !isReference(type) ? {line, ...value, within, name} : undefined;
    }
    if (expr.op !== 'name' || expr.scope || within.templateParams?.some(({name}) => name === expr.name))
      return undefined;
    const found = this.program.resolverOf(within).lookup(expr.name, within);
    const [constant] = found;
    const isFixed =
      constant?.isConstant &&
      !constant.owner?.templateParams &&
      (constant.kind !== 'field' || constant.dialect.language.hasConstantFields);
    return isFixed && constant.init && found.every(({init}) => init?.text === constant.init!.text)
      ? {...constant.init, within: constant, name: expr.name, line: constant.line}
      : undefined;
  }

  /** The definitions that a value rests on, nearest first. */
  definitionsBehind({expr, within}: Bound, found: Definition[] = [], depth: number = 0): Definition[] {
    const definition = this.definitionOf(expr, within);
    if (depth > MAX_DEPTH || found.some(({name}) => name === definition?.name)) return found;
    if (definition?.text) return this.definitionsBehind(definition, [...found, definition], depth + 1);
    const parts =
      expr.op === 'binary'
        ? [expr.left, expr.right]
        : expr.op === 'list'
          ? expr.items
          : expr.op === 'call'
            ? within.body!.calls[expr.index]!.args
            : 'of' in expr
              ? [expr.of]
              : [];
    return parts.reduce(
      (sofar, part) => this.definitionsBehind({expr: part, text: '', within}, sofar, depth + 1),
      found,
    );
  }

  layoutOf(type: TypeRef, within: Entity, depth: number = 0): Layout | undefined {
    return this.program.resolverOf(within).layoutOf(type, within, (size, home) => this.numberOf(size, home, depth));
  }

  numberOf(
    {expr, isUnsure}: Pick<Snippet, 'expr' | 'isUnsure'>,
    within: Entity,
    depth: number = 0,
  ): number | undefined {
    if (isUnsure || depth > MAX_DEPTH) return undefined;
    const known = (this.knownAt(within)[depth] ??= new Map());
    if (!known.has(expr)) {
      const value = this.compute(expr, within, depth + 1);
      known.set(expr, Number.isSafeInteger(value) ? value : this.program.resolverOf(within).constantOf?.(expr, within));
    }
    return known.get(expr);
  }

  private isInteger(type: TypeRef | undefined, within: Entity): boolean {
    return !type || isBasedOn(type, 'auto') || !!this.program.resolverOf(within).shapeOf(type, within).isInteger;
  }

  private compute(expr: Expr, within: Entity, depth: number): number | undefined {
    const of = (inner: Expr): number => this.numberOf({expr: inner}, within, depth) ?? NaN;
    switch (expr.op) {
      case 'literal':
        return typeof expr.value === 'number' ? expr.value : undefined;
      case 'sizeof':
        return this.layoutOf(expr.type, within, depth)?.bytes;
      case 'cast':
        return this.isInteger(expr.type, within) ? of(expr.of) : undefined;
      case 'unary':
        return expr.operator === '-' ? -of(expr.of) : undefined;
      case 'binary':
        return OPERATIONS[expr.operator === '/' && within.dialect.language.dividesIntegers ? '//' : expr.operator]?.(
          of(expr.left),
          of(expr.right),
        );
      case 'choice':
        return agreed(expr.options.map(of));
      case 'member':
        return this.extentsOf({expr: expr.of}, within, depth)?.[['x', 'y', 'z'].indexOf(expr.name)];
      case 'index':
        return within.dialect.language.hasTuples
          ? this.extentsOf({expr: expr.of}, within, depth)?.[of(expr.by[0]!)]
          : undefined;
      default: {
        const definition = this.definitionOf(expr, within);
        const type = expr.op === 'local' ? within.body!.locals[expr.index]!.type : definition?.within.type;
        const isWhole = isNamed(type, 'dim3') || this.isInteger(type, definition?.within ?? within);
        return definition && isWhole ? this.numberOf(definition, definition.within, depth) : undefined;
      }
    }
  }

  /** The extents of a `dim3`, a tuple or a plain number. Each may be unknown. */
  extentsOf(
    value: Pick<Snippet, 'expr' | 'isUnsure'>,
    within: Entity,
    depth: number = 0,
  ): (number | undefined)[] | undefined {
    const {expr} = value;
    if (value.isUnsure || depth > MAX_DEPTH) return undefined;
    const call = expr.op === 'call' ? within.body!.calls[expr.index]! : undefined;
    const items =
      expr.op === 'list'
        ? expr.items
        : call?.callee.op === 'name' && /(^dim3|\b(ND)?Range|^(cl::)?sycl::range)$/.test(call.callee.name)
          ? call.args
          : undefined;
    if (items?.length === 1) return this.extentsOf({expr: items[0]!}, within, depth + 1);
    if (items)
      return items.length > 0 ? items.map((item) => this.numberOf({expr: item}, within, depth + 1)) : undefined;
    const single = this.numberOf(value, within, depth + 1);
    if (single !== undefined) return [single];
    const definition = this.definitionOf(expr, within);
    return definition && this.extentsOf(definition, definition.within, depth + 1);
  }

  /** The product of the extents, if all are known. */
  countOf(value: Pick<Snippet, 'expr' | 'isUnsure'>, within: Entity): number | undefined {
    const count = this.extentsOf(value, within)?.reduce((product: number, extent) => product * (extent ?? NaN), 1);
    return count !== undefined && count > 0 ? count : undefined;
  }
}
