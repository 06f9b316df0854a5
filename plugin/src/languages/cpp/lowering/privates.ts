/** The variables from outside a region of which it uses only its own copies. They are neither its inputs nor its outputs. */
import {groupBy} from '../../../model/collections.js';
import type {Span, Token} from '../preprocess/tokens.js';
import {inside, splitAt} from './lowering.js';
import {outerMovesIn} from './moves.js';
import type {Pragma} from './pragmas.js';
import {endOfStatement} from './statements.js';

/** `i` and `j` in `for (i = 0, j = n; …)`, whose earlier values are never seen. */
function countersAt(tokens: Token[], loop: number): string[] {
  const starts = splitAt(',', splitAt(';', inside(tokens, loop + 1))[0]!);
  return starts.flatMap(([name, sign, ...value]) =>
    sign?.text === '=' && !value.some(({text}) => text === name!.text) ? name!.text : [],
  );
}

/** `pragmas` are the region's own directives and those inside it. */
export function privatesOf(pragmas: Pragma[], tokens: Token[], {from, to}: Span): string[] {
  const places = Array.from({length: to - from}, (_, i) => from + i);
  const moves = pragmas.flatMap((pragma) =>
    outerMovesIn(pragma, pragmas).map((move) => ({...move, start: pragma.before})),
  );
  const scopes = [
    ...moves.filter(({clause}) => clause === 'private'),
    ...places.flatMap((start) =>
      tokens[start]!.text === 'for' ? countersAt(tokens, start).map((name) => ({name, start})) : [],
    ),
  ].map(({name, start}) => ({name, start, end: endOfStatement(tokens, start)}));
  const uses = groupBy(places, (i) => (/^(\.|->|::)$/.test(tokens[i - 1]?.text ?? '') ? '' : tokens[i]!.text));
  return [...groupBy(scopes, ({name}) => name)].flatMap(([name, own]) => {
    const isMoved = moves.some((move) => move.name === name && move.clause !== 'private');
    const isCovered = (use: number): boolean => own.some(({start, end}) => start <= use && use < end);
    return !isMoved && (uses.get(name) ?? []).every(isCovered) ? name : [];
  });
}
