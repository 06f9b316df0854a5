// eslint-disable-next-line no-restricted-imports -- A saved model has its dialects' ids, and not their words.
import {dialectById} from '../../libraries/index.js';
import {append, groupBy, memoize, reachable} from '../../model/collections.js';
import {behindInclude, shortNameOf, splitName} from '../../model/ids.js';
import type {Aspect} from '../../model/migrations.js';
import {allSteps} from '../../model/plans.js';
import type {Reference} from '../../model/reference.js';
import type {
  DialectId,
  Model,
  ModelInstance,
  ModelLaunch,
  ModelOccupancy,
  ModelPiece,
  ModelResource,
  ModelSymbol,
} from '../../model/types.js';
import {Graph} from './graph.js';
import {withoutComments} from './lines.js';

export type SideDialect = ReturnType<typeof dialectById>;

type Span = Pick<ModelPiece, 'file' | 'lines'>;

/** One model, indexed for comparing. */
export class Side {
  readonly symbols: Map<string, ModelSymbol>;
  readonly launches: Map<string, ModelLaunch[]>;
  readonly instances: Map<string, ModelInstance[]>;
  readonly resources: Map<string, ModelResource[]>;
  readonly occupancy: Map<string, ModelOccupancy[]>;
  readonly dialects: Map<string, DialectId>;
  private readonly members: Map<string, ModelSymbol[]>;
  private readonly appliers: Map<string, ModelSymbol[]>;
  private readonly byShortName: Map<string, ModelSymbol[]>;
  private readonly sureCalls: Map<string, Model['calls']>;
  private readonly callsFrom: Map<string, Model['calls']>;
  readonly graph: Graph;
  readonly isBehindInclude: (path: string) => boolean;
  /** What calls or launches each function. */
  private readonly callers = new Map<string, string[]>();

  constructor(
    readonly model: Model,
    /** A saved model has none. */
    readonly reference: Reference | undefined,
  ) {
    this.symbols = new Map(model.symbols.map((symbol) => [symbol.id, symbol]));
    this.launches = groupBy(model.launches, ({kernel}) => kernel);
    this.instances = groupBy(model.instances ?? [], ({kernel}) => kernel);
    this.resources = groupBy(model.resources ?? [], ({kernel}) => kernel);
    this.occupancy = groupBy(model.occupancy ?? [], ({kernel}) => kernel);
    this.dialects = new Map(model.files.map(({path, dialect}) => [path, dialect]));
    this.members = groupBy(
      model.symbols.filter(({kind}) => kind === 'field' || kind === 'enumerator'),
      ({file, name}) => `${file} ${splitName(name)[0]}`,
    );
    this.appliers = groupBy(
      model.symbols.filter(({value}) => value?.endsWith('.apply')),
      ({file, value}) => `${file} ${value}`,
    );
    this.byShortName = groupBy(
      model.symbols.filter(({declarationOnly}) => !declarationOnly),
      ({name}) => shortNameOf(name),
    );
    this.sureCalls = groupBy(
      model.calls.filter(({ambiguous}) => !ambiguous),
      ({to}) => to,
    );
    this.callsFrom = groupBy(model.calls, ({from}) => from);
    this.isBehindInclude = behindInclude(model.files.map(({path}) => path));
    this.graph = new Graph(
      model,
      this.symbols,
      (piece) => this.dialectOf(piece).language.id,
      (symbol) => this.codeOf(symbol),
    );
    // To name a kernel, as `cudaFuncGetAttributes` does, is not to run it.
    for (const {from, to, reference} of model.calls)
      if (!reference || this.symbols.get(to)?.role !== 'kernel') append(this.callers, to, from);
    for (const {from, kernel} of model.launches) if (from) append(this.callers, kernel, from);
    if (reference) this.addPlannedCalls(reference);
  }

  /** No call of the model leads to an override, or to what `register_autograd` is given, and yet their callers run them. */
  private addPlannedCalls({plans, symbols}: Reference): void {
    const idOf = (plan: number): string => symbols[plans[plan]!.symbol]!.id;
    plans.forEach(({steps}, plan) =>
      allSteps(steps).forEach((step, i, all) => {
        if (step.kind !== 'call') return;
        if (!step.isBackward) return append(this.callers, idOf(step.plan), idOf(plan));
        const forward = all[i - 1];
        const ops = forward?.kind === 'call' ? this.callersOf(idOf(forward.plan)).filter(({op}) => op) : [];
        for (const caller of [idOf(plan), ...ops.map(({id}) => id)]) append(this.callers, idOf(step.plan), caller);
      }),
    );
  }

  dialectOf({file}: {file: string}): SideDialect {
    return dialectById(this.dialects.get(file) ?? 'cpp');
  }

  membersOf({file, name}: ModelSymbol): string[] {
    return this.members.get(`${file} ${name}`)?.map((member) => splitName(member.name)[1]) ?? [];
  }

  callersOf(id: string): ModelSymbol[] {
    return this.callers.get(id)?.flatMap((caller) => this.symbols.get(caller) ?? []) ?? [];
  }

  calleesOf(id: string): ModelSymbol[] {
    return this.callsFrom.get(id)?.flatMap(({to}) => this.symbols.get(to) ?? []) ?? [];
  }

  private readonly callersAbove = memoize((id: string): ModelSymbol[] =>
    [...reachable([id], (own) => this.callers.get(own) ?? [])].slice(1).flatMap((own) => this.symbols.get(own) ?? []),
  );

  private readonly sureCallersAbove = memoize((id: string): Set<string> =>
    reachable([id], (own) => this.sureCalls.get(own)?.map(({from}) => from) ?? []),
  );

  /** Whether calls lead from one to the other, none of which is a choice among overloads. */
  surelyCalls(caller: string, callee: string): boolean {
    return this.sureCallersAbove(callee).has(caller);
  }

  hasNamesake({name}: {name: string}): boolean {
    return (this.byShortName.get(shortNameOf(name)) ?? []).length > 1;
  }

  /** After `blur = _Blur.apply`, users call the methods of `_Blur` as `blur`. */
  publicAliasesOf({file, name}: ModelSymbol): ModelSymbol[] {
    return (
      this.appliers.get(`${file} ${splitName(name)[0]}.apply`)?.filter((alias) => this.graph.pieceOf(alias)?.public) ??
      []
    );
  }

  opsRunning(id: string): string[] {
    return this.callersAbove(id).flatMap(({op}) => op?.name ?? []);
  }

  /** The ops that lie between a function and a kernel. */
  opsBetween(caller: string, kernel: string): string[] {
    const called = this.callersAbove(kernel).filter((fn) => this.callersOf(fn.id).some(({id}) => id === caller));
    // A call through an op leads straight to the function behind it.
    const bound = called.filter((fn) => !this.dialectOf(fn).language.isDynamic);
    return [...called, ...bound.flatMap(({id}) => this.callersOf(id))].flatMap(({op}) => op?.name ?? []);
  }

  /** Python's public functions and classes that lead to a kernel, a compiled library's interface, and its public functions that no other calls. */
  readonly entriesRunning = memoize((id: string): ModelSymbol[] => {
    const isPublic = (symbol: ModelSymbol): boolean =>
      symbol.role === 'host' && !symbol.op && !!this.graph.pieceOf(symbol)?.public;
    const callers = this.callersAbove(id).filter(isPublic);
    const inPython = callers.filter((caller) => this.dialectOf(caller).language.isDynamic);
    inPython.push(...this.callersAbove(id).flatMap((caller) => this.publicAliasesOf(caller)));
    const isCompiled = (fn: ModelSymbol): boolean => !this.dialectOf(fn).language.isDynamic;
    const isOutermost = (caller: ModelSymbol): boolean =>
      !this.callersAbove(caller.id).some((fn) => isPublic(fn) && isCompiled(fn));
    return [
      ...inPython.map((caller) => this.symbols.get(caller.parent ?? '') ?? caller),
      ...callers.filter((caller) => isCompiled(caller) && (isOutermost(caller) || this.isBehindInclude(caller.file))),
    ];
  });

  private readonly texts = memoize((path: string): string[] | undefined =>
    this.reference?.files.find((file) => file.path === path)?.text.split('\n'),
  );

  private readonly bareTexts = memoize((file: string): string[] | undefined => {
    const text = this.texts(file)?.join('\n');
    return text === undefined ? text : withoutComments(text, this.dialectOf({file}).language.isDynamic).split('\n');
  });

  /** The lines without their comments. Those of the pieces in `but` are left empty. */
  bareLinesOf({file, lines: [first, last]}: Span, but: Span[] = []): string[] {
    const isLeft = (line: number): boolean => but.some(({lines}) => lines[0] <= line && line <= lines[1]);
    return (this.bareTexts(file) ?? []).slice(first - 1, last).map((text, i) => (isLeft(first + i) ? '' : text));
  }

  /** A symbol's text, without the decorators above it. A saved model has none. */
  codeOf({id, file, line}: ModelSymbol): string | undefined {
    const piece = this.graph.pieceOf({id});
    return piece && this.linesOf({file, lines: [line, piece.lines[1]]})?.join('\n');
  }

  linesOf({file, lines: [first, last]}: Span): string[] | undefined {
    return this.texts(file)?.slice(first - 1, last);
  }
}

/** What is being compared: two models, and what each old symbol has become, by its id. */
export interface Sides {
  old: Side;
  current: Side;
  successors: Map<string, ModelSymbol>;
  /** The other way round: what each current symbol was. */
  lasting: Map<string, ModelSymbol>;
  /** Whether both models have recorded this in the same way. */
  compares(aspect: Aspect): boolean;
}
