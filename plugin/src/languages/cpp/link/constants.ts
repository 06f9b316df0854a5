import type {Constant, Expr, TypeRef} from '../../../facts/expressions.js';
import {memoizeWeakly} from '../../../model/collections.js';
import type {Entity} from '../../program.js';
import {layoutOfBuiltIn} from './built-in-layout.js';
import {typeNamedBy} from './built-ins.js';
import {toFlag, toNumber, unify, type Bindings, type Type} from './type.js';

/** Where an expression stands. `calls` are those of a template argument, which has its own. */
export interface Place {
  from: Entity;
  bindings: Bindings;
  calls?: Constant['calls'];
}

/** What constants need of types, which in turn hold constants. */
export interface TypeSource {
  resolve(written: TypeRef, from: Entity, bindings: Bindings): Type;
  bind(template: Entity, args: Type[], outer?: Bindings): Map<string, Type>;
  fits(special: Entity, args: Type[]): boolean | undefined;
  /** Counts a step, and gives nothing once the question has taken too many. */
  step<T>(answer: () => T | undefined): T | undefined;
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
  '&': (a, b) => Number(BigInt(a) & BigInt(b)),
  '|': (a, b) => Number(BigInt(a) | BigInt(b)),
  '^': (a, b) => Number(BigInt(a) ^ BigInt(b)),
};
const ORDERINGS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

/** An enumerator with no value of its own counts on from the last that has one. */
const countingOf = memoizeWeakly((owner: Entity): Map<Entity, [start: Entity | undefined, offset: number]> => {
  let [start, offset]: [Entity | undefined, number] = [undefined, -1];
  return new Map(
    owner.members!.map((member) => {
      // Past one that stands under an `#if`, the count depends on the build.
      const step = member.condition?.text === owner.condition?.text ? 1 : NaN;
      [start, offset] = member.init ? [member, 0] : [start, offset + step];
      return [member, [start, offset]];
    }),
  );
});

/** A value as a variable or a parameter of this type holds it. Only whole numbers are followed. */
export function convert(value: Type | undefined, {name, pointers}: Type): Type | undefined {
  if (value?.value === undefined || pointers > 0) return value;
  if (name === 'bool') return toFlag(value.value !== 0);
  if (/float|double|half/.test(name) || (name.startsWith('unsigned') && value.value < 0)) return undefined;
  return /\b(char|short|int|long)$/.test(name) ? toNumber(value.value) : value;
}

/** Works out C++'s constant expressions: whole numbers, flags, enumerators and functions. */
export class CppConstants {
  constructor(private readonly types: TypeSource) {}

  valueOf(expr: Expr, place: Place): Type | undefined {
    return this.types.step(() => this.compute(expr, place));
  }

  ofArgument({expr, calls, names = []}: Constant, from: Entity, outer: Bindings): Type | undefined {
    const own = names.map(([name, meaning]) => [name, this.types.resolve(meaning, from, outer)] as const);
    return this.valueOf(expr, {from, calls, bindings: own.length > 0 ? new Map([...outer, ...own]) : outer});
  }

  /** The value of a constant, a static member or an enumerator. */
  ofEntity(constant: Entity, bindings: Bindings): Type | undefined {
    const {kind, owner, init, type} = constant;
    if (kind === 'enumerator' && owner?.kind === 'enum') {
      const [start, offset] = countingOf(owner).get(constant)!;
      const first = start ? this.valueOf(start.init!.expr, {from: start, bindings})?.value : 0;
      const name = owner.head === 'enum' ? constant.name : `${owner.name}::${constant.name}`;
      return {name, pointers: 0, value: toNumber((first ?? NaN) + offset)?.value};
    }
    const value =
      init && constant.isConstant && !init.isUnsure ? this.valueOf(init.expr, {from: constant, bindings}) : undefined;
    return type && value ? convert(value, this.types.resolve(type, constant, bindings)) : value;
  }

  /** Whether an instance has the code under a branch's guard. */
  holds(test: Expr, wanted: boolean, place: Place): boolean | undefined {
    const value = this.valueOf(test, place)?.value;
    return value === undefined ? undefined : (value !== 0) === wanted;
  }

  private compute(expr: Expr, place: Place): Type | undefined {
    const {from, bindings} = place;
    switch (expr.op) {
      case 'literal':
        if (typeof expr.value !== 'number') return expr.type === 'nullptr' ? {name: 'nullptr', pointers: 0} : undefined;
        return expr.type === 'bool' ? toFlag(expr.value !== 0) : toNumber(expr.value);
      case 'name':
        return this.types.resolve(typeNamedBy(expr), from, bindings);
      case 'local':
        return this.ofLocal(expr.index, place);
      case 'sizeof': {
        const {name, pointers, isOpen, isArray, hasOwnLayout} = this.types.resolve(expr.type, from, bindings);
        if (isArray || hasOwnLayout || (isOpen && pointers === 0)) return undefined;
        return toNumber(pointers > 0 ? 8 : (layoutOfBuiltIn(name, from.dialect)?.bytes ?? NaN));
      }
      case 'cast':
        return convert(this.valueOf(expr.of, place), this.types.resolve(expr.type, from, bindings));
      case 'unary': {
        const operand = this.valueOf(expr.of, place);
        if (operand?.value === undefined) return operand?.functions && operand;
        return expr.operator === '!'
          ? toFlag(!operand.value)
          : toNumber(expr.operator === '-' ? 0 - operand.value : NaN);
      }
      case 'binary':
        return this.ofBinary(expr, place);
      case 'choice': {
        const holds = expr.test && this.holds(expr.test, true, place);
        return holds === undefined ? undefined : this.valueOf(expr.options[holds ? 0 : 1]!, place);
      }
      case 'call':
        return this.ofCall((place.calls ?? from.body?.calls)?.[expr.index], place);
      default:
        return undefined;
    }
  }

  ofLocal(index: number, place: Place): Type | undefined {
    const {from, bindings} = place;
    const {name, type, init, isConstant, isDispatched, isChanged, sets} = from.body!.locals[index]!;
    const isFixed = isConstant ?? (from.isConstexpr && !isChanged && !sets);
    if (isDispatched ?? (index < (from.params?.length ?? 0) && isFixed)) return bindings.get(name);
    const value = init && isFixed && !init.isUnsure ? this.valueOf(init.expr, {from, bindings}) : undefined;
    return type && value ? convert(value, this.types.resolve(type, from, bindings)) : value;
  }

  private ofBinary({operator, left, right}: Expr & {op: 'binary'}, place: Place): Type | undefined {
    const first = this.valueOf(left, place);
    const a = first?.value;
    if (operator === '&&' || operator === '||') {
      // One operand may decide it, whatever the other is.
      const decisive = operator === '||';
      if (a !== undefined && !!a === decisive) return toFlag(decisive);
      const b = this.holds(right, true, place);
      return b === decisive || (a !== undefined && b !== undefined) ? toFlag(b) : undefined;
    }
    const second = first && this.valueOf(right, place);
    const b = second?.value;
    if (second && (operator === '==' || operator === '!=')) {
      const isEqual = first.isOpen || first.isVague || second.isOpen ? undefined : unify(first, second);
      return isEqual === undefined ? undefined : toFlag(isEqual === (operator === '=='));
    }
    if (a === undefined || b === undefined) return undefined;
    return ORDERINGS[operator] ? toFlag(ORDERINGS[operator](a, b)) : toNumber(ARITHMETIC[operator]?.(a, b) ?? NaN);
  }

  private ofCall(call: {callee: Expr; args: Expr[]} | undefined, place: Place): Type | undefined {
    const callee = call && this.valueOf(call.callee, place);
    if (!callee) return undefined;
    const args = call.args.map((arg) => this.valueOf(arg, place));
    if (callee.functions) return this.resultOf(callee, args);
    const extreme = /(?:^|::)(min|max)$/.exec(callee.name)?.[1] as 'min' | 'max' | undefined;
    return extreme && toNumber(Math[extreme](...args.map((arg) => arg?.value ?? NaN)));
  }

  /** What a `constexpr` function returns: the first of its results whose guards all hold. */
  private resultOf({functions = [], args: explicit = [], scope}: Type, args: (Type | undefined)[]): Type | undefined {
    const counted = functions.filter(({params}) => params!.length === args.length);
    const special = counted.filter((fn) => fn.specializes && this.types.fits(fn, explicit) !== false);
    const [fn, rival] = special.length > 0 ? special : counted.filter(({specializes}) => !specializes);
    if (!fn?.body?.results || rival || (fn.specializes && !this.types.fits(fn, explicit))) return undefined;
    const bindings = this.types.bind(fn, explicit, scope);
    fn.params!.forEach(({name, type}, i) => {
      const value = convert(args[i], this.types.resolve(type!, fn, bindings));
      if (value) bindings.set(name, value);
    });
    const place = {from: fn, bindings};
    for (const {expr, guard} of fn.body.results) {
      const isReached = this.isReached(guard, place);
      if (isReached === false) continue;
      const value = isReached && this.valueOf(expr, place);
      return value && fn.type ? convert(value, this.types.resolve(fn.type, fn, bindings)) : undefined;
    }
    return undefined;
  }

  /** Whether all the branches around some code are taken. Code that a macro repeats is taken to be reached. */
  isReached(index: number | undefined, place: Place): boolean | undefined {
    const guard = place.from.body!.guards?.[index ?? -1];
    if (!guard || 'copies' in guard) return true;
    const outer = this.isReached(guard.parent, place);
    const own = outer !== false && this.holds(guard.test, guard.holds, place);
    return own && outer;
  }
}
