import {UsageError} from '../model/diagnostics.js';
import type {Step} from '../model/plans.js';
import type {RefSymbol} from '../model/reference.js';
import {Given, type GivenValues} from './given.js';
import {toOutline} from './outline.js';
import type {Questions} from './questions.js';
import {withoutBrackets} from './spelling.js';
import {trace, WHOLE, type Trace} from './trace.js';

const MOST_SUGGESTED = 30;
const NOTHING: Trace = {runs: [], refusals: []};

/** An op's schema may call a parameter `as_float`, where its function has `asFloat` in that place. */
function byFunctionNames({book}: Questions, {op, plan}: RefSymbol, values: GivenValues): GivenValues {
  if (!op?.schema || plan === undefined) return values;
  const params = book.paramsOf(plan);
  const list = withoutBrackets(/\((.*)\)\s*->/.exec(op.schema)?.[1]?.replace(/\[[^\]]*\]/g, '') ?? '');
  const names = list.split(',').flatMap((param) => /\s(\w+)\s*(=|$)/.exec(param)?.[1] ?? []);
  const rename = (name: string): string =>
    names.length === params.length && !params.includes(name) ? (params[names.indexOf(name)] ?? name) : name;
  return Object.fromEntries(Object.entries(values).map(([term, value]) => [term.replace(/^\w+/, rename), value]));
}

/** Throws if a given name is neither a parameter nor anything that a condition tests. A `presumed` one need be neither. */
export function traceGiven(
  questions: Questions,
  symbol: RefSymbol,
  written: GivenValues,
  {presumed, backward}: {presumed?: GivenValues; backward?: Step & {kind: 'call'}} = {},
): Trace {
  const {book} = questions;
  const values = byFunctionNames(questions, symbol, written);
  const follow = (given: Given): Trace => {
    if (symbol.plan !== undefined) return trace(book, symbol.plan, given, WHOLE, backward);
    // A forward pass may be plain PyTorch, with kernels only in its backward pass.
    const own = backward && trace(book, backward.plan, given, WHOLE);
    return own ? {...own, runs: [{...backward, runs: own.runs}]} : NOTHING;
  };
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
