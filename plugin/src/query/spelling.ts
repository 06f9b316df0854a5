/** Terms in a reader's words: `head_dim ≤ 64`, `q.dtype is float16`. */
import {memoizeWeakly, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {KEYWORD, type Term} from '../model/plans.js';
import {dtypeNamed} from './tensors.js';

const SIGNS: Record<string, string> = {'<=': '≤', '>=': '≥', '!=': '≠', '&&': 'and', '||': 'or', 'true /': '/'};
/** From the operators that bind least to those that bind most. */
const LEVELS = [/^\|\|$/, /^&&$/, /^!$/, /^([<>]=?|[=!]=|(not )?in)$/, /^[|^&]$|^(<<|>>)$/, /^[-+]$/];

/** How a term is spelt of which nothing is known. */
export const UNSAID = '…';

export const isUnsaid = ({kind, label}: Term): boolean => kind === 'unknown' && !label;

/** `f(a, (b)) + c` is `f# + c`. */
export function withoutBrackets(text: string): string {
  let outline = text;
  for (let before; before !== outline;) [before, outline] = [outline, outline.replace(/\([^()]*\)/g, '#')];
  return outline;
}

/** `is_fast<T>::value`, or `is_fast_v<T>`. */
export const TRAIT = /^[\w:]+<[\w:,*<> ]*>(::\w+)*′?$/;

/** How tightly a test binds that keeps its author's words. */
function levelOfWords(words: string): number {
  if (!/[\s=<]|[^-]>/.test(withoutBrackets(words)) || TRAIT.test(words)) return Infinity;
  const outline = withoutBrackets(words);
  return /\|\||\b(or|if)\b|\?/.test(outline) ? 0 : /&&|\band\b/.test(outline) ? 1 : 2;
}

function levelOf(term: Term): number {
  if (term.label) return levelOfWords(term.label);
  if (term.kind === 'choice') return -1;
  if (term.kind !== 'operation' || /^(min|max|join)$/.test(term.operator)) return Infinity;
  const level = LEVELS.findIndex((pattern) => pattern.test(term.operator));
  return level < 0 ? LEVELS.length : level;
}

function spellWithin(term: Term, level: number): string {
  return levelOf(term) < level ? `(${spell(term)})` : spell(term);
}

const LONGEST_CONDITION = 400;

/** A switch of hundreds of cases is told by its first few. */
export function briefly<Text extends string | undefined>(condition: Text): Text | string {
  if (!condition || condition.length <= LONGEST_CONDITION) return condition;
  const start = condition.slice(0, LONGEST_CONDITION / 2);
  return `${/^.*(?: or| and|,)(?= )/.exec(start)?.[0] ?? start} ${UNSAID}`;
}

const LONGEST_PLACEHOLDER = 30;

/** "up to 8" and "up to 4" are "up to {8 or 4}". Of long texts with nothing in common, the first is an example. */
export function spellAlternatives(texts: string[]): string {
  const all = unique(texts).map((text) => text.split(/(\s+)/));
  const [first, second] = all as [string[], string[]?];
  if (!second) return first.join('');
  const room = Math.min(...all.map(({length}) => length));
  const countShared = (most: number, at: (i: number) => number): number => {
    const differs = (i: number): boolean => all.some((words) => words.at(at(i)) !== first.at(at(i)));
    return Array.from({length: most}, (_, i) => i).find(differs) ?? most;
  };
  const before = countShared(room, (i) => i);
  const after = countShared(room - before, (i) => -1 - i);
  const middles = all.map((words) => words.slice(before, words.length - after).join(''));
  const listed = middles.map((middle) => middle.replace(/^\{([^{}]*)\}$/, '$1')).join(' or ');
  const isShown = listed.length <= LONGEST_PLACEHOLDER && !/[{}]/.test(listed) && middles.every(Boolean);
  if (!isShown && before + after === 0 && room > 1) return first.join('');
  return `${first.slice(0, before).join('')}{${isShown ? listed : '…'}}${first.slice(first.length - after).join('')}`;
}

/** A message, with `{width}` for a part that is not known. */
export function spellText(term: Term): string {
  if (term.kind === 'constant') return `${term.value}`;
  if (term.kind === 'choice' && !term.label) return spellAlternatives(term.options.map(({value}) => spellText(value)));
  if (term.kind === 'operation' && term.operator === 'join' && !term.label)
    return term.operands.map(spellText).join('');
  return `{${spell(term).length > LONGEST_PLACEHOLDER ? '…' : spell(term)}}`;
}

function spellOperation(term: Term & {kind: 'operation'}): string {
  const {operator, operands} = term;
  const [left, right] = operands as [Term, Term?];
  const level = levelOf({...term, label: undefined});
  if (operator === 'join') return JSON.stringify(operands.map(spellText).join(''));
  if (operator === KEYWORD) return operands.map(spell).join(KEYWORD);
  if (operator === 'min' || operator === 'max') return `${operator}(${operands.map(spell).join(', ')})`;
  if (!right) return operator === '!' ? `not ${spellWithin(left, 4)}` : `${operator}${spellWithin(left, Infinity)}`;
  const isIdentity =
    (right.kind === 'constant' && right.value === null) || (right.kind === 'symbol' && dtypeNamed(right.name));
  const sign = (isIdentity && {'==': 'is', '!=': 'is not'}[operator]) || (SIGNS[operator] ?? operator);
  // "a or b and c" is clear only to a compiler, and C++ and Python disagree on `n & 7 == 0`.
  const inner = (i: number): number => (level < 2 ? 2 : level === 3 ? 5 : level === 4 ? 7 : level + Number(i > 0));
  return operands.map((part, i) => spellWithin(part, inner(i))).join(` ${sign} `);
}

function spellList(items: Term[]): string {
  return `(${items.map(spell).join(', ')}${items.length === 1 ? ',' : ''})`;
}

export function spell(term: Term): string {
  return term.label || (term.kind === 'operation' ? spellOnce(term) : spellAfresh(term));
}

/** Tests are compared by their spelling, each with all those around it. */
const spellOnce = memoizeWeakly(spellAfresh);

function spellAfresh(term: Term): string {
  switch (term.kind) {
    case 'constant':
      return term.value === null ? 'none' : JSON.stringify(term.value);
    case 'symbol':
      return dtypeNamed(term.name) ?? (term.name.length > 30 ? shortNameOf(term.name) : term.name);
    case 'param':
      return term.name;
    case 'part':
      if (term.of.kind === 'param' && term.of.position < 0) return term.name;
      return `${spellWithin(term.of, Infinity)}${term.name.startsWith('[') ? '' : '.'}${term.name}`;
    case 'call':
      return `${term.of ? `${spellWithin(term.of, Infinity)}.` : ''}${term.name}(${term.args.map(spell).join(', ')})`;
    case 'operation':
      return spellOperation(term);
    case 'choice':
      return term.options.map(({when, value}) => `${spell(value)}${when ? ` when ${spell(when)}` : ''}`).join(', ');
    case 'record':
      return term.isList ? spellList(Object.values(term.fields)) : '{…}';
    case 'unknown':
      return UNSAID;
  }
}
