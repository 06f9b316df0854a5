import type {Lambda, Local} from '../../../facts/body.js';
import type {Declaration, Param} from '../../../facts/file.js';
import {namedType} from '../../../facts/types.js';
import {unique} from '../../../model/collections.js';
import type {BodyBuilder} from '../../body-builder.js';
import type {Span} from '../preprocess/tokens.js';
import {makeWord} from '../syntax/names.js';
import type {StatementParser} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import type {FileContext} from './context.js';
import {readParams, readSpecifiers} from './declarators.js';

/** The variables of the function around it that a lambda's body names. */
function capturesOf(stream: Stream, block: Span, own: string[], outer: BodyBuilder): Param[] {
  const names = stream.tokens
    .slice(block.from, block.to)
    .filter(({kind}, i) => kind === 'word' && !/^(\.|->|::)$/.test(stream.text(block.from + i - 1)))
    .map(({text}) => text)
    .filter((text) => !own.includes(text));
  // Of `#if GPU  double w;  #else  double w[16];`, the first is the one that is documented.
  const firstRivalOf = (index: number): Local => {
    const local = outer.body.locals[index]!;
    return local.rival === undefined || !local.condition ? local : firstRivalOf(local.rival);
  };
  return unique(names.flatMap((name) => outer.find(name) ?? []))
    .sort((a, b) => a - b)
    .map((index) => firstRivalOf(index))
    .map(({name, type = namedType('auto')}) => ({name, type, isCaptured: true}));
}

/** Tells whether `[=, &total]` or `[&, n]` copies the variable of a name. */
export function copiesIn(stream: Stream, captures: Span): (name: string) => boolean {
  const listed = stream
    .splitAtCommas(stream.inside(captures.from))
    .map((span) => stream.spell(span).replaceAll(' ', ''));
  return (name) => listed.includes(name) || (listed.includes('=') && !listed.includes(`&${name}`));
}

/** What stands before a lambda's parameters: `[=] __device__`. */
function introducerOf(lambda: Syntax): Span {
  return {from: lambda.from, to: (lambda.field('declarator')?.field('parameters') ?? lambda.field('body')!).from};
}

/** What the qualifiers after a lambda's captures make it. They may be macros from outside the project: `[=] MY_DEVICE (int i)`. */
export function markOf(reader: StatementParser, lambda: Syntax): Lambda['markedAs'] {
  const span = {from: lambda.field('captures')!.to, to: introducerOf(lambda).to};
  const words = reader.stream.tokens
    .slice(span.from, span.to)
    .map(({text}, i) => makeWord('x', span.from + i, span.from + i + 1, text));
  const {role} = readSpecifiers(reader, span, words);
  return role === 'device' || role === 'host-device' ? role : undefined;
}

/** A lambda as device code of its own, without its body. The comment above its statement describes it. `ownNames` hide the variables around it. */
export function declareLambda(
  {reader, annotator}: FileContext,
  outer: BodyBuilder,
  lambda: Syntax,
  statement: number,
  ownNames: string[],
): Declaration {
  const {stream, dialect} = reader;
  const block = lambda.field('body')!;
  const list = lambda.field('declarator')?.field('parameters');
  const own = list ? readParams(reader, list).params : [];
  // Where a parameter gives a thread its index, a kernel's first one does, even if it is written `auto i`.
  if (dialect.indexParam && own[0]) own[0].isIndex = true;
  const first = Math.min(stream.line(statement), stream.line(lambda.from));
  return {
    kind: 'function',
    markedAs: markOf(reader, lambda) ?? 'device',
    name: '',
    scope: '',
    ...annotator.describe({from: statement, to: statement + 1}),
    line: stream.line(lambda.from),
    lines: [first, Math.max(first, stream.line(lambda.to - 1))],
    span: stream.offsetsOf(lambda),
    docAt: stream.tokens[statement]!.origin.isMade ? undefined : stream.at(statement),
    isMacroMade: stream.tokens.slice(block.from, block.to).every(({origin}) => origin.isMade) || undefined,
    head: stream.asWritten(introducerOf(lambda)),
    params: [...own, ...capturesOf(stream, block, ownNames, outer)],
    launchBounds: readSpecifiers(reader, {from: list?.to ?? lambda.from, to: block.from}).launchBounds,
  };
}
