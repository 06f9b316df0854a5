import {LimitError} from '../model/diagnostics.js';
import type {ParseOptions} from '../model/options.js';
import {readCpp, type ProjectView} from './cpp/index.js';
import {dialectOfPath} from '../dialects/index.js';
import {skippedFacts, type FileFacts} from '../facts/file.js';
import {loadParser, tooDeep} from './grammars.js';
import {readPython} from './python/index.js';

/** One file's facts. A file past a limit gives a diagnostic and nothing else. */
export async function parseFile(
  path: string,
  text: string,
  project: ProjectView,
  options: ParseOptions,
): Promise<FileFacts> {
  const dialect = dialectOfPath(path)!;
  const parser = await loadParser(dialect.language);
  try {
    return dialect.language === 'python'
      ? readPython(parser, text, options)
      : readCpp(parser, text, dialect, project, options);
  } catch (error) {
    // One expression of thousands of operands nests without a bracket.
    if (error instanceof RangeError) return skippedFacts(dialect.id, tooDeep(options.maxNesting, 1).message);
    if (error instanceof LimitError) return skippedFacts(dialect.id, error.message, error.line);
    throw error;
  }
}
