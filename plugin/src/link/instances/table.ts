import {append, memoize, memoizeWeakly, numbering} from '../../model/collections.js';
import {ownParamsOf} from '../../languages/cpp/link/templates.js';
import {isClosed, isConcrete, spread, toInstance, type Bindings, type Type} from '../../languages/cpp/link/type.js';
import type {CppTypes} from '../../languages/cpp/link/types.js';
import type {Argument, Entity, Instance} from '../../languages/program.js';

/** The instances found so far, one for each function and set of arguments. */
export class InstanceTable {
  readonly byFunction = new Map<Entity, Instance[]>();
  private readonly byKey = new Map<string, Instance>();
  private readonly numberOf = numbering<Entity>();
  private readonly primaryOf = memoize((type: Entity): Entity | undefined =>
    type.specializes ? this.namesakesOf(type).find(({specializes, kind}) => kind === 'class' && !specializes) : type,
  );

  constructor(
    private readonly types: CppTypes,
    private readonly namesakesOf: (type: Entity) => Entity[],
  ) {}

  /** As a compiler prints it, with a class's default arguments. */
  private readonly spell = memoizeWeakly((type: Type): string => {
    const {name, pointers, isConst, classes, scope, isPack} = type;
    const primary = type.args && classes?.[0] && this.primaryOf(classes[0]);
    const args = primary ? this.argumentsOf(primary, this.types.bind(primary, type.args!, scope)) : type.args;
    const list = args && spread(args).map(this.spell).join(', ');
    if (isPack) return list ?? name;
    const outer = scope ? `<${[...scope.values()].map(this.spell).join(', ')}>` : '';
    const base = name.replace(/^enum /, '').replace(/(?=::\w+$)/, outer);
    return `${isConst ? 'const ' : ''}${base}${list === undefined ? '' : `<${list}>`}${'*'.repeat(pointers)}`;
  });

  private argumentsOf(template: Entity, bindings: Bindings): Type[] {
    return ownParamsOf(template).flatMap(({name}, i) => bindings.get(name || `${i}`) ?? []);
  }

  private toArgument(param: string, type: Type | undefined, isTop: boolean = true): Argument {
    if (!type) return {text: param, isOpen: true};
    const [entity, rival] = type.classes ?? type.functions ?? [];
    const parts = isTop && entity?.kind === 'class' && !entity.specializes ? this.partsOf(entity, type) : undefined;
    return {
      text: this.spell(type) || (type.isPack ? '' : param),
      isOpen: !isConcrete(type),
      isExact: isClosed(type) && !type.args,
      value: type.value,
      entity: rival ? undefined : entity,
      parts,
    };
  }

  /** A default that is itself a template only repeats the others: `class Base = Traits<T, N>`. */
  private partsOf(template: Entity, {args, scope}: Type): Argument['parts'] {
    const bindings = args && this.types.bind(template, args, scope);
    return (
      bindings &&
      ownParamsOf(template)
        .filter(({name}, i) => name && (i < args.length || !bindings.get(name)?.args))
        .map(({name}) => [name, this.toArgument(name, bindings.get(name), false)])
    );
  }

  get(fn: Entity, bindings: Bindings): Instance {
    const key = `${this.numberOf(fn)} ${[...bindings].map(([name, type]) => `${name}=${this.spell(type)}`).sort()}`;
    let instance = this.byKey.get(key);
    if (!instance) {
      const args = fn.specializes
        ? this.types.templates.patternOf(fn).map((type) => this.toArgument('', type))
        : ownParamsOf(fn).map(({name}, i) => this.toArgument(name, bindings.get(name || `${i}`)));
      instance = {fn: toInstance(fn, bindings), args, sites: []};
      this.byKey.set(key, instance);
      append(this.byFunction, fn, instance);
    }
    return instance;
  }
}
