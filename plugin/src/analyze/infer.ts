/** The types of Numba's untyped parameters. */
import {eventsOf, type Summary} from '../flow/summary.js';
import {isField, STEP, type Input} from '../meaning/inputs.js';
import {agreed} from '../model/collections.js';
import {accessesIn} from './access.js';

const DECLARED = /^([\w.]+)(?:\[([:\d, ]+)\])?$/;

/** The typed parameters that an array, or a row of it, is passed on to, each with the subscripts on the way. */
function typedReceiversOf(summary: Summary, index: number): {element: string; rank: number; taken: number}[] {
  const seen = new Set<Input>();
  const follow = (within: Summary, position: number, taken: number): ReturnType<typeof typedReceiversOf> => {
    const own = within.inputs[position];
    const [, element, axes] = DECLARED.exec(within.scope.fn.params![position]?.type?.text ?? '') ?? [];
    if (element) return [{element, rank: axes?.split(',').length ?? 0, taken}];
    if (!own || seen.has(own)) return [];
    seen.add(own);
    return eventsOf(within, 'call').flatMap(({summary: callee, args = []}) =>
      args.flatMap((arg, i) =>
        arg?.kind === 'input' && arg.root === own.root && !arg.passesField
          ? follow(callee, i, taken + arg.chain.filter(({step}) => step === STEP.element).length)
          : [],
      ),
    );
  };
  return follow(summary, index, 0);
}

/** The type of an untyped array parameter, from its subscripts and from typed callees: `float32[:, :]` or `array[:]`. */
export function inferType(summary: Summary, index: number): string | undefined {
  const {dialect, params} = summary.scope.fn;
  if (!dialect.language.isDynamic || dialect.pointerCalls || params![index]!.type) return undefined;
  const subscripts = accessesIn(summary)
    .subscriptsOf(index)
    .map(({steps, isElement}) => {
      const own = steps.some(isField) ? steps.slice(0, steps.findIndex(isField)) : steps;
      // Device code has no array arithmetic, so what is computed with or assigned to is one element.
      return {
        taken: own.filter((step) => step === STEP.element).length,
        isElement: isElement && own.length > 0 && own === steps && own.at(-1) !== STEP.slice,
      };
    });
  const typed = typedReceiversOf(summary, index);
  const ranks = [
    ...subscripts.flatMap(({taken, isElement}) => (isElement ? taken : [])),
    ...typed.map(({taken, rank}) => taken + rank),
  ];
  const rank = Math.max(0, ...ranks);
  // Numba converts a number to the callee's type, but never an array.
  const element = agreed(typed.flatMap((receiver) => (receiver.rank > 0 ? receiver.element : []))) ?? 'array';
  return rank > 0 && subscripts.every(({taken}) => taken <= rank)
    ? `${element}[${Array<string>(rank).fill(':').join(', ')}]`
    : undefined;
}
