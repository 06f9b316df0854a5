/** Finds the pragmas of OpenMP and OpenACC, and reads their clauses. */
import {excludes} from '../../../facts/conditions.js';
import {DIALECTS} from '../../../libraries/index.js';
import type {Dialect, DirectiveRules} from '../../../meaning/dialect.js';
import {countUpTo, uniqueBy} from '../../../model/collections.js';
import {lex} from '../preprocess/lexer.js';
import {spell, spellAsWritten, type Token} from '../preprocess/tokens.js';
import {after, inside, splitAt, type Preprocessed} from './lowering.js';

export interface Clause {
  name: string;
  args?: Token[];
}

export interface Pragma {
  dialect: Dialect;
  rules: DirectiveRules;
  /** Its offset, and the index of the token that it stands before. */
  at: number;
  before: number;
  /** The index after its statement, for the directives of a region. */
  end?: number;
  /** How many `#else` and `#elif` lines come before it. Two pragmas with one between them never apply together. */
  branch: number;
  text: string;
  /** The words of the directive itself are clauses with no arguments. */
  clauses: Clause[];
  /** Their names, with spaces between. */
  names: string;
}

const dialectOf = (prefix: Token | undefined): Dialect | undefined =>
  DIALECTS.find(({directives}) => directives && directives.prefix === prefix?.text);

function readClauses(tokens: Token[]): Clause[] {
  const clauses: Clause[] = [];
  for (let i = 0; i < tokens.length; i = after(tokens, i))
    if (tokens[i]!.kind === 'word')
      clauses.push({name: tokens[i]!.text, args: tokens[i + 1]?.text === '(' ? inside(tokens, i + 1) : undefined});
  return clauses;
}

const namesOf = (clauses: Clause[]): string => clauses.map(({name}) => name).join(' ');

/** The directive that `metadirective when(device={kind(gpu)}: target teams) otherwise(parallel for)` is on a GPU. */
function variantIn(own: Clause[], {compute}: DirectiveRules): Clause[] {
  if (!/^(begin )?metadirective\b/.test(namesOf(own))) return own;
  const variants = own.map(({args = []}) => {
    const parts = splitAt(':', args);
    return {selector: parts[1] ? parts[0]! : [], clauses: readClauses(parts.at(-1)!)};
  });
  const [first, ...others] = variants.filter(({clauses}) => compute.test(namesOf(clauses)));
  if (!first)
    return variants.find(({selector}) => /\b(gpu|nohost|nvptx\w*|amdgcn)\b/.test(spell(selector)))?.clauses ?? own;
  // `when(user={condition(n > 9)}: target)` is `target if(n > 9)`.
  const at = others.length > 0 ? -1 : first.selector.findIndex(({text}) => text === 'condition');
  const condition = at < 0 ? [] : [{name: 'if', args: inside(first.selector, at + 1)}];
  const spellClause = ({name, args = []}: Clause): string => `${name}(${spell(args).trim()})`;
  return uniqueBy([...first.clauses, ...condition, ...others.flatMap(({clauses}) => clauses)], spellClause);
}

/** In `vector_length(32) device_type(nvidia) vector_length(128) device_type(host) async`, a GPU has 128 and no queue. */
function forGpu(clauses: Clause[], {deviceClause}: DirectiveRules): Clause[] {
  const groups: Clause[][] = [[]];
  for (const clause of clauses)
    if (clause.name === deviceClause) groups.push([clause]);
    else groups.at(-1)!.push(clause);
  const isOfGpu = ({args = []}: Clause): boolean => args.some(({text}) => !/^(host|multicore|,)$/.test(text));
  const special = groups.slice(1).flatMap(([devices, ...own]) => (isOfGpu(devices!) ? own : []));
  return [...groups[0]!.filter(({name}) => !special.some((other) => other.name === name)), ...special];
}

function toPragma(
  [prefix, ...rest]: Token[],
  at: number,
  before: number,
  {expand}: Preprocessed,
): Omit<Pragma, 'branch'>[] {
  const dialect = dialectOf(prefix);
  if (!dialect) return [];
  const rules = dialect.directives!;
  const expanded = expand(rest);
  const clauses = forGpu(variantIn(readClauses(expanded), rules), rules);
  const text = `#pragma ${rules.prefix} ${spellAsWritten(expanded)}`;
  return [{dialect, rules, at, before, text, clauses, names: namesOf(clauses)}];
}

/** What `_Pragma("omp target")` or `__pragma(omp target)` holds. */
function operandAt(tokens: Token[], open: number): Token[] {
  const given = inside(tokens, open);
  const [first] = given;
  const text =
    first?.kind === 'string'
      ? spell(given)
          .slice(1, -1)
          .replace(/\\(["\\])/g, '$1')
      : undefined;
  return text === undefined ? given : lex(text).tokens.map((token) => ({...token, at: first!.at}));
}

/** A macro that a generated header defines counts too, if its string is a directive: `OFFLOAD("omp target teams")`. */
export function isForeignOperatorAt(tokens: Token[], i: number): boolean {
  if (tokens[i + 1]?.text !== '(') return false;
  const [name, operand] = [tokens[i]!, tokens[i + 2]];
  const prefix =
    operand?.kind === 'string' && /^[A-Z][A-Z_\d]+$/.test(name.text) && /^"(\w+) \w/.exec(operand.text)?.[1];
  // `LOG("omp target failed");` is a statement.
  return (
    !!prefix && !!dialectOf({...operand, text: prefix}) && !/^[;,)]$/.test(tokens[after(tokens, i + 1)]?.text ?? ';')
  );
}

function isOperatorAt(tokens: Token[], i: number): boolean {
  return /^(_Pragma|__pragma)$/.test(tokens[i]?.text ?? '') || isForeignOperatorAt(tokens, i);
}

/** In the order of the code. */
export function findPragmas(file: Preprocessed): Pragma[] {
  const {tokens, directives} = file;
  let next = 0;
  const written = directives.flatMap(({name, from, tokens: words}) => {
    if (name !== 'pragma' || !dialectOf(words[0])) return [];
    while (next < tokens.length && tokens[next]!.at < from) next++;
    // What a rival branch declares before its own directive is not this one's statement.
    let before = next;
    while (before < tokens.length && excludes(file.conditionAt(from), file.conditionAt(tokens[before]!.at))) before++;
    return toPragma(words, from, before, file);
  });
  const operators: Omit<Pragma, 'branch'>[] = [];
  tokens.forEach(({at}, i) => {
    if (isOperatorAt(tokens, i))
      operators.push(...toPragma(operandAt(tokens, i + 1), at, endOfOperators(tokens, i), file));
  });
  const turns = directives.flatMap(({name, from}) => (name.startsWith('el') ? from : []));
  return [...written, ...operators]
    .map((pragma) => ({...pragma, before: endOfOperators(tokens, pragma.before), branch: countUpTo(turns, pragma.at)}))
    .sort((a, b) => a.before - b.before || a.at - b.at);
}

/** The first token from here on that is no part of a `_Pragma(...)`. */
export function endOfOperators(tokens: Token[], from: number): number {
  return isOperatorAt(tokens, from) ? endOfOperators(tokens, after(tokens, from + 1)) : from;
}
