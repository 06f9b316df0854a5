import {memoize, numbering, unique, uniqueBy} from '../../model/collections.js';
import type {Diagnostic} from '../../model/types.js';
import {findCallableLaunches} from '../callables/index.js';
import type {Entity, Launch, Program} from '../../languages/program.js';
import type {CallContext} from './call-view.js';
import {findFunctionLaunches} from './finder.js';
import {KernelLookups} from './lookups.js';
import {Tracer} from './tracing.js';

/** Every launch in these functions, whose calls are already resolved. Adds the lambdas that run on the GPU to their files. */
export function findLaunches(
  {units, resolverOf}: Pick<Program, 'units' | 'resolverOf'>,
  functions: Entity[],
): {launches: Launch[]; diagnostics: Diagnostic[]} {
  const headers = unique(units.flatMap(({includes}) => includes.map(({name}) => name)));
  const context: CallContext = {
    resolverOf,
    tracer: new Tracer({resolverOf}, new KernelLookups(functions)),
    hasHeader: memoize((pattern: RegExp) => headers.some((name) => pattern.test(name))),
  };
  const ofFunctions = findFunctionLaunches(context, functions);
  const {launches: ofCallables, diagnostics} = findCallableLaunches(context, functions, ofFunctions);
  const numberOf = numbering<Entity>();
  const launches = uniqueBy(
    [...ofFunctions, ...ofCallables],
    ({kernel, from, call, settings}) =>
      `${numberOf(kernel)} ${from.unit.index} ${call.line} ${call.at} ${settings.grid?.text}`,
  );
  return {launches, diagnostics};
}
