import type {BodyBuilder} from '../../body-builder.js';
import type {Declaration, Param} from '../../../facts/file.js';
import {readParams, readSpecifiers, templateArgsOf} from './declarators.js';
import type {FileContext} from './functions.js';
import type {Word} from '../syntax/names.js';
import type {Syntax} from '../syntax/syntax.js';

/**
 * The kernel that a launched lambda is, without its body. What it captures from `host` counts among its parameters.
 * It is named by the launch, as in `parallel_for<class scale>`, or else after `host`.
 */
export function toInlineKernel(
  {reader, annotator}: FileContext,
  host: Declaration,
  locals: BodyBuilder,
  lambda: Syntax,
  taker: Word,
  statement: number,
): Declaration {
  const {stream} = reader;
  const block = lambda.field('body')!;
  const list = lambda.field('declarator')?.field('parameters');
  const own = list ? readParams(reader, list).params : [];
  const named = stream.tokens
    .slice(block.from, block.to)
    .filter(({kind}, i) => kind === 'word' && !/^(\.|->|::)$/.test(stream.text(block.from + i - 1)));
  const captured = [
    ...new Set(named.flatMap(({text}) => (own.some(({name}) => name === text) ? [] : (locals.find(text) ?? [])))),
  ]
    .sort((a, b) => a - b)
    .map((index): Param => ({
      name: locals.body.locals[index]!.name,
      type: locals.body.locals[index]!.type,
      isCaptured: true,
    }));
  const given = /^(?:class |struct )?(?:\w+::)*(\w+)/.exec(templateArgsOf(stream, taker)?.[0] ?? '')?.[1];
  const isOwnName = given && !host.templateParams?.some(({name}) => name === given);
  const {scope, parent, template, templateParams, isInternal, isHidden} = host;
  const first = Math.min(stream.line(statement), stream.line(lambda.from));
  return {
    kind: 'function',
    role: 'kernel',
    name: isOwnName ? given : host.name,
    scope,
    parent,
    template,
    templateParams,
    isInternal,
    isHidden,
    ...annotator.describe({from: statement, to: statement + 1}),
    line: stream.line(lambda.from),
    lines: [first, Math.max(first, stream.line(lambda.to - 1))],
    docAt: stream.text(statement) === '[' || stream.tokens[statement]!.origin.isMade ? undefined : stream.at(statement),
    silenced: host.silenced,
    isInline: true,
    head: taker.name,
    params: [
      ...own.map((param, i) => (i === 0 && taker.name !== 'single_task' ? {...param, isIndex: true} : param)),
      ...captured,
    ],
    launchBounds: readSpecifiers(reader, {from: list?.to ?? lambda.from, to: block.from}).launchBounds,
  };
}
