import {fileURLToPath} from 'node:url';
import {Language, Parser, type Tree} from 'web-tree-sitter';
import {LimitError} from '../model/diagnostics.js';
import type {Language as LanguageName} from './dialects/dialect.js';

const parsers = new Map<LanguageName, Promise<Parser>>();
let runtime: Promise<void> | undefined;

async function createParser(language: LanguageName): Promise<Parser> {
  await (runtime ??= Parser.init());
  const grammar = await Language.load(
    fileURLToPath(new URL(`../grammars/tree-sitter-${language}.wasm`, import.meta.url)),
  );
  return new Parser().setLanguage(grammar);
}

export function loadParser(language: LanguageName): Promise<Parser> {
  if (!parsers.has(language)) parsers.set(language, createParser(language));
  return parsers.get(language)!;
}

/** The time that one file may take. */
export class Deadline {
  private readonly end: number;
  private steps = 0;

  constructor(private readonly seconds: number) {
    this.end = performance.now() + seconds * 1000;
  }

  get isPast(): boolean {
    return performance.now() > this.end;
  }

  /** For steps too short and too many to read the clock at each. */
  checkNowAndThen(): void {
    if (this.steps++ % 32 === 0) this.check();
  }

  check(): void {
    if (this.isPast) throw new LimitError(`reading it takes over ${this.seconds} seconds (option "maxParseSeconds")`);
  }
}

/** Parses the text, lends the tree to `read`, and frees it. */
export function withTree<T>(parser: Parser, text: string, deadline: Deadline, read: (tree: Tree) => T): T {
  const tree = parser.parse(text, null, {progressCallback: () => deadline.isPast});
  if (!tree) parser.reset();
  try {
    deadline.check();
    return read(tree!);
  } finally {
    tree?.delete();
  }
}

export function tooDeep(maxNesting: number, line: number): LimitError {
  return new LimitError(`its code nests more than ${maxNesting} deep (option "maxNesting")`, line);
}
