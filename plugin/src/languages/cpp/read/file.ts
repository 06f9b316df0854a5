import type {Parser} from 'web-tree-sitter';
import type {Dialect} from '../../../meaning/dialect.js';
import {emptyFacts, lostKernelAt, type Declaration, type FileFacts, type Include} from '../../../facts/file.js';
import {countUpTo, firstIndex, memoize} from '../../../model/collections.js';
import type {ParseOptions} from '../../../model/options.js';
import {Lines} from '../../../sources/lines.js';
import {Budget} from '../../budget.js';
import {CommentIndex} from '../../comment-index.js';
import {readDialectClues} from '../dialect-clues.js';
import {findLostKernel} from '../lost-kernels.js';
import {lower} from '../lowering/index.js';
import {Conditions} from '../preprocess/conditions.js';
import {Expander} from '../preprocess/expand.js';
import {withIncludedCalls} from '../preprocess/included-calls.js';
import {lex, type Directive, type Lexed} from '../preprocess/lexer.js';
import type {MacroTable} from '../preprocess/macro-table.js';
import {MacroScope} from '../preprocess/macros.js';
import {chooseBranches} from '../preprocess/rival-branches.js';
import {mayBeOverloaded} from '../preprocess/operators.js';
import {spell, type Token} from '../preprocess/tokens.js';
import {Annotator} from './annotator.js';
import type {FileContext} from './context.js';
import {DeclarationReader} from './declarations.js';
import {readDefines} from './defines.js';
import {readConstant} from './functions.js';
import {StatementParser} from '../syntax/statements.js';
import {Stream} from '../syntax/stream.js';
import {sourcesIn} from './stringified.js';

/** What one file's facts depend on outside it. */
export interface ProjectView {
  table: MacroTable;
  /** The files whose macros it sees: those it includes, then those included beside it. */
  visible: ReadonlySet<number>[];
  /** The operators that may be overloaded there. */
  operators: string[];
}

/** Whether the comment above a directive is about that. A plain one above `#pragma clang diagnostic` excuses the warning. */
function takesComment({name, tokens, from}: Directive, {comments}: Lexed, text: string): boolean {
  if (name === 'include' || name === 'define' || tokens[0]?.text === 'once') return true;
  const isAboutWarnings =
    name === 'pragma' && tokens.slice(0, 2).some((word) => /^(warning|(nv_)?diag\w+)$/.test(word.text));
  const above = isAboutWarnings ? comments.findLast(({to}) => to <= from) : undefined;
  return !!above && !/^\/[/*][*/!]/.test(text.slice(above.from, above.to));
}

function readIncludes(directives: Directive[], text: string, lines: Lines): (Include & {at: number})[] {
  const includes: (Include & {at: number})[] = [];
  directives.forEach(({name, from, to}) => {
    const match = name === 'include' || name === 'import' ? /(["<])([^">]+)/.exec(text.slice(from, to)) : null;
    if (match) includes.push({name: match[2]!, line: lines.lineAt(from), isQuoted: match[1] === '"', at: from});
  });
  return includes;
}

/** Adds each expanded macro to the mentions of the function that uses it. */
function mentionMacros(declarations: Declaration[], uses: Token[], lines: Lines): void {
  if (uses.length === 0) return;
  const functions = declarations.filter(({kind}) => kind === 'function');
  let next = 0;
  for (const {text, at} of uses.sort((a, b) => a.at - b.at)) {
    const line = lines.lineAt(at);
    while (next < functions.length && functions[next]!.lines[1] < line) next++;
    const user = functions.at(next);
    if (!user || user.lines[0] > line || user.mentions?.some(({name, lambda}) => name === text && lambda === undefined))
      continue;
    (user.mentions ??= []).push({name: text, line});
  }
}

/** Gives each function the pragmas and conditions inside it, which its tokens lack. */
function addDirectives(declarations: Declaration[], directives: Directive[], lines: Lines): void {
  const kept = directives.filter(({name}) => /^(pragma|if|el)/.test(name));
  const starts = kept.map(({from}) => lines.lineAt(from));
  for (const declaration of kept.length > 0
    ? declarations.flatMap((own) => [own, ...(own.lambdaFunctions ?? [])])
    : []) {
    const [first, last] = declaration.lines;
    const inside = declaration.kind === 'function' ? kept.slice(countUpTo(starts, first), countUpTo(starts, last)) : [];
    if (inside.length > 0)
      declaration.directives ??= inside.map(({name, tokens}) => `#${name} ${spell(tokens)}`.trim());
  }
}

/** Without those that stand in a branch of an `#if` that is not read. */
function beforeReadCode(directives: Directive[], written: Token[], dropped: Token[]): Directive[] {
  const unread = new Set(dropped.map(({at}) => at));
  return unread.size === 0
    ? directives
    : directives.filter(({to}) => !unread.has(written[firstIndex(written, ({at}) => at >= to)]?.at ?? -1));
}

export function readCpp(
  parser: Parser,
  text: string,
  options: ParseOptions,
  byPath: Dialect,
  project: ProjectView,
): FileFacts {
  const budget = new Budget(options.maxParseSeconds);
  const lines = new Lines(text);
  const whole = lex(text);
  const conditions = new Conditions(whole.directives, lines, options.maxNesting, byPath.isShading);
  const lexed = conditions.withoutDead(whole);
  const {directives} = lexed;
  const scope = new MacroScope(directives, project.table, project.visible, byPath);
  const expander = new Expander(scope, options, lines);
  const expanded = expander.expand(withIncludedCalls(lexed, scope));
  const {tokens: chosen, dropped} = conditions.hasRivals ? chooseBranches(expanded) : {tokens: expanded, dropped: []};
  const lowered = lower({
    dialect: byPath,
    tokens: chosen,
    dropped,
    directives: beforeReadCode(directives, lexed.tokens, dropped),
    conditionAt: (at) => conditions.conditionAt(at),
    expand: (words) => expander.expand(words),
    macroAt: (name, at) => (scope.mayDefine(name) ? scope.find(name, at) : undefined),
  });
  const tokens = lowered?.tokens ?? chosen;
  const stream = new Stream(tokens, lines, options.maxNesting);

  const includes = readIncludes(directives, text, lines);

  const {dialect, ...clues} = readDialectClues(byPath, tokens, includes, conditions);
  const facts: FileFacts = {...emptyFacts(dialect.id), lineCount: lines.lineAt(text.length - 1), ...clues};
  if (lexed.unclosedComment !== undefined)
    facts.problems.push({
      rule: 'syntax',
      line: lines.lineAt(lexed.unclosedComment),
      message: 'This comment is never closed, so the rest of the file is not read.',
    });
  for (const {text: brace, at} of stream.strays.slice(0, 1)) {
    facts.problems.push({
      rule: 'syntax',
      line: lines.lineAt(at),
      message: brace === '{' ? 'This "{" is never closed.' : 'This "}" closes nothing.',
    });
  }

  const comments = new CommentIndex(text, lines, lexed.comments, options.aliases);
  const barriers = directives.filter((directive) => takesComment(directive, lexed, text)).map(({to}) => to);
  const annotator = new Annotator(stream, comments, conditions, barriers, facts.problems);
  const file: FileContext = {
    reader: new StatementParser(
      stream,
      dialect,
      memoize((operator) => mayBeOverloaded(operator, project.operators)),
      readConstant,
      parser,
      budget,
    ),
    annotator,
    dropped,
    includes: includes.map(({at}) => at),
  };
  facts.strings = sourcesIn(lexed.tokens, scope, text);
  if (tokens.some(({kind}) => kind !== 'string')) new DeclarationReader(file, facts).read({from: 0, to: tokens.length});
  lowered?.complete(facts, file);
  const at = lexed.unclosedComment;
  const lost = findLostKernel(stream, facts, dialect, at === undefined ? undefined : {at, text: text.slice(at)});
  if (lost) facts.problems.push(lostKernelAt(lost));
  mentionMacros(facts.declarations, expander.uses, lines);
  addDirectives(facts.declarations, directives, lines);

  facts.declarations = facts.declarations.concat(readDefines(directives, file, scope, options.maxNesting));
  comments.finish(facts, Math.min(includes[0]?.at ?? Infinity, tokens[0]?.at ?? Infinity));
  return facts;
}
