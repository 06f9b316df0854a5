import type {Dialect} from '../../../dialects/dialect.js';
import type {Mentions} from '../../../facts/file.js';
import type {Span} from '../preprocess/tokens.js';
import {skipMasked} from '../syntax/dispensable.js';

import type {Stream} from '../syntax/stream.js';
import {IS_KEYWORD} from '../preprocess/vocabulary.js';

function isMember(stream: Stream, i: number): boolean {
  const before = stream.text(i - 1);
  return before === '.' || before === '->' || (before === '::' && stream.text(i - 2) === '>');
}

/** The names in the spans, outside `declared`, each with its first line. `threadIdx.x` is kept whole. */
export function findMentions(stream: Stream, spans: Span[], declared: ReadonlySet<string>, dialect: Dialect): Mentions {
  const {tokens} = stream;
  const found = new Set<string>();
  const lines: number[] = [];
  for (let n = 0; n < spans.length; n++) {
    for (let i = spans[n]!.from, to = Math.min(spans[n]!.to, tokens.length); i < to; i++) {
      let name = tokens[i]!.text;
      if (
        tokens[i]!.kind !== 'word' ||
        tokens[i]!.traits & IS_KEYWORD ||
        declared.has(name) ||
        isMember(stream, i) ||
        (tokens[i]!.traits !== 0 && skipMasked(stream, i, dialect) !== undefined)
      )
        continue;
      const start = i;
      for (; stream.text(i + 1) === '::' && tokens[i + 2]?.kind === 'word' && stream.text(i + 2) !== 'template'; i += 2)
        name += `::${stream.text(i + 2)}`;
      if (stream.text(i + 1) === '.' && /^[xyz]$/.test(stream.text(i + 2))) name += `.${stream.text(i + 2)}`;
      if (found.size < found.add(name).size) lines.push(stream.line(start));
    }
  }
  // An array that was pushed to has room to spare, and these are kept.
  return {names: [...found], lines: lines.slice()};
}
