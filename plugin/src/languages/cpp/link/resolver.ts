import type {Call} from '../../../facts/body.js';
import type {TypeRef} from '../../../facts/expressions.js';
import {outlineOf} from '../../../facts/types.js';
import {entitiesOf, type Entity, type Unit} from '../../../meaning/entity.js';
import type {CallShape, Meaning, Scope, Target} from '../../../meaning/scope.js';
import {isArithmetic, NO_BINDINGS, spread, type Bindings, type Type} from '../../../meaning/type.js';
import {toType, type Evaluate} from '../../../meaning/values.js';
import {append, memoize, memoizeWeakly, prefer, reachable, unique} from '../../../model/collections.js';
import {shortNameOf} from '../../../model/ids.js';
import type {IncludeGraph} from '../includes/graph.js';
import {typeNamedBy} from './built-ins.js';
import {areAlternatives, isFunction} from './calls.js';
import type {Fold} from './constants.js';
import {joinDeclarations} from './declarations.js';
import {pointeeOf} from './standard-types.js';
import {CppNames} from './names.js';
import {Overloads, takesCount} from './overloads.js';
import {ReferenceAliases} from './references.js';
import {CppScope, type CppRules} from './scope.js';
import {bindingKeyOf, ownParamsOf} from './templates.js';
import {CppTypes, isTemplateParam} from './types.js';

/** A name in capitals that is surely a number, wherever it is defined. */
const KNOWN_CONSTANT = /^(NULL|INFINITY|NAN|M_\w+|\w+_(MAX|MIN|EPSILON))$/;

export class CppResolver implements CppRules {
  readonly names: CppNames;
  readonly types: CppTypes;
  readonly overloads: Overloads;
  readonly references: ReferenceAliases;
  private readonly targets = new Map<Entity, Target[]>();
  readonly sharedMeaningsOf = memoize<Entity, Map<string, Meaning>>(() => new Map());
  private readonly derived = new Map<Entity, Entity[]>();

  constructor(
    units: readonly Unit[],
    private readonly graph: IncludeGraph,
    evaluate: Evaluate,
  ) {
    const entities = entitiesOf(units);
    const names = (this.names = new CppNames(
      units,
      graph,
      (type, from) => this.types.resolve(type, from).classes ?? [],
    ));
    this.references = new ReferenceAliases(entities, names);
    const fold: Fold = (expr, from, bindings, calls) =>
      toType(evaluate(expr, this.scopeOf(from, bindings), calls).value);
    const create = (): [CppTypes, Overloads] => {
      const types = new CppTypes(names, fold);
      return [types, new Overloads(types)];
    };
    [this.types, this.overloads] = create();
    names.settle(() => joinDeclarations(entities, names, this.types, graph));
    // What the first pair has remembered was found before members had their classes.
    [this.types, this.overloads] = create();
    // Bases, aliases and specializations may refer to each other in cycles, where the answer depends on which is asked
    // first. So all are resolved now, in the order of the files.
    names.settle(() => {
      for (const entity of entities) {
        const behind = names.classesBehind(entity);
        if (entity.kind === 'class') for (const base of behind) append(this.derived, base, entity);
        if (entity.specializes) this.types.templates.patternOf(entity);
      }
    }, true);
  }

  lookup(name: string, from: Entity): Entity[] {
    return this.names.lookup(name.replace(/\.[xyz]$/, ''), from);
  }

  externalName(name: string, from: Entity): string {
    return this.names.externalName(name, from);
  }

  mayHideCode(name: string, from: Entity): boolean {
    return /^[A-Z][A-Z_\d]{2,}$/.test(name) && !KNOWN_CONSTANT.test(name) && this.lookup(name, from).length === 0;
  }

  isCompiledWith(one: Entity, other: Entity): boolean {
    return [one, ...(one.declarations ?? [])].some(({unit}) => this.graph.company(other.unit.index).has(unit.index));
  }

  scopeOf(fn: Entity, bindings: Bindings = NO_BINDINGS): Scope {
    return new CppScope(this, fn, bindings);
  }

  writtenTargetsOf(fn: Entity): Target[] {
    let targets = this.targets.get(fn);
    if (!targets) {
      const scope = new CppScope(this, fn, NO_BINDINGS, true);
      this.targets.set(fn, (targets = fn.body!.calls.map((_, index) => scope.targetOf(index))));
    }
    return targets;
  }

  membersOf(type: Type, name: string): Entity[] {
    return this.types.membersOf(pointeeOf(type), name);
  }

  basesOf(type: Entity): Entity[] {
    return this.names.classesBehind(type);
  }

  heirsOf(type: Entity): Entity[] {
    return [...reachable([type], (own) => this.derived.get(own) ?? [])].slice(1);
  }

  readonly overridersOf = memoize((method: Entity): Entity[] => {
    const isVirtual = [method, ...(method.declarations ?? [])].some(({head, tail}) =>
      /\b(virtual|override)\b/.test(`${head} ${tail}`),
    );
    const heirs = isVirtual && method.owner ? this.heirsOf(method.owner) : [];
    return unique(heirs.flatMap((heir) => this.names.membersOf(heir, method.name))).filter(
      (fn) => fn !== method && fn.body && fn.params?.length === method.params?.length,
    );
  });

  constructorsOf({classes = []}: Type): Entity[] {
    return classes.flatMap((owner) => this.names.membersOf(owner, owner.name)).filter(isFunction);
  }

  callOperatorsOf(type: Type, {argumentCount, tags, takesIndex}: CallShape = {}): Target {
    const all = this.membersOf(type, 'operator()').filter(isFunction);
    const firstOf = (fn: Entity): Type | undefined => fn.params?.[0]?.type && this.types.resolve(fn.params[0].type, fn);
    // A tag is an empty class. With none in the policy, the overload that takes none is called.
    const takesTag = (fn: Entity): boolean => !!firstOf(fn)?.classes?.every(({members}) => !members);
    const tagged = all.filter((fn) => takesTag(fn) && tags?.includes(firstOf(fn)!.name));
    const named = tagged.length > 0 ? tagged : prefer(all, (fn) => !tags || !takesTag(fn));
    const fitsIndex = (fn: Entity): boolean => {
      const written = fn.params?.[Number(tagged.length > 0)]?.type;
      return takesIndex === undefined || (!!written && isArithmetic(this.types.resolve(written, fn)) === takesIndex);
    };
    const callees = prefer(
      prefer(named, fitsIndex),
      (fn) => argumentCount === undefined || takesCount(fn, argumentCount),
    );
    return {callees, isAmbiguous: (callees.length > 1 && !areAlternatives(callees)) || undefined};
  }

  convert(constant: Type, to: Type): Type | undefined {
    return this.types.convert(constant, to);
  }

  private readonly primaryOf = memoize((type: Entity): Entity | undefined => {
    const {name, scope, owner, unit, specializes} = type;
    if (!specializes) return type;
    const namesakes = owner ? this.names.membersOf(owner, name) : this.names.fromNamespace(name, scope, unit);
    return namesakes.find((other) => other.kind === 'class' && !other.specializes);
  });

  readonly spell = memoizeWeakly((type: Type): string => {
    const {name, pointers, isConst, classes, scope, isPack} = type;
    const primary = type.args && classes?.[0] && this.primaryOf(classes[0]);
    const args = primary ? this.argumentsOf(primary, type).flatMap(([, arg]) => arg ?? []) : type.args;
    const list = args && spread(args).map(this.spell).join(', ');
    if (isPack) return list ?? name;
    const outer = scope ? `<${[...scope.values()].map(this.spell).join(', ')}>` : '';
    const base = name.replace(/^enum /, '').replace(/(?=::\w+$)/, outer);
    return `${isConst ? 'const ' : ''}${base}${list === undefined ? '' : `<${list}>`}${'*'.repeat(pointers)}`;
  });

  argumentsOf(template: Entity, given: Bindings | Type): [string, Type | undefined][] {
    if (template.specializes && template.kind === 'function')
      return this.types.templates.patternOf(template).map((type) => ['', type]);
    const bindings = 'pointers' in given ? this.types.bind(template, given.args ?? [], given.scope) : given;
    return ownParamsOf(template).map(({name}, i) => [name, bindings.get(bindingKeyOf(name, i))]);
  }

  spellElement({text}: TypeRef): string {
    return text;
  }

  dependenceOf(index: number, fn: Entity): [name: string, param: string] | undefined {
    const [name, param] = this.madeOn(fn.body!.calls[index]!, fn);
    return param && isTemplateParam(param, fn) ? [name, param] : undefined;
  }

  /** What a call is made on, and the template parameter that decides that. */
  private madeOn({callee}: Call, fn: Entity): [name: string, param: string | undefined] {
    if (callee.op === 'name' && fn.templateParams?.some(({name, isType}) => name === callee.name && !isType))
      return [callee.name, callee.name];
    if (callee.op === 'name' && callee.name.includes('::'))
      return [callee.name, this.types.qualifierOf(typeNamedBy(callee), fn, NO_BINDINGS)?.dependsOn];
    const object = callee.op === 'member' ? callee.of : callee;
    const type = this.scopeOf(fn).typeOf(object);
    const written = object.op === 'local' ? fn.body!.locals[object.index]!.type : undefined;
    const base = written && outlineOf(written).base;
    const owner = base?.kind === 'name' && base.name !== 'auto' ? base.name : type?.name;
    return [`${owner}::${callee.op === 'member' ? shortNameOf(callee.name) : 'operator()'}`, type?.dependsOn];
  }
}
