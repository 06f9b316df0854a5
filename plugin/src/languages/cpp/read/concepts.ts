import type {Declaration} from '../../../facts/file.js';
import type {Span} from '../preprocess/tokens.js';
import type {Stream} from '../syntax/stream.js';

/** The members that `concept Tiled = requires { T::rows; typename T::Row; }` asks for. None where it asks anything else.
 * A type that has them is taken to meet the concepts before them too: `Layout<T> && requires { ... }`. */
export function readDemands(stream: Stream, {from, to}: Span, {templateParams}: Declaration): string[] {
  const words = stream.tokens.slice(from, to).map(({text}) => text);
  const statements = /^(?:[\w :]+< \w+ > && )*requires \{ (.*); \}$/.exec(words.join(' '))?.[1]!.split('; ') ?? [];
  const members = statements.map((statement) => /^(?:typename )?(\w+) :: (\w+) $/.exec(statement));
  return members.every((match) => match?.[1] === templateParams?.[0]?.name) ? members.map((match) => match![2]!) : [];
}
