/** Which of a callee's names get a prime, because they mean something else to a caller. */
import type {Term} from '../model/plans.js';
import type {Book} from './book.js';
import type {Activation} from './evaluate.js';
import {TRAIT} from './spelling.js';

type Argument = Term | null | undefined;

/** In `encode(config.inner)`, the callee's `config` is only a part of the caller's. */
function isFieldOf(term: Argument, param: string): boolean {
  if (term?.kind !== 'part' || term.label === param) return false;
  return term.of.kind === 'param' ? term.of.name === param : isFieldOf(term.of, param);
}

/** In `forward(parse(mode))` and `forward(Mode::Fast)`, the callee's `mode` is not the caller's. */
function isOther(term: Argument, param: string): boolean {
  if (term?.kind === 'constant' || term?.kind === 'symbol') return true;
  const isIt = (own: Term): boolean => own.label === param || (own.kind === 'param' && own.name === param);
  return term?.kind === 'choice' && !isIt(term) && term.options.some(({value}) => !isIt(value));
}

/** `callers` come nearest first. */
export function namingIn(
  book: Book,
  plan: number,
  callers: {plan: number}[] = [],
  args: Argument[] = [],
): Pick<Activation, 'params' | 'hidden' | 'nameOf'> {
  const params = book.paramsOf(plan);
  const outermost = book.paramsOf(callers.at(-1)?.plan ?? plan);
  return {
    params,
    hidden: [
      ...params.filter((name, i) => isFieldOf(args[i], name) || (outermost.includes(name) && isOther(args[i], name))),
      ...outermost.filter((name) => !params.includes(name)),
    ],
    nameOf: (name, isParam) => {
      const isTaken =
        (!isParam && params.includes(name)) || callers.some((caller) => book.namesIn(caller.plan).has(name));
      // A callee's `is_fast<T>::value` has a `T` of its own.
      return isTaken && (/^\w+$/.test(name) || TRAIT.test(name)) ? `${name}′` : name;
    },
  };
}
