/** Works out the test of an `#if`, as far as the macros that are known decide it. */
import {calculate} from '../../../model/arithmetic.js';
import type {Token} from './tokens.js';

/** What is certain of a macro. `body` is absent if it takes arguments, or if the build may give it another. */
export interface KnownMacro {
  isDefined: boolean;
  body?: Token[];
}

type Value = number | undefined;

/** From the operators that bind least to those that bind most. */
const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].map((signs) =>
  signs.split(' '),
);
/** Macros that each name the next one twice would take for ever. */
const MAX_WORDS = 500;

/** The test with each known macro replaced. A name that is left may have any value. */
function substitute(tokens: Token[], known: ReadonlyMap<string, KnownMacro>): string[] {
  const words: string[] = [];
  const rest = tokens.map(({text}) => text);
  for (let steps = 0; rest.length > 0; steps++) {
    if (steps > MAX_WORDS) return [];
    const word = rest.shift()!;
    const macro = known.get(word);
    if (word === 'defined') {
      const name = rest[0] === '(' ? rest.splice(0, 3)[1] : rest.shift();
      words.push(known.has(name!) ? `${Number(known.get(name!)!.isDefined)}` : word);
    } else if (macro?.body) rest.unshift(...macro.body.map(({text}) => text));
    // The lexer leaves `>` alone, since it may close a template.
    else if (/^[>=]$/.test(word) && words.at(-1) === '>') words.push(words.pop()! + word);
    else words.push(macro?.isDefined === false ? '0' : word);
  }
  return words;
}

function numberIn(word: string): Value {
  const digits = /^(0x[\da-f]+|\d+)[ul]*$/i.exec(word)?.[1];
  return digits === undefined ? undefined : /^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits);
}

function apply(sign: string, left: Value, right: Value): Value {
  if (sign === '&&' && (left === 0 || right === 0)) return 0;
  if (sign === '||' && (left || right)) return 1;
  if (left === undefined || right === undefined) return undefined;
  if (sign === '&&' || sign === '||') return Number(sign === '&&');
  const result = sign === '==' ? left === right : sign === '!=' ? left !== right : calculate(sign, left, right);
  return result === undefined ? undefined : Number(result);
}

/** Undefined if it rests on a macro that is not known, or is more than arithmetic. */
export function valueOfTest(tokens: Token[], known: ReadonlyMap<string, KnownMacro>): Value {
  const words = substitute(tokens, known);
  let at = 0;
  const operand = (): Value => {
    const word = words[at++] ?? '';
    if (word === '!') return apply('==', operand(), 0);
    if (word === '-' || word === '+') return apply(word, 0, operand());
    if (word !== '(') return numberIn(word);
    const inner = chain(0);
    at = words[at] === ')' ? at + 1 : Infinity;
    return inner;
  };
  const chain = (level: number): Value => {
    const signs = LEVELS[level];
    if (!signs) return operand();
    let value = chain(level + 1);
    while (signs.includes(words[at] ?? '')) value = apply(words[at++]!, value, chain(level + 1));
    return value;
  };
  const value = chain(0);
  return at === words.length ? value : undefined;
}
