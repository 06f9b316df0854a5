import type {Callable} from '../../dialects/recognisers/recogniser.js';
import type {Lambda} from '../../facts/body.js';
import {UNKNOWN} from '../../facts/expressions.js';
import {toEntity, type Bound, type Entity, type Program} from '../program.js';

/** The index of the lambda that a value is, written out or kept in a variable. */
export function lambdaBehind({expr, within}: Bound): number | undefined {
  const held = expr.op === 'local' ? within.body!.locals[expr.index]!.init?.expr : expr;
  return held?.op === 'lambda' ? held.index : undefined;
}

function isInside(lambdas: Lambda[], inner: number | undefined, outer: number): boolean {
  return inner !== undefined && (inner === outer || isInside(lambdas, lambdas[inner]!.parent, outer));
}

/** Makes entities of the lambdas that turn out to be kernels, and takes their code out of the functions around them. */
export class KernelLambdas {
  private readonly kernels = new Map<Entity, Map<number, Entity>>();

  constructor(private readonly program: Pick<Program, 'resolverOf'>) {}

  /** A lambda has the name that its launch gives it, or else that of the function around it. `head` is what launches it. */
  kernelOf(host: Entity, index: number, {name, dialect}: Callable, head: string | undefined): Entity | undefined {
    const {lambdas = []} = host.body!;
    const asFunction = host.lambdaFunctions?.[index];
    const known = this.kernels.get(host) ?? new Map<number, Entity>();
    if (!asFunction || known.has(index)) return known.get(index);
    const {scope, parent, owner, template, templateParams, isInternal, isHidden, silenced} = host;
    // In `parallel_for<Name>`, a template parameter is no name.
    const isOwnName = name && !templateParams?.some((param) => param.name === name);
    const mentions = host.mentions?.filter(({lambda}) => isInside(lambdas, lambda, index));
    const declaration = {
      ...asFunction,
      name: isOwnName ? name : host.name,
      scope,
      parent,
      template,
      templateParams,
      isInternal,
      isHidden,
      silenced,
      head,
      mentions,
    };
    const kernel = Object.assign(toEntity(declaration, host.unit), {owner, dialect, enclosing: host});
    kernel.targets = this.program.resolverOf(kernel).resolveCalls(kernel);
    this.kernels.set(host, known.set(index, kernel));
    return kernel;
  }

  /** Lists each kernel in its file after the function around it, which no longer makes its calls or uses its names. */
  separate(): void {
    for (const [host, kernels] of this.kernels) {
      const {calls, lambdas = []} = host.body!;
      const indexes = [...kernels.keys()].sort((a, b) => a - b);
      for (const [from, to] of indexes.map((index) => lambdas[index]!.calls)) {
        for (let i = from; i < to; i++) {
          calls[i] = {callee: UNKNOWN, args: [], line: calls[i]!.line, isImplicit: true};
          host.targets![i] = {callees: []};
        }
      }
      host.mentions = host.mentions?.filter(({lambda}) => !indexes.some((index) => isInside(lambdas, lambda, index)));
      const {entities} = host.unit;
      entities.splice(entities.indexOf(host) + 1, 0, ...indexes.map((index) => kernels.get(index)!));
    }
  }
}
