/** C++'s own rules for constants: enumerators, conversions, and which variables are known at compile time. */
import type {Call} from '../../../facts/body.js';
import type {Constant, Expr, TypeRef} from '../../../facts/expressions.js';
import type {Entity} from '../../../meaning/entity.js';
import {NO_BINDINGS, toFlag, toNumber, type Bindings, type Type} from '../../../meaning/type.js';
import {memoizeWeakly} from '../../../model/collections.js';

/** Evaluates an expression of a function with these template arguments. `calls` are those of a template argument, which has its own. */
export type Fold = (expr: Expr, from: Entity, bindings: Bindings, calls?: Call[]) => Type | undefined;

/** What constants need of types, which in turn hold constants. */
export interface TypeSource {
  resolve(written: TypeRef, from: Entity, bindings: Bindings): Type;
  convert(value: Type | undefined, to: Type): Type | undefined;
  /** Whether a template's argument fits what its parameter is declared with, which may be a concept. */
  satisfies(argument: Type, declared: TypeRef, from: Entity): boolean | undefined;
  /** Counts a step, and gives nothing once the question has taken too many. */
  step<T>(answer: () => T | undefined): T | undefined;
}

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

export class CppConstants {
  constructor(
    private readonly types: TypeSource,
    private readonly fold: Fold,
  ) {}

  valueOf(expr: Expr, from: Entity, bindings: Bindings, calls?: Call[]): Type | undefined {
    if (expr.op === 'literal' && expr.type === 'int' && typeof expr.value === 'number') return toNumber(expr.value);
    return this.types.step(() => this.fold(expr, from, bindings, calls));
  }

  ofArgument({expr, calls = [], names = []}: Constant, from: Entity, outer: Bindings): Type | undefined {
    const own = names.map(([name, meaning]) => [name, this.types.resolve(meaning, from, outer)] as const);
    return this.valueOf(expr, from, own.length > 0 ? new Map([...outer, ...own]) : outer, calls);
  }

  /** The value of a constant, a static member or an enumerator. */
  ofEntity(entity: Entity, bindings: Bindings): Type | undefined {
    const {kind, owner, init, type} = entity;
    if (kind === 'enumerator' && owner?.kind === 'enum') {
      const [start, offset] = countingOf(owner).get(entity)!;
      const first = start ? this.valueOf(start.init!.expr, start, bindings)?.value : 0;
      const name = owner.head === 'enum' ? entity.name : `${owner.name}::${entity.name}`;
      return {name, pointers: 0, value: toNumber((first ?? NaN) + offset)?.value};
    }
    const value = init && entity.isConstant && !init.isUnsure ? this.valueOf(init.expr, entity, bindings) : undefined;
    if (kind === 'macro') return value && {...value, isMacro: true};
    return type && value ? this.convert(value, this.types.resolve(type, entity, bindings)) : value;
  }

  /** A value as a variable or a parameter of this type holds it. Only whole numbers are followed. */
  convert(value: Type | undefined, {name, pointers, enumeration}: Type): Type | undefined {
    if (value?.value === undefined || pointers > 0) return value;
    const keeping = (converted: Type | undefined): Type | undefined =>
      converted && value.isMacro ? {...converted, isMacro: true} : converted;
    if (name === 'bool') return keeping(toFlag(value.value !== 0));
    if (/float|double|half/.test(name) || (name.startsWith('unsigned') && value.value < 0)) return undefined;
    const bits = /\bchar$/.test(name) ? 8 : /\bshort$/.test(name) ? 16 : Infinity;
    if (value.value >= 2 ** (name.startsWith('unsigned') ? bits : bits - 1)) return undefined;
    // `static_cast<Grain>(3)` goes by its enumerator's name.
    if (enumeration && /^-?\d+$/.test(value.name)) {
      const members = enumeration.members?.map((member) => this.ofEntity(member, NO_BINDINGS)) ?? [];
      return keeping(members.find((member) => member?.value === value.value)) ?? value;
    }
    return /\b(char|short|int|long)$/.test(name) ? keeping(toNumber(value.value)) : value;
  }
}
