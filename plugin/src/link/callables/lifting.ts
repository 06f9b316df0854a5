import type {Dialect} from '../../meaning/dialect.js';
import type {Lambda} from '../../facts/body.js';
import {UNKNOWN} from '../../facts/expressions.js';
import {toEntity, type Entity, type Program} from '../../languages/program.js';

export function isInside(lambdas: Lambda[], inner: number | undefined, outer: number): boolean {
  return inner !== undefined && (inner === outer || isInside(lambdas, lambdas[inner]!.parent, outer));
}

/** The variable that a lambda is kept in. */
export function variableOf({body}: Entity, index: number): string | undefined {
  return body!.locals.find(({init}) => init?.expr.op === 'lambda' && init.expr.index === index)?.name;
}

/** Makes entities of one function's lambdas that run on the GPU, and takes their code out of that function. */
export class LiftedLambdas {
  private readonly lifted = new Map<number, Entity>();

  constructor(
    private readonly host: Entity,
    private readonly program: Pick<Program, 'resolverOf'>,
  ) {}

  /** Whether the lambda, or one around it, is an entity already. */
  covers(index: number): boolean {
    return [...this.lifted.keys()].some((outer) => isInside(this.host.body!.lambdas!, index, outer));
  }

  /** A lambda with no name of its own takes that of the function around it. */
  lift(index: number, name: string | undefined, dialect: Dialect = this.host.dialect): Entity {
    const {host} = this;
    const {scope, parent, owner, template, templateParams, isInternal, isHidden, silenced} = host;
    // In `parallel_for<Name>`, a template parameter is no name.
    const isOwnName = name && !templateParams?.some((param) => param.name === name);
    const declaration = {
      ...host.lambdaFunctions![index]!,
      name: isOwnName ? name : host.name,
      scope,
      parent,
      template,
      templateParams,
      isInternal,
      isHidden,
      silenced,
      mentions: host.mentions?.filter(({lambda}) => isInside(host.body!.lambdas!, lambda, index)),
    };
    const fn = Object.assign(toEntity(declaration, host.unit), {owner, dialect, enclosing: host});
    fn.targets = this.program.resolverOf(fn).resolveCalls(fn);
    this.lifted.set(index, fn);
    return fn;
  }

  /** A lambda calls another by the name of the variable that it captures. */
  private linkEachOther(): void {
    const byVariable = new Map<string | undefined, Entity>();
    for (const [index, fn] of [...this.lifted].sort(([a], [b]) => a - b)) {
      fn.body!.calls.forEach(({callee}, call) => {
        const param = callee.op === 'local' ? fn.params![callee.index] : undefined;
        const other = param?.isCaptured && byVariable.get(param.name);
        if (other) fn.targets![call] = {callees: [other]};
      });
      byVariable.set(variableOf(this.host, index), fn);
    }
  }

  /** Lists each in its file after the function around it, which no longer makes its calls or uses its names. */
  separate(): void {
    const {host} = this;
    if (this.lifted.size === 0) return;
    this.linkEachOther();
    const {calls, lambdas = []} = host.body!;
    const indexes = [...this.lifted.keys()].sort((a, b) => a - b);
    for (const [from, to] of indexes.map((index) => lambdas[index]!.calls)) {
      for (let i = from; i < to; i++) {
        calls[i] = {callee: UNKNOWN, args: [], line: calls[i]!.line, isImplicit: true};
        host.targets![i] = {callees: []};
      }
    }
    host.mentions = host.mentions?.filter(({lambda}) => lambda === undefined || !this.covers(lambda));
    host.gpuLambdas = indexes.map((index) => this.lifted.get(index)!);
    const {entities} = host.unit;
    entities.splice(entities.indexOf(host) + 1, 0, ...host.gpuLambdas);
  }
}
