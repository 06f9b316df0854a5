import type {Settings} from '../../libraries/recognisers/recogniser.js';
import {agreed, append, unique} from '../../model/collections.js';
import type {Bound} from '../../languages/program.js';
import type {Carrier} from './carriers.js';
import type {LinkedRoute, Step, Steps} from './steps.js';

export const MAX_WRAPPERS = 100;

/** A value's text with its definition's, since two overloads may each have a `blocks` of their own. */
function meaningOf(value: Bound | undefined): string | undefined {
  const init = value?.expr.op === 'local' ? value.within.body!.locals[value.expr.index]!.init : undefined;
  return value && `${value.text} ${init?.text} ${value.expr.op === 'literal' ? value.expr.value : ''}`;
}

/** What several ways to the GPU have in common. Where they end in different kernels, the wrapper is what runs it. */
function merge(routes: LinkedRoute[]): LinkedRoute | undefined {
  const [first] = routes;
  if (!first || routes.length === 1) return first;
  const common = <K extends keyof LinkedRoute>(key: K): LinkedRoute[K] | undefined =>
    agreed(routes.map((route) => route[key]));
  const settings = Object.entries(first.settings).filter(([name]) =>
    agreed(routes.map((route) => meaningOf(route.settings[name as keyof Settings<Bound>]))),
  );
  return {
    ...first,
    through: common('through') ?? first.via?.qualified ?? first.through,
    settings: Object.fromEntries(settings),
    dialect: common('dialect'),
    library: common('library'),
    via: common('via'),
  };
}

/** A lambda with no qualifier runs on the GPU only under some compilers. */
export function canTake({fn, lambda}: Carrier, {dialect = fn.dialect}: LinkedRoute): boolean {
  return lambda === undefined || !!fn.body!.lambdas![lambda]!.markedAs || !!dialect.takesPlainLambdas;
}

/** The way to the GPU of each lambda and parameter that has one, with its settings in its own function's terms. */
export class Routes {
  private readonly known = new Map<Carrier, LinkedRoute>();

  /** Works back from the launches, one wrapper in each round, so a cycle costs nothing and the shortest way counts. */
  constructor(carriers: Carrier[], steps: Steps) {
    const sources = new Map<Carrier, Carrier[]>();
    for (const carrier of carriers)
      for (const step of steps.of(carrier)) if ('to' in step) append(sources, step.to, carrier);
    let open = carriers;
    for (let round = 0; round < MAX_WRAPPERS && open.length > 0; round++) {
      const found = open.flatMap((carrier) => {
        const route = this.along(steps.of(carrier));
        return route && canTake(carrier, route) ? [[carrier, route] as const] : [];
      });
      for (const [carrier, route] of found) this.known.set(carrier, route);
      open = unique(found.flatMap(([carrier]) => sources.get(carrier) ?? [])).filter((next) => !this.known.has(next));
    }
  }

  /** The route that these steps lead to, if any does. */
  along(steps: Step[]): LinkedRoute | undefined {
    return merge(steps.flatMap((step) => this.after(step) ?? []));
  }

  private after(step: Step): LinkedRoute | undefined {
    if (step.kind === 'run') return step.route;
    const route = step.kind === 'lose' ? undefined : this.known.get(step.to);
    if (!route || step.kind !== 'pass') return route;
    const settings = step.at.translateAll(route.settings, step.to.fn);
    return {...route, via: step.to.fn, settings: route.refine?.(settings) ?? settings};
  }
}
