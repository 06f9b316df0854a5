import type {Dialect} from '../../../meaning/dialect.js';
import type {Mention} from '../../../facts/file.js';
import type {Span} from '../preprocess/tokens.js';
import {IS_KEYWORD} from '../preprocess/vocabulary.js';
import {skipMasked} from '../syntax/dispensable.js';
import type {Stream} from '../syntax/stream.js';

function isMember(stream: Stream, i: number): boolean {
  const before = stream.text(i - 1);
  return before === '.' || before === '->' || (before === '::' && stream.text(i - 2) === '>');
}

/** The names in the spans, outside `declared`. `threadIdx.x` is kept whole. `lambdas` are the spans of those in a body, outermost first. */
export function findMentions(
  stream: Stream,
  spans: Span[],
  declared: ReadonlySet<string>,
  dialect: Dialect,
  lambdas: Span[] = [],
): Mention[] {
  const {tokens} = stream;
  const found = new Map<string, Mention>();
  for (const {from, to} of spans) {
    for (let i = from; i < Math.min(to, tokens.length); i++) {
      const {kind, text, traits} = tokens[i]!;
      if (
        kind !== 'word' ||
        traits & IS_KEYWORD ||
        declared.has(text) ||
        isMember(stream, i) ||
        skipMasked(stream, i, dialect) !== undefined
      )
        continue;
      const start = i;
      let name = text;
      for (; stream.text(i + 1) === '::' && tokens[i + 2]?.kind === 'word' && stream.text(i + 2) !== 'template'; i += 2)
        name += `::${stream.text(i + 2)}`;
      if (stream.text(i + 1) === '.' && /^[xyz]$/.test(stream.text(i + 2))) name += `.${stream.text(i + 2)}`;
      const lambda = lambdas.findLastIndex((span) => span.from <= start && start < span.to);
      const key = lambda < 0 ? name : `${name} ${lambda}`;
      if (!found.has(key)) found.set(key, {name, line: stream.line(start), ...(lambda >= 0 && {lambda})});
    }
  }
  return [...found.values()];
}
