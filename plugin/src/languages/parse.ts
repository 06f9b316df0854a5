import {skippedFacts, type FileFacts} from '../facts/file.js';
import {dialectOfPath} from '../libraries/index.js';
import type {Dialect} from '../meaning/dialect.js';
import {LimitError} from '../model/diagnostics.js';
import type {ParseOptions} from '../model/options.js';
import type {ProjectView} from './cpp/read/file.js';
import {toEmbedded} from './embedded.js';
import {loadParser, tooDeep} from './grammars.js';
import {languageOf} from './index.js';

/** One file's facts. A file past a limit gives a diagnostic and nothing else. */
export async function parseFile(
  path: string,
  text: string,
  project: ProjectView,
  options: ParseOptions,
): Promise<FileFacts> {
  const dialect = dialectOfPath(path)!;
  const read = async (source: string, as: Dialect, view: ProjectView = project): Promise<FileFacts> =>
    languageOf(as).read(await loadParser(as.language.id), source, options, as, view);
  try {
    const {strings = [], ...facts}: FileFacts = await read(text, dialect);
    // A file that is `R"(...)"` and no more is there to be included as a string.
    const isAllString = strings.length > 0 && !dialect.isHost && facts.declarations.length === 0;
    for (const literal of strings) {
      const embedded = toEmbedded(literal, text, isAllString ? dialect : undefined);
      if (!embedded) continue;
      // No macro is expanded in what a macro turns into a string. Editors are often told `#define kernel`.
      const view = literal[0]!.isStringified ? {...project, table: new Map(), visible: []} : project;
      const inner = await read(embedded.text, embedded.dialect, view);
      facts.problems.push(...inner.problems.filter(({rule}) => !embedded.hasPlaceholders || rule === 'unread-kernel'));
      (facts.embedded ??= []).push({...inner, strings: undefined});
    }
    return facts;
  } catch (error) {
    // One expression of thousands of operands nests without a bracket.
    if (error instanceof RangeError) return skippedFacts(dialect.id, tooDeep(options.maxNesting, 1).message);
    if (error instanceof LimitError) return skippedFacts(dialect.id, error.message, error.line);
    throw error;
  }
}
