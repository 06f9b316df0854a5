/** The one evaluator. It walks each function once for each set of template arguments, and keeps the summaries. */
import type {Call} from '../facts/body.js';
import {entitiesOf, settersIn, type Entity, type Unit} from '../meaning/entity.js';
import {soften} from '../meaning/fold.js';
import {lineageOf, type Resolver, type Scope} from '../meaning/scope.js';
import {isSettled, NO_BINDINGS, type Bindings, type Type} from '../meaning/type.js';
import {NOT_KNOWN, operand, type Evaluate, type Gap, type Handle, type Operand} from '../meaning/values.js';
import {groupBy, memoize, memoizeWeakly, unique} from '../model/collections.js';
import {BUDGET} from './budget.js';
import {apply} from './calls.js';
import {keyOfBindings, KnownConstants} from './constants.js';
import {evaluate, locate} from './expressions.js';
import {callBackward} from './functions.js';
import {KernelNames} from './kernel-names.js';
import {NameGraph} from './name-graph.js';
import {operandOf} from './operands.js';
import {outline} from './outline.js';
import {findLaunchingMethods} from './passed-objects.js';
import {detach} from './places.js';
import {Revisions} from './revisions.js';
import {Routines} from './routines.js';
import {execute} from './statements.js';
import {StoredValues} from './stored.js';
import {initialValueOf, summarise} from './summarise.js';
import {emptySummary, type Side, type Summary} from './summary.js';
import {Walk, type Context, type Rules} from './walk.js';

const RULES: Rules = {evaluate, locate, execute, apply, callBackward};

const deviceMacroOf = memoizeWeakly((units: readonly Unit[]): string => {
  const compiled = units.filter(({dialect}) => !dialect.language.isDynamic);
  const [only, other] = unique(compiled.flatMap(({dialect}) => (dialect.isHost ? [] : dialect)));
  const macro = other ? undefined : only?.deviceMacro;
  return macro && !compiled.some(({text}) => macro.rivals.test(text)) ? macro.name : '';
});

export class Flow implements Context {
  readonly rules = RULES;
  readonly known = new KnownConstants();
  readonly stored = new StoredValues();
  private readonly summaries = new Map<Entity, Map<string, Summary>>();
  private readonly constants = memoizeWeakly<Bindings, Map<Entity, Operand>>(() => new Map());
  /** The summaries under way, and for each the earliest of them that a call inside it has led back to. */
  private readonly open: {summary: Summary; earliest: number; dependents: [Entity, string][]}[] = [];
  private readonly revisions = new Revisions(this.stored);
  private routines = new Routines();
  nesting = 0;
  /** How many events all summaries have had so far, as a measure of the work done. */
  eventCount = 0;
  private launchingMethods: Set<string> | undefined;
  private knownGraph: NameGraph | undefined;
  private byName: Map<string, Entity[]> | undefined;
  private setters: Map<string, Entity[]> | undefined;
  private knownKernels: KernelNames | undefined;

  /** Constants can be evaluated at once. All else needs the files' languages to have completed their entities. */
  constructor(private readonly units: readonly Unit[]) {}

  deviceMacro(): string {
    return deviceMacroOf(this.units);
  }

  get graph(): NameGraph {
    return (this.knownGraph ??= new NameGraph(entitiesOf(this.units)));
  }

  leadsToKernel(fn: Entity): boolean {
    return this.graph.leaders.has(fn);
  }

  isRelevant(fn: Entity): boolean {
    return fn.dialect.language.isDynamic || this.graph.relevant.has(fn);
  }

  kernelsNamed(handle: Handle, pattern: string): Entity[] {
    return (this.knownKernels ??= new KernelNames(entitiesOf(this.units))).find(handle, pattern);
  }

  private named(name: string): Entity[] {
    return (this.byName ??= groupBy(entitiesOf(this.units), (entity) => entity.name)).get(name) ?? [];
  }

  mayLaunchWhenMade({name}: Entity): boolean {
    return this.graph.launchingWhenMade.has(name);
  }

  get mayLaunchByAssignment(): boolean {
    return this.graph.mayLaunchByAssignment;
  }

  get mayLaunchWhenDestroyed(): boolean {
    return this.graph.mayLaunchWhenDestroyed;
  }

  mayLaunch(method: string): boolean {
    const isForeign = (name: string): boolean => this.named(name).some((fn) => this.graph.relevant.has(fn));
    return (this.launchingMethods ??= findLaunchingMethods(entitiesOf(this.units), isForeign)).has(method);
  }

  launchingMethodsNamed(name: string, count: number): Entity[] {
    return this.named(name).filter(
      (fn) => fn.owner?.kind === 'class' && this.graph.relevant.has(fn) && count <= (fn.params?.length ?? 0),
    );
  }

  hasFunction(name: string): boolean {
    return this.named(name).some(({kind}) => kind === 'function');
  }

  settersOf(name: string): Entity[] {
    return (this.setters ??= settersIn(entitiesOf(this.units))).get(name) ?? [];
  }

  isExported(name: string): boolean {
    return this.named(name).some(({isExternC}) => isExternC);
  }

  isOverridden({name, owner, dialect}: Entity, resolver: Resolver): boolean {
    const isHeir = (type: Entity): boolean => type !== owner && lineageOf([type], resolver).has(owner!);
    return this.named(name).some(
      (other) => other.dialect.language === dialect.language && other.owner && isHeir(other.owner),
    );
  }

  readonly hasHeader = memoize((pattern: RegExp): boolean =>
    this.units.some(({includes}) => includes.some(({name}) => pattern.test(name))),
  );

  /** A constant that names itself, or a chain of thousands, is not known. */
  private inConstant(scope: Scope, calls: Call[] | undefined, act: (walk: Walk) => Operand): Operand {
    if (this.nesting >= BUDGET.depth + BUDGET.depthForConstant) return operand(NOT_KNOWN);
    this.nesting += 2;
    const result = act(new Walk(this, emptySummary(scope, 'constant'), {calls}));
    this.nesting -= 2;
    return result;
  }

  readonly evaluate: Evaluate = (expr, scope, calls) =>
    (expr.op === 'local' && this.known.localsIn(scope).get(scope.fn.body!.locals[expr.index]!)) ||
    this.inConstant(scope, calls, (walk) => {
      const {value, rests} = operandOf(walk, expr);
      return {value: detach(walk, value), text: '', rests};
    });

  valueOf(constant: Entity, resolver: Resolver, bindings: Bindings = NO_BINDINGS): Operand {
    const constants = this.constants(bindings.size > 0 ? bindings : NO_BINDINGS);
    const known = constants.get(constant);
    if (known) return known;
    constants.set(constant, operand(NOT_KNOWN));
    const own = this.inConstant(resolver.scopeOf(constant, bindings), undefined, initialValueOf);
    // A module's setting may be changed by whoever imports it.
    const held = constant.dialect.language.isImported ? {...own, value: soften(own.value)} : own;
    constants.set(constant, held);
    return held;
  }

  summaryAt(scope: Scope, side: Side, count?: number): Summary | Gap {
    const {fn} = scope;
    const {open} = this;
    const known = this.summaries.get(fn) ?? this.summaries.set(fn, new Map()).get(fn)!;
    const key = `${side}${count ?? ''} ${keyOfBindings(scope)}`;
    const found = known.get(key);
    if (found && !found.isDone)
      open.at(-1)!.earliest = Math.min(
        open.at(-1)!.earliest,
        open.findIndex(({summary}) => summary === found),
      );
    if (found) return found;
    // With an argument open, nothing would end a template's recursion. A pack that is passed on has no say in it.
    const isDecisive = (type: Type): boolean => isSettled(type) || !!(type.isPack && type.args);
    if (![...scope.bindings.values()].every(isDecisive) && open.some(({summary}) => summary.scope.fn === fn))
      return this.summaryAt(scope.resolver.scopeOf(fn), side === 'outline' ? 'device' : side, count);
    if (this.nesting >= BUDGET.depth)
      return {reason: `calls and blocks nest more than ${BUDGET.depth} deep`, within: fn, line: fn.line};
    if (known.size >= BUDGET.instances && scope.bindings.size > 0)
      return {
        reason: `\`${fn.name}\` has more than ${BUDGET.instances.toLocaleString('en')} instances`,
        within: fn,
        line: fn.line,
      };

    const summary = emptySummary(scope, side);
    known.set(key, summary);
    return this.walk(summary, key, count);
  }

  private walk(summary: Summary, key: string, count: number | undefined): Summary {
    const {scope, side} = summary;
    const {open} = this;
    const done = this.revisions.begin(summary, () =>
      this.walk(Object.assign(summary, emptySummary(scope, side)), key, count),
    );
    open.push({summary, earliest: open.length, dependents: []});
    if (side === 'outline') outline(this, summary);
    else summarise(this, summary, count, this.routines);
    for (const deposit of summary.deposits.splice(0)) this.stored.add(deposit);
    done();
    this.eventCount += summary.events.length;
    const {earliest, dependents} = open.pop()!;
    const caller = open.at(-1);
    if (caller && earliest < open.length) {
      caller.earliest = Math.min(caller.earliest, earliest);
      open[earliest]!.dependents.push([scope.fn, key], ...dependents);
    } else if (summary.requests.length > 0) {
      // The other functions of a cycle were walked without what its first one leaves to its callers.
      for (const [member, memberKey] of dependents) this.summaries.get(member)!.delete(memberKey);
    }
    return summary;
  }

  /** The summary of a function that is not called from within another. */
  summaryOf(scope: Scope, side: Side): Summary {
    const summary = this.summaryAt(scope, side);
    return 'reason' in summary
      ? {...emptySummary(scope, side), isDone: true, loss: summary, events: [{kind: 'gap', gap: summary, isCut: true}]}
      : summary;
  }

  /**
   * Follows host code from these functions. What one of them stores in a field, another may read, so those that wait for
   * such a field are walked again, until nothing new is stored.
   */
  followHostCode(follow: () => Summary[]): Summary[] {
    let roots = follow();
    for (;;) {
      this.routines = new Routines();
      if (!this.revisions.revise()) return roots;
      roots = follow();
    }
  }
}
