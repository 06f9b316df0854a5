/** Notices GPU code that faults of syntax have kept from being read, so that no count of kernels passes for whole. */
import type {Dialect} from '../../meaning/dialect.js';
import type {Declaration, FileFacts} from '../../facts/file.js';
import {lex} from './preprocess/lexer.js';
import type {Token} from './preprocess/tokens.js';
import type {Stream} from './syntax/stream.js';

/** `kernel` is a qualifier in OpenCL only before a type, and Metal's `[[kernel]]` has brackets. */
function markOf(tokens: Token[], i: number, {qualifiers = {}}: Dialect): 'kernel' | 'device' | undefined {
  const {kind, text} = tokens[i]!;
  const meaning = kind === 'word' && Object.hasOwn(qualifiers, text) ? qualifiers[text] : undefined;
  const isQualifier = text.startsWith('_') || tokens[i + 1]?.text === 'void';
  return isQualifier && (meaning === 'kernel' || meaning === 'device') ? meaning : undefined;
}

/** The lines on which a qualifier belongs to something that was read. */
function linesOfHeads(declarations: Declaration[]): Set<number> {
  const lines = new Set<number>();
  for (const {kind, markedAs, line, lines: span} of declarations.flatMap((own) => [
    own,
    ...(own.lambdaFunctions ?? []),
  ]))
    for (let i = span[0]; i <= (kind === 'class' || markedAs === 'host' ? line : span[1]); i++) lines.add(i);
  return lines;
}

/** `template __global__ void scale<float>(float*);` and `friend __global__ void scale();` define nothing. */
function definesNothing(stream: Stream, mark: number): boolean {
  const rest = {from: mark, to: stream.tokens.length};
  const end = stream.find(rest, ';');
  return stream.find({from: mark, to: end}, '{') === end;
}

/** The first line of the file from which on a kernel or a device function may have been lost. `unclosed` is the text of a comment that never ends. */
export function findLostKernel(
  stream: Stream,
  {declarations, problems}: FileFacts,
  dialect: Dialect,
  unclosed: {at: number; text: string} | undefined,
): number | undefined {
  const mayHoldKernel = (tokens: Token[]): boolean =>
    !dialect.isHost || tokens.some((_, i) => markOf(tokens, i, dialect));
  const brace = stream.strays.find(({text}) => text === '{');
  if (brace && mayHoldKernel(stream.tokens)) return stream.lines.lineAt(brace.at);
  if (unclosed && mayHoldKernel(lex(unclosed.text.replaceAll('/*', '  ')).tokens))
    return stream.lines.lineAt(unclosed.at);
  const main = dialect.isShading
    ? stream.tokens.findIndex(({text}, i) => text === 'main' && stream.text(i - 1) === 'void')
    : -1;
  if (main >= 0 && !declarations.some(({name}) => name === 'main')) return stream.line(main);
  let read: Set<number> | undefined;
  const lost = stream.tokens.findIndex(({traits}, i) => {
    const mark = traits === 0 ? undefined : markOf(stream.tokens, i, dialect);
    // The methods of a class inside a function have no entries, and are not missed.
    if (!mark || (mark === 'device' && problems.length === 0)) return false;
    return !(read ??= linesOfHeads(declarations)).has(stream.line(i)) && !definesNothing(stream, i);
  });
  return lost < 0 ? undefined : stream.line(lost);
}
