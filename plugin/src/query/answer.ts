/** What a function runs and refuses for some given values. */
import {unique} from '../model/collections.js';
import {UsageError} from '../model/diagnostics.js';
import {skippedFilesOf, type RefSymbol} from '../model/reference.js';
import {nameOfPlace, seenOf} from './book.js';
import {Given, type GivenValues} from './given.js';
import {spellCondition} from './logic.js';
import {toOutline} from './outline.js';
import type {Questions} from './questions.js';
import {leavesOf, trace, WHOLE, type Trace} from './trace.js';

const MOST_SUGGESTED = 30;
const NOTHING: Trace = {runs: [], refusals: []};

/** Throws if a given name is neither a parameter nor anything that a condition tests. A `presumed` one need be neither. */
export function traceGiven({book}: Questions, symbol: RefSymbol, values: GivenValues, presumed?: GivenValues): Trace {
  const follow = (given: Given): Trace =>
    symbol.plan === undefined ? NOTHING : trace(book, symbol.plan, given, WHOLE);
  const given = new Given({...presumed, ...values});
  const result = follow(given);
  const isParam = (name: string): boolean => !!symbol.params?.some((param) => param.name === name);
  // One value may rule out the branch that tests another.
  const isTested = (name: string): boolean => {
    const alone = new Given({[name]: values[name]!});
    follow(alone);
    return alone.used.has(name);
  };
  const stray = Object.keys(values).find((name) => !given.used.has(name) && !isParam(name) && !isTested(name));
  if (stray === undefined) return result;
  const names = toOutline(follow(new Given({})), book).terms.map(({name}) => name);
  const more = names.length > MOST_SUGGESTED ? `, and ${names.length - MOST_SUGGESTED} more` : '';
  throw new UsageError(
    `Nothing in ${symbol.title} tests "${stray}". ${names.length > 0 ? `Its conditions test: ${names.slice(0, MOST_SUGGESTED).join(', ')}${more}.` : 'It has no conditions.'}`,
  );
}

/** What `warpdoc explain --format json` prints. */
export function toAnswer({index, book}: Questions, symbol: RefSymbol, {runs, refusals}: Trace): object {
  const leaves = leavesOf(runs);
  return {
    id: symbol.id,
    name: symbol.qualified,
    at: `${index.fileOf(symbol).path}:${symbol.line}`,
    runs: leaves.flatMap(({run, when, isBackward, isRepeated}): object[] => {
      const rest = {
        when: spellCondition(when),
        backward: isBackward,
        repeated: isRepeated,
        at: nameOfPlace(book, run.at).text,
      };
      if (run.kind === 'library') return [{name: run.name, library: run.library, ...rest}];
      if (run.kind !== 'launch') return [];
      const {qualified, id} = index.symbol(run.kernel);
      const args = run.arguments?.filter(Boolean).join(', ');
      return [
        {
          name: qualified,
          kernel: id,
          arguments: args,
          threadsPerBlock: run.threads,
          seen: seenOf(book, run.kernel, run.arguments),
          ...rest,
        },
      ];
    }),
    refusals: refusals.map(({context, causes, message, isCertain, isBackward, at}) => ({
      message,
      when: spellCondition([...context, ...causes]),
      certain: isCertain,
      backward: isBackward,
      at: nameOfPlace(book, at).text,
    })),
    incomplete: unique([
      ...(leaves.length === 0 ? skippedFilesOf(index.reference).map((file) => `${file} was skipped`) : []),
      ...leaves.flatMap(({run}) => {
        const reason =
          run.kind === 'call'
            ? `the call of \`${book.data.symbols[book.data.plans[run.plan]!.symbol]!.text}\` was not followed`
            : run.kind === 'open'
              ? `it launches whichever kernel is in \`${run.name}\``
              : run.kind === 'gap' && run.reason;
        return reason ? `${reason} (${nameOfPlace(book, run.at).text})` : [];
      }),
    ]),
  };
}
