/** Kernels that only call the function that they have as a template argument: `template <auto Body> __global__ void run(Args a) { Body(a); }` */
import {unique} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefInstance, RefSymbol} from '../model/reference.js';
import {Given} from './given.js';
import type {Questions} from './questions.js';
import {leavesOf, trace, WHOLE} from './trace.js';

/** In lines, with its signature. */
const LONGEST = 8;

function bodiesIn({args}: RefInstance, index: ReferenceIndex): RefSymbol[] {
  return index.symbolsAt(args.flatMap(({symbol}) => symbol ?? [])).filter(({kind}) => kind === 'function');
}

export function isCarrier({kernel, lines, calledNames = []}: RefSymbol, index: ReferenceIndex): boolean {
  const {instances, templateParams} = kernel!;
  return (
    lines[1] - lines[0] < LONGEST &&
    instances.length > 0 &&
    calledNames.length === 1 &&
    templateParams.includes(calledNames[0]!) &&
    instances.every((instance) => bodiesIn(instance, index).length === 1)
  );
}

/** The kernels that a function leads to, with each carrier replaced by the functions that it is given there. */
export function withBodies(fn: RefSymbol, kernels: RefSymbol[], {index, book}: Questions): RefSymbol[] {
  const carriers = kernels.filter((kernel) => kernel.kernel && isCarrier(kernel, index));
  if (carriers.length === 0 || fn.plan === undefined) return kernels;
  const launches = leavesOf(trace(book, fn.plan, new Given({}), WHOLE).runs).flatMap(({run}) =>
    run.kind === 'launch' ? run : [],
  );
  // Variants go by their spelling, and programs that are built apart may each have a body of that name.
  const nearby = (body: RefSymbol): RefSymbol =>
    index.symbolsAt(index.fileOf(fn).symbols).find(({qualified, hasBody}) => hasBody && qualified === body.qualified) ??
    body;
  const bodiesOf = (carrier: RefSymbol): RefSymbol[] => {
    const given = launches
      .filter(({kernel}) => index.symbol(kernel) === carrier)
      .map((launch) => `${launch.arguments}`);
    const own = carrier.kernel!.instances.filter(({args}) => given.includes(`${args.map(({text}) => text)}`));
    return own.length > 0 ? own.flatMap((instance) => bodiesIn(instance, index)).map(nearby) : [carrier];
  };
  return unique(kernels.flatMap((kernel) => (carriers.includes(kernel) ? bodiesOf(kernel) : kernel)));
}
