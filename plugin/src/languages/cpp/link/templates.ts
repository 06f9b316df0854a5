import type {TemplateParam, TypeRef} from '../../../facts/expressions.js';
import {nameOfType, templateArgsIn} from '../../../facts/types.js';
import type {Entity} from '../../../meaning/entity.js';
import {NO_BINDINGS, openType, spread, toPack, unifyAll, type Bindings, type Type} from '../../../meaning/type.js';
import {highest, memoize, memoizeWeakly, prefer} from '../../../model/collections.js';
import type {TypeSource} from './constants.js';

/** `template <class T> template <int N> void Mesh<T>::fill()` repeats its class's `T`, and only `N` is its own. */
export const ownParamsOf = memoizeWeakly(({templateParams = [], qualifier}: Entity): TemplateParam[] => {
  const borrowed = qualifier ? templateArgsIn(qualifier).map(nameOfType) : [];
  return templateParams.filter(({name}) => !borrowed.includes(name));
});

/** What a template parameter is bound under: its name, or its position if it has none, as in `template <class = void>`. */
export function bindingKeyOf(name: string, position: number): string {
  return name || `${position}`;
}

/** How much of a pattern is fixed. Of two specializations that fit, the one with more is the more special. */
function fixedPartsOf({isDeduced, pointers, args = []}: Type): number {
  return args.reduce((count, arg) => count + fixedPartsOf(arg), pointers + Number(!isDeduced));
}

/** Gives template parameters their arguments, and chooses among specializations. */
export class CppTemplates {
  /** The template's parameters, each waiting to be deduced. */
  readonly placeholders = memoize(
    (template: Entity): Bindings =>
      new Map(
        template.templateParams?.map(({name, isVariadic}) => [
          name,
          {...openType(name), isDeduced: true, isPack: isVariadic},
        ]),
      ),
  );
  private readonly patterns = new Map<Entity, Type[]>();

  constructor(private readonly types: Pick<TypeSource, 'resolve' | 'convert' | 'satisfies'>) {}

  /** A specialization's arguments, with its own template parameters to be deduced. */
  patternOf(special: Entity): Type[] {
    if (!this.patterns.has(special)) {
      // A specialization may name its own template among its arguments.
      this.patterns.set(
        special,
        special.specializes!.map(() => openType('')),
      );
      this.patterns.set(
        special,
        special.specializes!.map((arg) => this.types.resolve(arg, special, this.placeholders(special))),
      );
    }
    return this.patterns.get(special)!;
  }

  /** Whether a specialization applies to these template arguments. */
  fits(special: Entity, args: Type[]): boolean | undefined {
    const bindings = new Map<string, Type>();
    const verdict = this.matches(special, args, bindings);
    if (verdict === false) return false;
    // `template <Tiled T> struct Rows<T>` is only for the types that the concept admits.
    const admitted = (special.templateParams ?? []).map(({name, type}) =>
      type && bindings.has(name) ? this.types.satisfies(bindings.get(name)!, type, special) : true,
    );
    return admitted.includes(false) ? false : admitted.includes(undefined) ? undefined : verdict;
  }

  private matches(special: Entity, args: Type[], bindings: Map<string, Type>): boolean | undefined {
    const patterns = this.patternOf(special);
    const verdict = unifyAll(patterns, args, bindings);
    if (verdict === false) return false;
    // `Pick<T, enable_if_t<sizeof(T) == 2>>` can be worked out only once `T` is deduced.
    const isLate = (i: number): boolean => !!patterns[i]!.isOpen && !patterns[i]!.isDeduced && !!args[i];
    if (!patterns.some((_, i) => isLate(i))) return verdict;
    const settled = special.specializes!.map((written, i) =>
      isLate(i) ? this.types.resolve(written, special, bindings) : patterns[i]!,
    );
    return unifyAll(settled, args, new Map());
  }

  /** The class that these arguments choose, or those that they may. */
  specialize(classes: Entity[], written: Type[] | undefined): Entity[] {
    if (classes.length < 2 || !written) return classes;
    const primary = classes.find(({specializes}) => !specializes);
    const args = primary ? this.withDefaults(primary, written) : written;
    // `template <> class Camera<>` is for the default arguments only.
    const takesRest = (special: Entity): boolean => {
      const pattern = this.patternOf(special);
      if (!primary || pattern.length >= written.length || pattern.some(({isPack}) => isPack)) return true;
      const defaults = this.withDefaults(primary, written.slice(0, pattern.length)).slice(pattern.length);
      return defaults.length > 0 && unifyAll(defaults, written.slice(pattern.length), new Map()) !== false;
    };
    const fits = classes.map((type) => type.specializes && takesRest(type) && this.fits(type, args));
    const sure = classes.filter((_, i) => fits[i]);
    if (sure.length === 0) return classes.filter((_, i) => fits[i] !== false);
    return highest(
      prefer(sure, ({templateParams}) => !templateParams?.length),
      (special) => fixedPartsOf(toPack(this.patternOf(special))),
    );
  }

  withDefaults(template: Entity, args: Type[], outer?: Bindings): Type[] {
    const params = ownParamsOf(template);
    if (args.length >= params.length) return args;
    const bindings = this.bind(template, args, outer);
    return spread(params.flatMap(({name}, i) => bindings.get(bindingKeyOf(name, i)) ?? []));
  }

  /** The template's parameters with these arguments, and then with their defaults. `outer` are those of the class around it. */
  bind(template: Entity, args: Type[], outer: Bindings = NO_BINDINGS): Map<string, Type> {
    if (template.specializes) {
      const deduced = new Map<string, Type>();
      unifyAll(this.patternOf(template), args, deduced);
      return new Map([...outer, ...deduced]);
    }
    const bindings = this.bindGiven(template, args, outer);
    const pack = template.kind === 'function' ? undefined : ownParamsOf(template).find(({isVariadic}) => isVariadic);
    if (pack && !bindings.has(pack.name)) bindings.set(pack.name, toPack([]));
    this.addDefaults(template, bindings);
    return bindings;
  }

  /** Binds only the arguments that are given, and no defaults. */
  bindGiven(template: Entity, args: Type[], outer: Bindings): Map<string, Type> {
    const bindings = new Map(outer);
    const params = ownParamsOf(template);
    // A pack takes all the rest, so what follows it can only be deduced.
    const pack = params.findIndex(({isVariadic}) => isVariadic);
    params.forEach(({name, isVariadic, type}, i) => {
      const arg = pack >= 0 && i > pack ? undefined : isVariadic && args[i] ? toPack(args.slice(i)) : args[i];
      if (arg) bindings.set(bindingKeyOf(name, i), this.asParam(arg, type, template, bindings));
      else bindings.delete(bindingKeyOf(name, i));
    });
    return bindings;
  }

  addDefaults(template: Entity, bindings: Map<string, Type>): void {
    ownParamsOf(template).forEach(({name, type, default: byDefault}, i) => {
      if (!byDefault || bindings.has(bindingKeyOf(name, i))) return;
      const arg = this.types.resolve(byDefault, template, bindings);
      bindings.set(bindingKeyOf(name, i), this.asParam(arg, type, template, bindings));
    });
  }

  /** `Tile<1>` is `Tile<true>` if its parameter is a `bool`. */
  private asParam(arg: Type, type: TypeRef | undefined, template: Entity, bindings: Bindings): Type {
    if (!type || arg.value === undefined) return arg;
    return this.types.convert(arg, this.types.resolve(type, template, bindings)) ?? openType(arg.name);
  }
}
