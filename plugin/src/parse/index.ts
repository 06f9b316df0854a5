import type {Parser} from 'web-tree-sitter';
import type {Dialect} from '../dialects/dialect.js';
import {dialectOfPath} from '../dialects/index.js';
import {skippedFacts, type FileFacts} from '../facts/file.js';
import {LimitError} from '../model/diagnostics.js';
import type {ParseOptions} from '../model/options.js';
import type {LanguageId} from '../model/types.js';
import {readCpp, type ProjectView} from './cpp/index.js';
import {loadParser, tooDeep} from './grammars.js';
import {readPython} from './python/index.js';

type Reader = (parser: Parser, text: string, options: ParseOptions, byPath: Dialect, project: ProjectView) => FileFacts;

const READERS: Record<LanguageId, Reader> = {cpp: readCpp, python: readPython};

/** One file's facts. A file past a limit gives a diagnostic and nothing else. */
export async function parseFile(
  path: string,
  text: string,
  project: ProjectView,
  options: ParseOptions,
): Promise<FileFacts> {
  const dialect = dialectOfPath(path)!;
  const parser = await loadParser(dialect.language.id);
  try {
    return READERS[dialect.language.id](parser, text, options, dialect, project);
  } catch (error) {
    // One expression of thousands of operands nests without a bracket.
    if (error instanceof RangeError) return skippedFacts(dialect.id, tooDeep(options.maxNesting, 1).message);
    if (error instanceof LimitError) return skippedFacts(dialect.id, error.message, error.line);
    throw error;
  }
}
