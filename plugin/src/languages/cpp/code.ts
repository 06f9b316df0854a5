/** Splits C++ into statements by its punctuation alone, so that nothing is left out. */
import type {CodeStatement, CodeToken} from '../../facts/code.js';
import {lex, type Directive} from './preprocess/lexer.js';
import type {Token} from './preprocess/tokens.js';

const INERT =
  /^((inline )?namespace( \S+)*(?<! =.*)|_?[sS]tatic_assert .*|(struct|class|union) \w+ ;|;|#(if|el|endif|error|warning|line).*|#pragma (once|(\w+ )?(diagnostic|nv_diag\w*|warning)).*)$/;
/** `using std::min;` and `namespace cg = cooperative_groups;` */
const BINDING = /^using (?!namespace).*:: (\w+) ;$|^namespace (\w+) =/;
const CONTROL = /^(else )?(if|for|while|switch)\b/;
/** Only so many tokens tell what kind a statement is. */
const TELLING = 12;

interface Block {
  head?: CodeStatement;
  /** How many brackets were open in that head. */
  brackets: number;
  labels: CodeStatement[];
  latestIf?: CodeStatement;
}

function toCodeToken({kind, text, at}: Token): CodeToken {
  return {kind: kind === 'word' || kind === 'string' ? kind : 'other', text, at, end: at + text.length};
}

function openingOf({tokens}: CodeStatement): string {
  return tokens
    .slice(0, TELLING)
    .map(({text}) => text)
    .join(' ');
}

const isMacroCall = ({tokens}: CodeStatement): boolean =>
  /^[A-Z_][A-Z\d_]*$/.test(tokens[0]!.text) && tokens[1]?.text === '(' && tokens.at(-1)!.text === ')';

/** `template <class T> class Table;`, with no default for any parameter. */
const announcesTemplate = ({tokens}: CodeStatement): boolean =>
  tokens[0]!.text === 'template' &&
  tokens[1]?.text === '<' &&
  /^(class|struct)$/.test(tokens.at(-3)?.text ?? '') &&
  tokens.at(-1)!.text === ';' &&
  !tokens.some(({text}) => text === '=');

const isAtTop = ({head}: Block): boolean => !head || /^(inline |extern |namespace)/.test(openingOf(head));

/** `if (n) {`, `namespace a::b {` and `extern "C" {` open a block, even one with no statement in it. */
function opensBlock(tokens: Token[], brace: number): boolean {
  if (/^(\)|else|do|try|"C(\+\+)?")$/.test(tokens[brace - 1]?.text ?? '')) return true;
  let before = brace - 1;
  while (tokens[before]?.text !== 'namespace' && (tokens[before]?.kind === 'word' || tokens[before]?.text === '::'))
    before--;
  return tokens[before]?.text === 'namespace';
}

/** The opening braces that hold statements, and not the items of a list. */
function findBlocks(tokens: Token[]): Set<Token> {
  const blocks = new Set<Token>();
  const open: Token[] = [];
  tokens.forEach((token, i) => {
    if (token.text === '{') open.push(token);
    const isBlock = token.text === ';' || (token.text === '{' && opensBlock(tokens, i));
    if (isBlock) for (let j = open.length - 1; j >= 0 && !blocks.has(open[j]!); j--) blocks.add(open[j]!);
    if (token.text === '}') open.pop();
  });
  return blocks;
}

class Splitter {
  readonly statements: CodeStatement[] = [];
  private readonly blocks: Block[] = [{brackets: 0, labels: []}];
  /** For each `#if` that is open, its lines and those around it. */
  private readonly builds: CodeToken[][] = [];
  private readonly braces: boolean[] = [];
  private current: CodeStatement | undefined;
  /** A head whose one statement has no braces. */
  private waiting: CodeStatement | undefined;
  private brackets = 0;

  constructor(private readonly blockBraces: Set<Token>) {}

  private get block(): Block {
    return this.blocks.at(-1)!;
  }

  private start(first: string): CodeStatement {
    const {block} = this;
    const isLabel = first === 'case' || first === 'default';
    const within = this.waiting ?? (isLabel ? undefined : block.labels.at(-1)) ?? block.head;
    const statement: CodeStatement = {tokens: [], within, builds: this.builds.at(-1), depth: this.blocks.length};
    if (isLabel) {
      const fallsThrough = this.statements.at(-1)?.kind !== 'jump';
      statement.after = first === 'default' ? [...block.labels] : fallsThrough ? block.labels.slice(-1) : [];
      statement.kind = 'label';
      block.labels.push(statement);
    } else if (first === 'else') statement.after = block.latestIf && [block.latestIf];
    else if (/^(return|break|continue|goto)$/.test(first)) statement.kind = 'jump';
    else if (/^(for|while|do)$/.test(first)) statement.kind = 'loop';
    if (first[0] !== '#') this.waiting = undefined;
    this.statements.push(statement);
    return statement;
  }

  directive({name, tokens, from}: Directive, next: Directive | undefined): void {
    const own = [
      toCodeToken({...tokens[0]!, kind: 'punctuation', text: `#${name}`, at: from}),
      ...tokens.map(toCodeToken),
    ];
    // `DEFINE_KERNEL(half)` needs no semicolon, and what follows an `#endif` is not under its `#if`.
    if (this.brackets === 0 && this.current && isMacroCall(this.current) && isAtTop(this.block))
      this.current = undefined;
    const statement = this.current ?? this.start('#');
    for (const token of own) statement.tokens.push(token);
    if (!this.current && /^(include|import)/.test(name)) statement.kind = 'include';
    const {builds} = this;
    const isGuard =
      next?.name === 'define' &&
      next.tokens.length === 1 &&
      name === 'ifndef' &&
      next.tokens[0]!.text === tokens[0]?.text;
    if (name.startsWith('if')) builds.push([...(builds.at(-1) ?? []), ...(isGuard ? [] : own)]);
    else if (name.startsWith('el')) builds.push([...(builds.pop() ?? []), ...own]);
    else if (name === 'endif') builds.pop();
  }

  token(token: Token, next: string | undefined): void {
    const {text} = token;
    if (text === '}' && this.braces.pop()) return this.closeBlock(token, next);
    const statement = (this.current ??= this.start(text));
    statement.tokens.push(toCodeToken(token));
    if (text === 'if' && statement.tokens.length <= 2) this.block.latestIf = statement;
    if (text === '{') this.braces.push(this.blockBraces.has(token));
    if (text === '{' && this.braces.at(-1)) {
      this.blocks.push({head: statement, brackets: this.brackets, labels: []});
      [this.current, this.brackets] = [undefined, 0];
    } else if (text === '(' || text === '[' || text === '{') this.brackets++;
    else if (text === ')' || text === ']' || text === '}') this.brackets = Math.max(0, this.brackets - 1);
    if (this.brackets > 0 || !this.current) return;
    const isHead = text === 'else' ? next !== 'if' : text === ')' && CONTROL.test(openingOf(statement));
    if (isHead && next !== '{' && next !== ';') [this.waiting, this.current] = [statement, undefined];
    else if (text === ';' || (text === ':' && statement.kind === 'label')) this.current = undefined;
  }

  /** A head goes on after its block in `run([&] { ... }, stream);`. */
  private closeBlock(brace: Token, next: string | undefined): void {
    const {head, brackets} = this.blocks.pop()!;
    head!.tokens.push(toCodeToken(brace));
    const goesOn = brackets > 0 || head!.tokens[0]!.text === 'do' || /^[;,(]$/.test(next ?? '');
    [this.current, this.waiting, this.brackets] = [goesOn ? head : undefined, undefined, brackets];
  }
}

export function splitCpp(text: string): CodeStatement[] {
  const {tokens, directives} = lex(text);
  const splitter = new Splitter(findBlocks(tokens));
  let next = 0;
  const takeDirectives = (before: number): void => {
    for (; next < directives.length && directives[next]!.from < before; next++)
      splitter.directive(directives[next]!, directives[next + 1]);
  };
  tokens.forEach((token, i) => {
    takeDirectives(token.at);
    splitter.token(token, tokens[i + 1]?.text);
  });
  takeDirectives(Infinity);
  for (const statement of splitter.statements) {
    const [first] = statement.tokens;
    const isDead = statement.builds?.at(-1)?.text === '0' && statement.builds.at(-2)!.text === '#if';
    const opening = /^(inline|namespace|_?[sS]tatic_assert|struct|class|union|using|;|#.*)$/.test(first!.text)
      ? openingOf(statement)
      : '';
    if (isDead || INERT.test(opening) || announcesTemplate(statement)) statement.kind = 'inert';
    statement.binds = BINDING.exec(opening)?.slice(1).find(Boolean);
  }
  return splitter.statements;
}
