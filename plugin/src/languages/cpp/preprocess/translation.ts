/** Goes through a file and its includes as a compiler would, and finds what that one translation makes of each file. */
import {memoize, reachable} from '../../../model/collections.js';
import {valueOfTest, type KnownMacro} from './if-values.js';
import {lex, type Directive} from './lexer.js';
import type {Token} from './tokens.js';

export interface TranslatedFile {
  file: number;
  /** With `#if 1` or `#if 0` for each test that the translation settles. Its lines are those of the file. */
  text: string;
  /** The macros of other files that it uses, each as what follows `#define`. */
  defines: [name: string, definition: string][];
}

export interface Files {
  textOf(file: number): string;
  targetOf(file: number, include: string): number | undefined;
}

interface Definition {
  file: number;
  name: string;
  text: string;
  words: string[];
}

/** Whether something holds in every build, in none, or (undefined) only in some. */
type Truth = boolean | undefined;

/** Headers with no guards that include each other would be read for ever. */
const MAX_INCLUSIONS = 500;

const both = (a: Truth, b: Truth): Truth => (a === false || b === false ? false : a && b);
const wordsIn = (tokens: Token[]): string[] => tokens.flatMap(({kind, text}) => (kind === 'word' ? text : []));

function scan(text: string): {directives: Directive[]; words: Set<string>; hasCode: boolean} {
  const {directives, tokens} = lex(text);
  const bodies = directives.flatMap((directive) => (directive.name === 'define' ? directive.tokens : []));
  return {directives, words: new Set(wordsIn([...tokens, ...bodies])), hasCode: tokens.length > 0};
}

/** What follows `#define`, in `#ifndef X` with `#define X` right below. */
function guardedBy({name, tokens}: Directive, next: Directive | undefined): Token[] | undefined {
  const test = (name === 'ifndef' ? '!defined' : '') + tokens.map(({text}) => text.replace(/[()]/, '')).join('');
  return next?.name === 'define' && test === `!defined${next.tokens[0]?.text}` ? next.tokens : undefined;
}

class Translation {
  private readonly known = new Map<string, KnownMacro>();
  /** The definitions that may be in force. */
  private readonly inForce = new Map<string, Definition[]>();
  /** What each test came to, if that was the same each time that its file was included. */
  private readonly outcomes = new Map<Directive, Truth>();
  private readonly used = new Map<number, Set<Definition>>();
  private readonly once = new Set<number>();
  private readonly open = new Set<number>();
  private inclusions = 0;

  constructor(
    private readonly files: Files,
    private readonly scanOf: (file: number) => ReturnType<typeof scan>,
    given: Token[][],
    switchedOff: string[],
  ) {
    for (const name of ['__cplusplus', ...switchedOff]) this.undefine(name, true);
    for (const tokens of given) this.learn(tokens);
  }

  private learn([name, ...body]: Token[]): void {
    const hasParams = body[0]?.text === '(' && !body[0].hasSpace;
    this.known.set(name!.text, {isDefined: true, body: hasParams ? undefined : body});
  }

  private define(file: number, {tokens, to}: Directive, isCertain: Truth): void {
    const {text: name, at} = tokens[0]!;
    const definition = {file, name, text: this.files.textOf(file).slice(at, to), words: wordsIn(tokens)};
    this.inForce.set(name, [...(isCertain ? [] : (this.inForce.get(name) ?? [])), definition]);
    if (isCertain) this.learn(tokens);
    else if (this.known.get(name)?.isDefined) this.known.set(name, {isDefined: true});
    else this.known.delete(name);
  }

  private undefine(name: string, isCertain: Truth): void {
    if (isCertain) this.inForce.delete(name);
    if (isCertain) this.known.set(name, {isDefined: false});
    else this.known.delete(name);
  }

  private test(directive: Directive, next: Directive | undefined): Truth {
    const {name, tokens} = directive;
    // No build defines an include guard, which has no value. A build may well define the `TILE` of `#ifndef TILE`, `#define TILE 16`.
    const isFirstInclusion = guardedBy(directive, next)?.length === 1 && !this.known.has(next!.tokens[0]!.text);
    const value = name.endsWith('def')
      ? this.known.get(tokens[0]?.text ?? '')?.isDefined
      : valueOfTest(tokens, this.known);
    const truth = isFirstInclusion || (value === undefined ? undefined : !!value !== name.endsWith('ndef'));
    const isAsBefore = !this.outcomes.has(directive) || this.outcomes.get(directive) === truth;
    this.outcomes.set(directive, isAsBefore ? truth : undefined);
    return truth;
  }

  private noteUses(file: number): void {
    const definitionsOf = (name: string): Definition[] => this.inForce.get(name) ?? [];
    const named = [...this.scanOf(file).words].flatMap(definitionsOf);
    const used = this.used.get(file) ?? this.used.set(file, new Set()).get(file)!;
    for (const definition of reachable(named, ({words}) => words.flatMap(definitionsOf)))
      if (definition.file !== file) used.add(definition);
  }

  /** `isReached` says whether every build includes it here. */
  read(file: number, isReached: Truth): void {
    if (this.once.has(file) || this.open.has(file) || ++this.inclusions > MAX_INCLUSIONS) return;
    this.open.add(file);
    this.noteUses(file);
    const {directives} = this.scanOf(file);
    // For each open conditional: whether its present branch is reached, and whether a later one is tried.
    const branches: {isTaken: Truth; isLeft: Truth}[] = [];
    directives.forEach((directive, i) => {
      const {name, tokens} = directive;
      const isLive = branches.length > 0 ? branches.at(-1)!.isTaken : isReached;
      if (name === 'endif') branches.pop();
      else if (/^(if|el)/.test(name)) {
        const isTried = name.startsWith('if') ? isLive : branches.pop()?.isLeft;
        const holds = isTried !== false && (name === 'else' || this.test(directive, directives[i + 1]));
        branches.push({isTaken: both(isTried, holds), isLeft: both(isTried, holds === undefined ? holds : !holds)});
      } else if (isLive === false || !tokens[0]) return;
      else if (name === 'define') this.define(file, directive, isLive);
      else if (name === 'undef') this.undefine(tokens[0].text, isLive);
      else if (name === 'pragma' && tokens[0].text === 'once' && isLive) this.once.add(file);
      else if (name === 'include') this.include(file, directive, isLive);
    });
    this.open.delete(file);
  }

  private include(file: number, {from, to}: Directive, isLive: Truth): void {
    const name = /["<]([^">]+)/.exec(this.files.textOf(file).slice(from, to))?.[1];
    const target = name === undefined ? undefined : this.files.targetOf(file, name);
    if (target === undefined) return;
    this.read(target, isLive);
    this.noteUses(file);
  }

  private settledText(file: number): string {
    const text = this.files.textOf(file);
    let [settled, next] = ['', 0];
    for (const directive of this.scanOf(file).directives) {
      const {name, from, to} = directive;
      const truth = this.outcomes.get(directive);
      if (truth === undefined) continue;
      const breaks = text.slice(from, to).replace(/[^\n]/g, '');
      settled += `${text.slice(next, from)}#${name.startsWith('if') ? 'if' : 'elif'} ${Number(truth)}${breaks}`;
      next = to;
    }
    return settled + text.slice(next);
  }

  result(): TranslatedFile[] {
    return Array.from(this.inclusions > MAX_INCLUSIONS ? [] : this.used, ([file, used]) => ({
      file,
      text: this.settledText(file),
      defines: Array.from(used, ({name, text}) => [name, text]),
    }));
  }
}

/** `given` are the macros of the options. A translation lists its own file first, and is empty if it was given up. */
export function translatorOf(files: Files, given: string[], roots: number[]): (root: number) => TranslatedFile[] {
  const scanOf = memoize((file: number) => scan(files.textOf(file)));
  const macros = given.map((definition) => lex(definition).tokens);
  // Where files only set switches and include a body, as `#define DEPTH` does, a switch that one does not set is off there.
  const wrappers = roots.filter((file) => !scanOf(file).hasCode);
  const switches = wrappers.flatMap((file) =>
    scanOf(file).directives.flatMap(({name, tokens}) => (name === 'define' && tokens[0]?.text) || []),
  );
  return (root) => {
    const translation = new Translation(files, scanOf, macros, wrappers.includes(root) ? switches : []);
    translation.read(root, true);
    return translation.result();
  };
}
