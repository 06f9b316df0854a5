import {fileURLToPath} from 'node:url';
import {Language, Parser, type Tree} from 'web-tree-sitter';
import {LimitError} from '../model/diagnostics.js';
import type {LanguageId} from '../model/types.js';
import type {Budget} from './budget.js';

const parsers = new Map<LanguageId, Promise<Parser>>();
let runtime: Promise<void> | undefined;

async function createParser(language: LanguageId): Promise<Parser> {
  await (runtime ??= Parser.init());
  const grammar = await Language.load(
    fileURLToPath(new URL(`../grammars/tree-sitter-${language}.wasm`, import.meta.url)),
  );
  return new Parser().setLanguage(grammar);
}

export function loadParser(language: LanguageId): Promise<Parser> {
  if (!parsers.has(language)) parsers.set(language, createParser(language));
  return parsers.get(language)!;
}

/** tree-sitter reports its progress after this many operations. */
const STEPS_PER_REPORT = 100;

/** Parses the text, lends the tree to `read`, and frees it. */
export function withTree<T>(parser: Parser, text: string, budget: Budget, read: (tree: Tree) => T): T {
  let steps = 1;
  const tree = parser.parse(text, null, {progressCallback: () => budget.lacks((steps += STEPS_PER_REPORT))});
  if (!tree) parser.reset();
  try {
    budget.spend(steps);
    return read(tree!);
  } finally {
    tree?.delete();
  }
}

export function tooDeep(maxNesting: number, line: number): LimitError {
  return new LimitError(`its code nests more than ${maxNesting} deep (option "maxNesting")`, line);
}
