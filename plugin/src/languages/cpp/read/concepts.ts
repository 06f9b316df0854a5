import type {Declaration} from '../../../facts/file.js';
import type {Span} from '../preprocess/tokens.js';
import type {Stream} from '../syntax/stream.js';

/** The members that `concept Tiled = requires { T::rows; typename T::Row; }` asks for. None where it asks anything else. */
export function readDemands(stream: Stream, {from, to}: Span, {templateParams}: Declaration): string[] {
  const words = stream.tokens.slice(from, to).map(({text}) => text);
  const statements = /^requires \{ (.*); \}$/.exec(words.join(' '))?.[1]!.split('; ') ?? [];
  const members = statements.map((statement) => /^(?:typename )?(\w+) :: (\w+) $/.exec(statement));
  return members.every((match) => match?.[1] === templateParams?.[0]?.name) ? members.map((match) => match![2]!) : [];
}
