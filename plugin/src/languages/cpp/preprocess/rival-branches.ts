/** Decides which branches of an `#if` are parsed, where it has several. */
import {addAll, highest} from '../../../model/collections.js';
import {makeToken, type Origin, type Span, type Token} from './tokens.js';

function bracesOpenedBy(tokens: Token[], {from, to}: Span): number {
  return tokens.slice(from, to).reduce((count, {text}) => count + Number(text === '{') - Number(text === '}'), 0);
}

/** Whether a branch is only a part of a declaration: `template <class T,`, a variable's `{1, 2};`, or a constructor's last `size{n}`. */
function continuesOneConstruct(tokens: Token[], from: number, to: number): boolean {
  const [first, last] = [tokens[from]!.text, tokens[to - 1]!.text];
  if (first === 'template') return last === ',';
  return first === '{'
    ? last === ';'
    : last === '}' && tokens[from + 1]?.text === '{' && /^(?!else|do|try|namespace)\w+$/.test(first);
}

/** `void f() #if A {...} #else {...} #endif` has two bodies, where the two blocks after `if (a)` can both be read. */
function isFunctionBody(tokens: Token[], from: number): boolean {
  return (
    tokens[from]!.text === '{' &&
    /^(\)|const|noexcept|override|final)$/.test(tokens[from - 1]?.text ?? '') &&
    !followsHead(tokens, from)
  );
}

/** Whether `if (a)`, `for (...)` or `else` stands right before this place. */
function followsHead(tokens: Token[], from: number): boolean {
  if (tokens[from - 1]?.text !== ')') return tokens[from - 1]?.text === 'else';
  let i = from - 1;
  for (let depth = 0; i > 0; i--) {
    depth += Number(tokens[i]!.text === ')') - Number(tokens[i]!.text === '(');
    if (depth === 0) break;
  }
  return /^(if|for|while|constexpr)$/.test(tokens[i - 1]?.text ?? '');
}

/** `f(x);` or `{ ... }` */
function isOneStatement(tokens: Token[], {from, to}: Span): boolean {
  for (let [i, depth] = [from, 0]; i < to - 1; i++) {
    const {kind, text} = tokens[i]!;
    if (kind === 'punctuation') depth += Number('({'.includes(text)) - Number(')}'.includes(text));
    if (depth === 0 && (text === ';' || (text === '}' && tokens[i + 1]!.text !== ';'))) return false;
  }
  // An `else` after the `#endif` would belong to such an `if`.
  return /^[;}]$/.test(tokens[to - 1]!.text) && tokens[from]!.text !== 'if';
}

/** In `if (a)  #if A  f();  #else  g();  #endif`, both calls stand under the `if`. */
function addBraces(tokens: Token[], from: number): void {
  const brace = (text: string, {at}: Token): Token => makeToken('punctuation', text, at, true, {isLowered: true});
  tokens.splice(from, 0, brace('{', tokens[from - 1]!));
  tokens.push(brace('}', tokens.at(-1)!));
}

/** Whether a branch can stand beside its rivals: it closes what it opens, and ends where a statement or list item does. */
function standsAlone(tokens: Token[], from: number, to: number): boolean {
  let depth = 0;
  for (let i = from; i < to && depth >= 0; i++) {
    const {kind, text} = tokens[i]!;
    if (kind === 'punctuation') depth += '({['.includes(text) ? 1 : ')}]'.includes(text) ? -1 : 0;
  }
  return (
    depth === 0 &&
    /^([;},:]|[A-Z_][A-Z_\d]*)$/.test(tokens[to - 1]!.text) &&
    !/^(else|=)$/.test(tokens[from]!.text) &&
    !continuesOneConstruct(tokens, from, to)
  );
}

/** `#if A  if (a) {...} else  #else  if (b) {...} else  #endif` reads as one chain. */
function isLinkOfChain(tokens: Token[], span: Span): boolean {
  return tokens[span.from]!.text === 'if' && tokens[span.to - 1]!.text === 'else' && bracesOpenedBy(tokens, span) === 0;
}

function mark(tokens: Token[], from: number, to: number, news: Origin): void {
  for (let i = from; i < to; i++) tokens[i] = {...tokens[i]!, origin: {...tokens[i]!.origin, ...news}};
}

/**
 * Keeps every branch, except where the branches are rival halves of one construct, such as two first lines for one
 * body. There only one is kept, and the others are returned as `dropped`.
 */
export function chooseBranches(marked: Token[]): {tokens: Token[]; dropped: Token[]} {
  const tokens: Token[] = [];
  const dropped: Token[] = [];
  const open: number[][] = [];
  const close = (starts: number[]): void => {
    const filled = starts
      .map((from, i): Span => ({from, to: starts[i + 1] ?? tokens.length}))
      .filter(({from, to}) => to > from);
    if (filled.length < 2) return;
    // The items of `{32, #if A 8, #else 4, #endif}` are all read, and no build has them all.
    for (const {from, to} of filled)
      if (!tokens.slice(from, to).some(({text}) => text === ';' || text === '}'))
        mark(tokens, from, to, {isUnsure: true});
    // After `int n =` or `return`, each branch is another value for one statement.
    const isWhole =
      !/^(=|return|\?)$/.test(tokens[starts[0]! - 1]?.text ?? '') &&
      !isFunctionBody(tokens, filled[0]!.from) &&
      filled.every(({from, to}) => standsAlone(tokens, from, to));
    if (isWhole && followsHead(tokens, starts[0]!) && filled.every((span) => isOneStatement(tokens, span)))
      addBraces(tokens, starts[0]!);
    if (isWhole) return;
    if (filled.every((span) => isLinkOfChain(tokens, span)))
      return mark(tokens, filled[0]!.from, filled[0]!.from + 1, {isRehashed: true});
    // `#if DIM == 3  for (...) {  #else ...` is closed under a later `#if`. Both must keep the branch with the brace.
    const kept = highest(filled, (span) => Math.abs(bracesOpenedBy(tokens, span)))[0]!;
    const first = filled[0]!.from;
    addAll(dropped, tokens.splice(kept.to));
    addAll(dropped, tokens.splice(first, kept.from - first));
  };
  marked.forEach((token) => {
    if (token.kind !== 'branch') tokens.push(token);
    else if (token.text === '#if') open.push([tokens.length]);
    else if (token.text === '#else') open.at(-1)?.push(tokens.length);
    else close(open.pop() ?? []);
  });
  return {tokens, dropped};
}
