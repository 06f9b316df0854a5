/** Which way a test of a flag goes unless a user sets it: after `struct Config { bool exact = false; }`, `if (exact_)` is not taken. */
import {allExpressionsOf, type Call} from '../facts/body.js';
import type {Expr, TypeRef} from '../facts/expressions.js';
import type {Param} from '../facts/file.js';
import {isMutableReference} from '../facts/types.js';
import {isConstructor, type Entity} from '../meaning/entity.js';
import {isField} from '../meaning/inputs.js';
import {lineageOf} from '../meaning/scope.js';
import type {Value} from '../meaning/values.js';
import {agreed, append, memoize, unique} from '../model/collections.js';
import {shortNameOf, splitName} from '../model/ids.js';
import type {Audience} from './audience.js';
import type {Program} from './program.js';

/** A value that a flag starts with. Where a declaration gives that as the default, `change` is how a user leaves it: `exact = true`. */
export interface Default {
  value: boolean;
  change?: string;
}

/** All that may reach a flag. Undefined stands for a value that the program works out. */
type Starts = (Default | undefined)[];
const COMPUTED: Starts = [undefined];

/** One flag on its way back to where it comes from. */
interface Trail {
  /** The class whose objects are meant. Its base's constructor serves other classes too. */
  type?: Entity;
  /** It has come through `void setExact(bool on) { exact_ = on; }`, and to call that is to leave the default. */
  isSet?: boolean;
  seen: Set<Param | string>;
}

/** A flag that passes through more places is not followed to its end. */
const LONGEST_TRAIL = 60;

const isFlag = (expr: Expr | undefined): expr is Expr & {op: 'literal'} =>
  expr?.op === 'literal' && expr.type === 'bool';
const opposite = (start: Default | undefined): Default | undefined => start && {...start, value: !start.value};
const makesObject = (fn: Entity): boolean => isConstructor(fn) || fn.name === '__init__';

function declared(expr: Expr | undefined, name: string, {dialect}: Entity): Starts {
  if (!isFlag(expr)) return COMPUTED;
  const other = dialect.language.isDynamic ? `=${expr.value ? 'False' : 'True'}` : ` = ${!expr.value}`;
  return [{value: !!expr.value, change: name + other}];
}

export class Defaults {
  private readonly calls = new Map<Entity, {from: Entity; call: Pick<Call, 'args' | 'keywords'>}[]>();
  private readonly writers = new Map<string, Entity[]>();
  /** The names of the fields and the classes that are set with no assignment. */
  private readonly setOtherwise = new Set<string>();
  private readonly macros: Set<string>;

  constructor(
    private readonly program: Program,
    audience: Audience,
  ) {
    this.macros = new Set(
      program.entities.flatMap(({kind, name, condition}) => (kind === 'macro' && !condition ? name : [])),
    );
    for (const from of program.functions.filter((fn) => fn.body && !audience.isAuxiliary(fn.unit))) {
      for (const {call, callees} of program.reachesOf(from))
        for (const to of callees) append(this.calls, to, {from, call});
      if (!from.dialect.language.isDynamic) this.noteOtherSettings(from);
      if (isConstructor(from)) this.addCallsOfBases(from);
      for (const name of new Set(from.body!.assignedNames?.map(shortNameOf))) append(this.writers, name, from);
    }
  }

  /** `Config config{true}`, `run({.exact = true})` and `choose(config.exact)`, where that takes a reference. */
  private noteOtherSettings(fn: Entity): void {
    const isFilled = (expr: Expr | undefined): boolean => expr?.op === 'list' && expr.items.length > 0;
    const noteType = (type: TypeRef | undefined): void =>
      type?.text.match(/\w+/g)?.forEach((word) => this.setOtherwise.add(word));
    for (const {type, init} of fn.body!.locals) if (/\{\s*[^\s}]/.test(init?.text ?? '')) noteType(type);
    for (const {callee, args} of fn.body!.calls)
      if (callee.op === 'name' && args.length > 0) this.setOtherwise.add(shortNameOf(callee.name));
    for (const expr of allExpressionsOf(fn.body!))
      if (expr.op === 'unary' && expr.operator === '&' && 'name' in expr.of) this.setOtherwise.add(expr.of.name);
    for (const {call, callees} of this.program.reachesOf(fn))
      call.args.forEach((arg, i) => {
        const type = callees[0]!.params?.[i]?.type;
        if (isFilled(arg)) noteType(type);
        else if ('name' in arg && isMutableReference(type)) this.setOtherwise.add(arg.name);
      });
  }

  /** `Flat(bool exact) : Index(exact) {}` */
  private addCallsOfBases(from: Entity): void {
    for (const {target, value, isInitializer} of this.assignmentsIn(from)) {
      const args = value.expr.op === 'list' ? value.expr.items.map(({expr}) => expr) : [value.expr];
      const base =
        isInitializer &&
        target.op === 'name' &&
        [...this.lineOf(from.owner!)].find(({name}) => name === shortNameOf(target.name));
      for (const to of (base && base.members?.filter(isConstructor)) || [])
        for (const definition of to.definitions ?? [to]) append(this.calls, definition, {from, call: {args}});
    }
  }

  /**
   * Undefined unless a declared default decides the test, and nothing in the project sets it otherwise. An `#ifdef` is off
   * by default only with `hasRival`, since every build may define the likes of `WITH_CUDA`.
   */
  of(test: Value, fn: Entity, hasRival: boolean): Default | undefined {
    if (test.kind === 'term') {
      const [, macro] = (hasRival && test.operator === '#if' && /^defined\((\w+)\)$/.exec(test.text!)) || [];
      if (macro) return this.macros.has(macro) ? undefined : {value: false, change: macro};
      const each = /^(!|&&|\|\|)$/.test(test.operator) ? test.operands.map((part) => this.of(part, fn, hasRival)) : [];
      if (test.operator === '!') return opposite(each[0]);
      // Each part that decides it must be changed. If none does, to change any is enough.
      const decisive = each.filter((one) => one?.value === (test.operator === '||'));
      const [parts, word] = decisive.length > 0 ? [decisive, ' and '] : [each, ' or '];
      const changes = parts.flatMap((one) => one?.change ?? []);
      return parts.length > 0 && changes.length === parts.length
        ? {value: parts[0]!.value, change: changes.join(word)}
        : undefined;
    }
    if (test.kind !== 'input') return undefined;
    const {root, step, site, isArgument} = test;
    const trail: Trail = {type: fn.owner, seen: new Set()};
    const starts =
      isArgument && root.kind === 'argument'
        ? this.ofParam(fn, root.position, trail)
        : site && isField(step)
          ? this.ofField(site.object ? site.scope.classesOf(site.object) : [site.scope.fn.owner], step, trail)
          : COMPUTED;
    const isAgreed = starts.every((one) => one) && agreed(starts.map((one) => one!.value)) !== undefined;
    const change = unique(starts.flatMap((one) => one?.change ?? [])).join(' or ');
    return isAgreed && change ? {value: starts[0]!.value, change} : undefined;
  }

  private readonly lineOf = memoize((type: Entity): Set<Entity> => lineageOf([type], this.program.resolverOf(type)));

  private areRelated(one: Entity, other: Entity): boolean {
    return this.lineOf(one).has(other) || this.lineOf(other).has(one);
  }

  /** The classes whose field an expression names, if it names one. */
  private holdersOf(expr: Expr, fn: Entity): (Entity | undefined)[] | undefined {
    if (expr.op === 'member') return this.program.scopeOf(fn).classesOf(expr.of);
    return expr.op === 'name' && /^(self)?$/.test(splitName(expr.name)[0]) ? [fn.owner] : undefined;
  }

  private ofExpr(expr: Expr, fn: Entity, trail: Trail): Starts {
    if (isFlag(expr)) return [{value: !!expr.value}];
    if (expr.op === 'unary' && /^(!|not)$/.test(expr.operator)) return this.ofExpr(expr.of, fn, trail).map(opposite);
    if (expr.op === 'cast') return this.ofExpr(expr.of, fn, trail);
    if (expr.op === 'name' || expr.op === 'member')
      return this.ofField(this.holdersOf(expr, fn), shortNameOf(expr.name), trail);
    return expr.op === 'local' ? this.ofParam(fn, expr.index, trail) : COMPUTED;
  }

  private ofParam(fn: Entity, position: number, trail: Trail): Starts {
    const param = fn.params?.[position];
    if (!param || fn.body?.locals[position]?.isAssigned || trail.seen.size > LONGEST_TRAIL) return COMPUTED;
    if (trail.seen.has(param)) return [];
    trail.seen.add(param);
    const withDefault = [fn, ...(fn.declarations ?? [])]
      .map(({params}) => params?.[position])
      .find((one) => one?.default);
    const own = withDefault ? declared(withDefault.defaultValue, param.name, fn) : [];
    const isOfOtherClass = (from: Entity): boolean =>
      makesObject(fn) &&
      makesObject(from) &&
      !!trail.type &&
      this.lineOf(from.owner!).has(fn.owner!) &&
      !this.areRelated(from.owner!, trail.type);
    const calls = this.calls.get(fn)?.filter(({from}) => !isOfOtherClass(from)) ?? [];
    if (calls.length === 0) return withDefault || trail.isSet ? own : COMPUTED;
    const hidden = Number(fn.dialect.language.isDynamic && /^(self|cls|ctx)$/.test(fn.params![0]!.name));
    const given = calls.flatMap(({from, call: {args, keywords}}) => {
      const arg = keywords?.find(([name]) => name === param.name)?.[1].expr ?? args[position - hidden];
      if (args.some(({op}) => op === 'spread')) return COMPUTED;
      return arg ? this.ofExpr(arg, from, trail) : withDefault ? [] : COMPUTED;
    });
    return [...own, ...given];
  }

  private readonly assignmentsIn = memoize(({body}: Entity): (Expr & {op: 'assign'})[] =>
    [...allExpressionsOf(body!)].filter((expr) => expr.op === 'assign'),
  );

  private ofField([type, rival]: (Entity | undefined)[] = [], name: string, trail: Trail): Starts {
    if (!type || rival || trail.seen.size > LONGEST_TRAIL) return COMPUTED;
    const isAggregate = !type.members?.some(isConstructor);
    if (this.setOtherwise.has(name) || (isAggregate && this.setOtherwise.has(type.name))) return COMPUTED;
    if (trail.seen.has(`${type.qualified} ${name}`)) return [];
    trail.seen.add(`${type.qualified} ${name}`);
    const assigned = (this.writers.get(name) ?? []).flatMap((fn) =>
      this.assignmentsIn(fn).flatMap(({target, value, operator}) => {
        const holders = 'name' in target && shortNameOf(target.name) === name ? this.holdersOf(target, fn) : [];
        if (holders && !holders.some((holder) => holder && this.areRelated(holder, type))) return [];
        const isSet = trail.isSet || !makesObject(fn);
        return operator === '=' ? this.ofExpr(value.expr, fn, {seen: trail.seen, type, isSet}) : COMPUTED;
      }),
    );
    const field = [...this.lineOf(type)].flatMap(({members = []}) => members).find((one) => one.name === name);
    const starts = [...(field?.init ? declared(field.init.expr, name, field) : []), ...assigned];
    return field?.init || assigned.length > 0 ? starts : COMPUTED;
  }
}
