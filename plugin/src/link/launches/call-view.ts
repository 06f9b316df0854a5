import type {Dialect} from '../../meaning/dialect.js';
import type {CallView, NamedType, Settings} from '../../libraries/recognisers/recogniser.js';
import type {Call} from '../../facts/body.js';
import type {Expr, TypeRef} from '../../facts/expressions.js';
import {nameOfType} from '../../facts/types.js';
import {externalOf, type Bound, type Entity, type Program} from '../../languages/program.js';
import type {Tracer} from './tracing.js';

/** What a call needs to know of the project. */
export interface CallContext extends Pick<Program, 'resolverOf'> {
  tracer: Tracer;
  hasHeader(name: RegExp): boolean;
}

/** A call in a linked function, as recognisers see it. */
export class LinkedCall implements CallView<Bound> {
  readonly name: string;
  readonly call: Call;

  constructor(
    readonly from: Entity,
    readonly index: number,
    private readonly context: CallContext,
  ) {
    this.call = from.body!.calls[index]!;
    this.name = externalOf(from, index) ?? '';
  }

  /** The functions of the project that it may reach. */
  get candidates(): Entity[] {
    const {callees, candidates = callees} = this.from.targets![this.index]!;
    return candidates;
  }

  get fullName(): string {
    const [callee] = this.candidates;
    return callee?.name === callee?.owner?.name ? (callee?.owner?.qualified ?? this.name) : callee!.qualified;
  }

  get dialect(): Dialect {
    return this.from.dialect;
  }

  get callee(): Bound {
    return this.valueOf(this.call.callee);
  }

  get result(): Bound {
    return this.valueOf({op: 'call', index: this.index});
  }

  get args(): Bound[] {
    return this.call.args.map((expr, i) => this.valueOf(expr, this.call.texts?.[i]));
  }

  get config(): Bound[] | undefined {
    return this.call.config?.map((value) => ({...value, within: this.from}));
  }

  get templateArgs(): TypeRef[] {
    return ('args' in this.call.callee && this.call.callee.args) || [];
  }

  keyword(wanted: string): Bound | undefined {
    const value = this.call.keywords?.find(([name]) => name === wanted)?.[1];
    return value && {...value, within: this.from};
  }

  fieldOf(value: Bound, field: string): Bound[] {
    return this.context.tracer.fieldValues(value, field, this.call);
  }

  initialValueOf({expr, within}: Bound): Bound | undefined {
    const init = expr.op === 'local' ? within.body!.locals[expr.index]!.init : undefined;
    return init && {...init, within};
  }

  callBehind({expr, within}: Bound): LinkedCall | undefined {
    const local = expr.op === 'local' ? within.body!.locals[expr.index]! : undefined;
    const made = local && !local.sets ? local.init?.expr : expr;
    return made?.op === 'call' ? new LinkedCall(within, made.index, this.context) : undefined;
  }

  dialectsBehind({expr, within}: Bound): Dialect[] {
    return this.context.tracer
      .originsOf(expr, within, this.call)
      .flatMap((origin) => ('functions' in origin ? origin.functions[0]!.dialect : []));
  }

  isLambda(value: Bound): boolean {
    return (this.initialValueOf(value) ?? value).expr.op === 'lambda';
  }

  typeOf({expr, within}: Bound): NamedType | undefined {
    return this.context.resolverOf(within).typeOf?.(expr, within);
  }

  resolve(type: TypeRef): NamedType | undefined {
    return this.context.resolverOf(this.from).resolveType?.(type, this.from);
  }

  hasHeader(name: RegExp): boolean {
    return this.context.hasHeader(name);
  }

  valueOf(expr: Expr, text: string = ''): Bound {
    return {expr, text, within: this.from};
  }

  /** What this call passes for a parameter of its callee: by position or keyword, or for a template parameter by name. */
  argumentFor(callee: Entity, param: number | string): Bound | undefined {
    if (typeof param === 'string') {
      const written = this.templateArgs[callee.templateParams!.findIndex(({name}) => name === param)];
      const named = written?.kind === 'value' ? written.address : written;
      return named && this.valueOf({op: 'name', name: nameOfType(named)});
    }
    const self = callee.dialect.language.listsSelf && callee.owner?.kind === 'class' ? 1 : 0;
    return this.args[param - self] ?? this.keyword(callee.params![param]!.name);
  }

  translateAll(settings: Settings<Bound>, callee: Entity): Settings<Bound> {
    return Object.fromEntries(
      Object.entries(settings).map(([setting, value]) => [setting, value && this.translate(value, callee)]),
    );
  }

  /** A setting of the callee's in this caller's terms, where it is a parameter or a field of one. */
  private translate(value: Bound, callee: Entity): Bound {
    const {expr} = value;
    const holder = expr.op === 'member' ? expr.of : expr;
    if (value.within !== callee || holder.op !== 'local' || holder.index >= callee.params!.length) return value;
    const {sets, isChanged} = callee.body!.locals[holder.index]!;
    const arg = sets || isChanged ? undefined : this.argumentFor(callee, holder.index);
    if (!arg || expr.op !== 'member') return arg ?? value;
    const fields = this.fieldOf(arg, expr.name);
    return fields.length === 1 ? fields[0]! : this.valueOf({...expr, of: arg.expr}, `${arg.text}.${expr.name}`);
  }
}
