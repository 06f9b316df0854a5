/** `explain`, from a name and some values to the text that is printed. */
import {UsageError} from '../model/diagnostics.js';
import type {Step} from '../model/plans.js';
import type {RefSymbol} from '../model/reference.js';
import {toAnswer} from './answer.js';
import {explain, type Brevity} from './explain.js';
import {findAliased, findApplied, findInherited, findMentioned, methodsOf} from './find.js';
import type {GivenValues} from './given.js';
import {writeMarkdown} from './markdown.js';
import {toOutline} from './outline.js';
import type {Questions} from './questions.js';
import {traceGiven} from './trace-given.js';

export interface Explanation {
  toJson(): object;
  toText(brevity: Brevity): string;
}

/** `Scan.apply` also sets up `Scan.backward`, which `Scan.forward` alone does not. */
function backwardOf(forward: RefSymbol, {index}: Questions): (Step & {kind: 'call'}) | undefined {
  const owner = index.ownerOf(forward);
  const {plan, file, line} = (owner && methodsOf(owner, index).find(({name}) => name === 'backward')) ?? {};
  return plan === undefined
    ? undefined
    : {kind: 'call', plan, args: [], isBackward: true, at: {file: file!, line: line!}};
}

/** Throws a `UsageError` that lists the candidates if the name, or one of the given terms, is not known. */
export function ask(questions: Questions, name: string, values: GivenValues): Explanation {
  const written = findMentioned(name, questions.index, false);
  const named = typeof written === 'string' ? (findApplied(name, questions.index) ?? written) : written;
  if (typeof named === 'string') throw new UsageError(named);
  const symbol = findAliased(named, questions.index) ?? named;
  // Whoever asks about an inherited `Sparse.forward` has an object of that class.
  const inherited = findInherited(name, questions.index);
  const heir = inherited && questions.index.ownerOf(inherited.method) !== inherited.heir ? inherited.heir : undefined;
  const isApplied = symbol.name === 'forward' && [name, named.value].some((text) => text?.endsWith('.apply'));
  const trace = traceGiven(questions, symbol, values, {
    presumed: heir && {'type(self)': heir.qualified},
    backward: isApplied ? backwardOf(symbol, questions) : undefined,
  });
  return {
    toJson: () => toAnswer(questions, symbol, trace),
    toText: (brevity) =>
      writeMarkdown(
        explain(questions, symbol, toOutline(trace, questions.book), brevity, Object.keys(values).length > 0),
      ),
  };
}
