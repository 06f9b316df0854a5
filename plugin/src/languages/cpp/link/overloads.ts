import type {TemplateParam, TypeRef} from '../../../facts/expressions.js';
import {
  isBasedOn,
  isReference,
  localTypeName,
  namedType,
  namesIn,
  outlineOf,
  templateArgsIn,
} from '../../../facts/types.js';
import type {Entity} from '../../../meaning/entity.js';
import {
  FAILURE,
  isArithmetic,
  isClosed,
  openType,
  spread,
  toPack,
  unify,
  type Bindings,
  type Type,
} from '../../../meaning/type.js';
import {memoize, memoizeWeakly, prefer} from '../../../model/collections.js';
import {Fit, fitOf} from './fit.js';
import {isBareTemplate} from './signatures.js';
import {ownParamsOf} from './templates.js';
import type {CppTypes} from './types.js';

export interface ArgumentTypes {
  types: (Type | undefined)[];
  /** Explicit template arguments. */
  explicit?: Type[];
  /** The object that a method is called on. */
  receiver?: Type;
}

/** A candidate that the arguments do not rule out. Its lists have an entry for each argument. */
interface Match {
  fn: Entity;
  /** Undefined where it can't be told. */
  fits: (number | undefined)[];
  /** Undefined for an argument that goes to `...`. */
  params: (Type | undefined)[];
  bindings: Map<string, Type>;
  /** For a specialization: whether it is the one that the template arguments name. */
  isNamed?: boolean;
}

export function takesCount({params = []}: Entity, count: number): boolean {
  if (count === params.length) return true;
  const required = params.filter((param) => param.default === undefined && !param.isVariadic).length;
  return count >= required && (count <= params.length || params.some(({isVariadic}) => isVariadic));
}

/** `template <class T> void Mesh<T>::clear()` has its class's template line, and no parameters of its own. */
function isMemberOfTemplate({qualifier}: Entity): boolean {
  return qualifier !== undefined && templateArgsIn(qualifier).length > 0;
}

function wordsInParamTypes({params = []}: Entity): Set<string> {
  return new Set(params.flatMap(({type}) => (type ? namesIn(type).flatMap((name) => name.split('::')) : [])));
}

/** How many template arguments a call must spell out: up to the last that has no default and is in no parameter's type. */
const countUndeducible = memoizeWeakly((fn: Entity): number => {
  const words = wordsInParamTypes(fn);
  return (
    (fn.templateParams ?? []).findLastIndex(
      (param) => param.default === undefined && !param.isVariadic && !words.has(param.name),
    ) + 1
  );
});

/** How many template arguments a call must spell out to leave none to be deduced. */
const countDeducibleUpTo = memoizeWeakly((fn: Entity): number => {
  const {templateParams = []} = fn;
  const words = wordsInParamTypes(fn);
  return words.has('auto') || templateParams.some(({isVariadic}) => isVariadic)
    ? Infinity
    : templateParams.findLastIndex(({name}) => words.has(name)) + 1;
});

export function takesTemplateArgs(fn: Entity, explicit: Type[] | undefined): boolean {
  const {templateParams: params} = fn;
  if (params?.length === 0 || isMemberOfTemplate(fn)) return true;
  if (!explicit) return countUndeducible(fn) === 0;
  if (!params || explicit.length < countUndeducible(fn)) return false;
  if (params.some(({isVariadic}) => isVariadic)) return true;
  // `f<4>` does not fit `template <class T>`, nor `f<float>` a `template <int N>`.
  const isValue = ({value, functions}: Type): boolean => (value ?? functions) !== undefined;
  return (
    explicit.length <= params.length &&
    explicit.every((arg, i) => !isClosed(arg) || isValue(arg) !== !!params[i]!.isType)
  );
}

/** The `enable_if`s among a function's template parameters and in its return type. */
const conditionsOf = memoizeWeakly(({type, templateParams = []}: Entity): TypeRef[] =>
  [type, ...templateParams.flatMap((param) => [param.type, param.default])].flatMap((written) =>
    written && namesIn(written).some((name) => name.includes('enable_if')) ? written : [],
  ),
);

/** How one argument fits `a`, against `b`. Where a fit is not known, the two are equal only if they take the same type. */
function compareArgument(a: Match, b: Match, i: number): 'better' | 'equal' | 'worse or unknown' {
  const [fitA, fitB, paramA, paramB] = [a.fits[i], b.fits[i], a.params[i], b.params[i]];
  if (fitA !== undefined && fitB !== undefined)
    return fitA > fitB ? 'better' : fitA === fitB ? 'equal' : 'worse or unknown';
  // If `b` took the very same type, the two would not be overloads.
  const isSameType =
    fitA === Fit.exact || (fitA === Fit.qualification && paramA && !!paramA.isConst === !!paramB?.isConst);
  if (isSameType && !paramA?.isDeduced) return 'better';
  return paramA && paramA.name === paramB?.name && paramA.pointers === paramB.pointers ? 'equal' : 'worse or unknown';
}

/** A template is more general than a plain function, and `f(T x)` more general than `f(T* x)`. */
function generalityOf({fn, params}: Match): number {
  return (
    (fn.templateParams?.length ? 1 : 0) +
    params.filter((param) => !param || (param.isDeduced && param.pointers === 0)).length
  );
}

/** How many reference parameters differ from their arguments in `const`. */
function countConstMismatches({fn}: Match, {types}: ArgumentTypes): number {
  return fn.params!.filter(({type}, i) => isReference(type) && outlineOf(type!).isConst !== !!types[i]?.isConst).length;
}

/** For two candidates that the arguments fit equally well, whether C++'s further rules choose `a`. */
function winsTie(a: Match, b: Match, args: ArgumentTypes): boolean {
  // `f<float>(x)` calls `template <> f<float>`. If it is not known which specialization is named, none wins.
  if (a.isNamed) return !b.isNamed;
  if (args.explicit && (a.fn.specializes || b.fn.specializes)) return false;
  if (generalityOf(a) !== generalityOf(b)) return generalityOf(a) < generalityOf(b);
  // `f(Tile&)` and `f(const Tile&)`
  const mismatches = countConstMismatches(a, args) - countConstMismatches(b, args);
  if (mismatches !== 0 && args.types.every(Boolean) && a.params.every((param, i) => param?.name === b.params[i]?.name))
    return mismatches < 0;
  // `at(int)` and `at(int) const`
  const suitsObject = ({fn}: Match): boolean => !!fn.isConstMethod === !!args.receiver?.isConst;
  return args.receiver !== undefined && a.fn.owner === b.fn.owner && suitsObject(a) && !suitsObject(b);
}

/** Whether `a` is surely chosen over `b`: no argument fits it worse, and one fits it better or it wins the tie. */
function beats(a: Match, b: Match, args: ArgumentTypes): boolean {
  // Where the object may be of either specialization of a class, each has its own method.
  if (a.fn.owner !== b.fn.owner && a.fn.owner?.qualified === b.fn.owner?.qualified) return false;
  const verdicts = a.fits.map((_, i) => compareArgument(a, b, i));
  return !verdicts.includes('worse or unknown') && (verdicts.includes('better') || winsTie(a, b, args));
}

/** Whether no library function of the same name could fit better: an argument is of its own class or pointer type, or all fit exactly. */
function isEvident({fits, params}: Match, {types}: ArgumentTypes): boolean {
  const isKnown = (i: number): boolean => types[i] !== undefined && !params[i]?.isDeduced;
  return (
    fits.some((fit = Fit.none, i) => fit > Fit.promotion && isKnown(i) && !isArithmetic(types[i]!)) ||
    fits.every((fit, i) => fit === Fit.exact && isKnown(i))
  );
}

function withoutBareTemplates(matches: Match[]): Match[] {
  // So is a method that only `template <> void Sum<int>::run()` defines.
  const isOnlySpecialized = ({body, definitions, owner}: Entity): boolean =>
    !body &&
    !definitions &&
    matches.some(({fn}) => fn.owner === owner && !!fn.body && /^template ?<>$/.test(fn.template ?? ''));
  const hasSpecialization = matches.some(({fn}) => fn.specializes && fn.body);
  return matches.filter(({fn}) => !(hasSpecialization && isBareTemplate(fn)) && !(fn.owner && isOnlySpecialized(fn)));
}

/** Overload resolution on the types that are evident. It rules a candidate out only when it is sure. */
export class Overloads {
  private readonly patternsOf = memoize((fn: Entity): Type[] =>
    this.paramTypesOf(fn, this.types.templates.placeholders(fn)),
  );

  constructor(private readonly types: CppTypes) {}

  private paramTypesOf(fn: Entity, bindings: Bindings): Type[] {
    return (fn.params ?? []).map(({type}) => this.types.resolve(type!, fn, bindings));
  }

  /** Undefined if some argument surely does not fit. */
  private match(fn: Entity, {types, explicit, receiver}: ArgumentTypes): Match | undefined {
    const isNamed = explicit && fn.specializes ? this.types.fits(fn, explicit) : undefined;
    if (isNamed === false) return undefined;
    const {templates} = this.types;
    const bindings = templates.bindGiven(
      fn,
      fn.specializes ? [] : (explicit ?? []),
      this.classBindingsOf(fn, receiver),
    );
    const patterns =
      bindings.size > 0
        ? this.paramTypesOf(fn, new Map([...templates.placeholders(fn), ...bindings]))
        : this.patternsOf(fn);
    const params = types.map((_, i) => (fn.params?.[i]?.isVariadic ? undefined : patterns[i]));
    // A pack takes anything, but loses to a parameter that fits exactly.
    const fits = params.map((param, i) => (param ? fitOf(param, types[i], bindings) : Fit.qualification));
    if (fits.includes(Fit.none) || this.isDisabled(fn, bindings)) return undefined;
    const isDeclared = (i: number): boolean => this.declaresConversion(types[i]!, params[i]!);
    const ranked = fits.map((fit, i) => (fit === Fit.conversion && isDeclared(i) ? Fit.declaredConversion : fit));
    return {fn, fits: ranked, params, bindings, isNamed};
  }

  /** `struct Rows { operator View<3>() const; }` goes to `f(View<3>)`, and not to `f(View<6>)`. */
  private declaresConversion(from: Type, to: Type): boolean {
    const [owner, other] = from.classes ?? [];
    // Conversions to numbers may be followed by others, and one to a base is better.
    if (!owner || other || owner.bases?.length || from.pointers > 0 || !to.classes) return false;
    const bindings = this.types.bindingsOf(from, owner);
    return (owner.members ?? []).some((member) => {
      const [, target] = /^operator ([\w:]+)$/.exec(member.name) ?? [];
      return !!target && unify(to, this.types.resolve(namedType(target), member, bindings), new Map()) === true;
    });
  }

  /** `template <class U> void Mesh<U>::clear()` may have its own names for its class's parameters. */
  private classBindingsOf(fn: Entity, receiver: Type | undefined): Bindings {
    const bindings = this.types.bindingsOf(receiver, fn.owner);
    const written = fn.owner?.specializes ?? fn.owner?.templateParams?.map(({name}) => ({text: name})) ?? [];
    const renamed = (fn.qualifier ? templateArgsIn(fn.qualifier) : []).flatMap(({text}, i) => {
      const arg = bindings.get(written[i]?.text ?? '');
      return arg ? [[text, arg] as const] : [];
    });
    return renamed.length > 0 ? new Map([...bindings, ...renamed]) : bindings;
  }

  private isDisabled(fn: Entity, bindings: Bindings): boolean {
    // `template <Tiled T>` takes only a `T` for which `Tiled<T>` holds. For `template <int N>`, there is no such value.
    const isUnmet = ({name, type, isVariadic}: TemplateParam): boolean =>
      type?.kind === 'name' &&
      !isVariadic &&
      !!bindings.get(name)?.classes &&
      this.types.resolve(namedType(type.name, [namedType(name), ...templateArgsIn(type)]), fn, bindings).value === 0;
    return (
      conditionsOf(fn).some((type) => this.types.resolve(type, fn, bindings).name === FAILURE.name) ||
      !!fn.templateParams?.some(isUnmet)
    );
  }

  /** The candidates that may be chosen, and whether the arguments' types make each of them evident. */
  choose(candidates: Entity[], args: ArgumentTypes): {chosen: Entity[]; isEvident: boolean} {
    const counted = candidates.filter((fn) => takesCount(fn, args.types.length));
    const matches = withoutBareTemplates(
      prefer(counted, (fn) => takesTemplateArgs(fn, args.explicit)).flatMap((fn) => this.match(fn, args) ?? []),
    );
    const best = matches.filter((match) => !matches.some((other) => other !== match && beats(other, match, args)));
    return {chosen: best.map(({fn}) => fn), isEvident: best.every((match) => isEvident(match, args))};
  }

  /** The template arguments of a free function's call, if they need no deducing. */
  spelledOut(fn: Entity, explicit: Type[] | undefined): Bindings | undefined {
    const isComplete = explicit && !fn.owner && !fn.specializes && explicit.length >= countDeducibleUpTo(fn);
    return isComplete ? this.types.bind(fn, explicit) : undefined;
  }

  /** The template arguments of a call, as given or deduced. */
  bindingsOf(fn: Entity, args: ArgumentTypes): Bindings | undefined {
    const bindings = this.match(fn, args)?.bindings;
    if (!bindings) return undefined;
    const last = fn.params!.at(-1);
    const rest = toPack(spread(args.types.slice(fn.params!.length - 1).map((type) => type ?? openType(''))));
    for (const {name, isVariadic} of ownParamsOf(fn)) {
      const isOfArguments = last?.isVariadic && namesIn(last.type!).includes(name);
      // A pack that no parameter names is empty, unless it is spelt out.
      if (
        isVariadic &&
        !bindings.has(name) &&
        (isOfArguments || !fn.params!.some(({type}) => namesIn(type!).includes(name)))
      )
        bindings.set(name, isOfArguments ? rest : toPack([]));
    }
    fn.params!.forEach(({type, isVariadic}, i) => {
      const given = isVariadic ? rest : args.types[i];
      if (given && isBasedOn(type, 'auto')) bindings.set(localTypeName(i), given);
    });
    // A parameter that an argument of unknown type would decide has no use for its default.
    const undecided = fn.params!.flatMap(({type}, i) => (i < args.types.length ? namesIn(type!) : []));
    for (const {name} of ownParamsOf(fn))
      if (!bindings.has(name) && undecided.includes(name)) bindings.set(name, openType(name));
    this.types.templates.addDefaults(fn, bindings);
    return bindings;
  }
}
