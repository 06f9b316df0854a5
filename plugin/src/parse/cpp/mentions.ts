import type {Dialect} from '../dialects/dialect.js';
import type {Mention} from '../facts.js';
import type {Span} from './lexer.js';
import {skipMasked} from './dispensable.js';
import {startsName} from './names.js';
import type {Stream} from './stream.js';

/** The names in the spans, outside `declared`, each with its first line. `threadIdx.x` is kept whole. */
export function findMentions(
  stream: Stream,
  spans: Span[],
  declared: (name: string) => boolean,
  dialect: Dialect,
): Mention[] {
  const found = new Map<string, number>();
  for (const {from, to} of spans) {
    for (let i = from; i < to; i++) {
      if (stream.tokens[i]?.kind !== 'word' || !startsName(stream, i)) continue;
      const before = stream.text(i - 1);
      if (before === '.' || before === '->' || (before === '::' && stream.text(i - 2) === '>')) continue;
      const start = i;
      let name = stream.text(i);
      if (declared(name) || skipMasked(stream, i, dialect) !== undefined) continue;
      for (
        ;
        stream.text(i + 1) === '::' && stream.tokens[i + 2]?.kind === 'word' && stream.text(i + 2) !== 'template';
        i += 2
      )
        name += `::${stream.text(i + 2)}`;
      if (stream.text(i + 1) === '.' && /^[xyz]$/.test(stream.text(i + 2))) name += `.${stream.text(i + 2)}`;
      if (!found.has(name)) found.set(name, stream.line(start));
    }
  }
  return [...found];
}
