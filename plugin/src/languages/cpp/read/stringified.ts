/** Sources that a macro turns into a string: `#define TEXT(...) #__VA_ARGS__`, and then `TEXT(kernel void scale() {...})`. */
import type {StringLiteral} from '../../../facts/file.js';
import type {Macro} from '../preprocess/definition.js';
import type {MacroScope} from '../preprocess/macros.js';
import type {Token} from '../preprocess/tokens.js';
import {partOfString, stringsIn} from './literals.js';

/** It may wrap the string, as in `std::string(" " #code)`, and uses its one argument for nothing else. */
function onlyStringifies({params = [], body}: Macro): boolean {
  const uses = body.flatMap(({text}, i) => (text === params[0] ? i : []));
  return params.length === 1 && uses.length === 1 && body[uses[0]! - 1]?.text === '#';
}

function closerOf(tokens: Token[], opener: number): number | undefined {
  for (let [i, depth] = [opener, 0]; i < tokens.length; i++) {
    depth += Number(tokens[i]!.text === '(') - Number(tokens[i]!.text === ')');
    if (depth === 0) return i;
  }
  return undefined;
}

/** Each is a row of such calls, perhaps with `+` and plain strings between them. */
function stringifiedIn(tokens: Token[], scope: MacroScope, text: string): StringLiteral[] {
  const literals: StringLiteral[] = [];
  let row: StringLiteral | undefined;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i]!;
    const macro = tokens[i + 1]?.text === '(' && scope.mayDefine(token.text) && scope.find(token.text, token.at);
    const end = macro && onlyStringifies(macro) ? closerOf(tokens, i + 1) : undefined;
    const plain = row && partOfString(token);
    if (end !== undefined) {
      if (!row) literals.push((row = []));
      row.push({from: tokens[i + 1]!.at + 1, to: tokens[end]!.at, isRaw: true, isStringified: true});
      i = end;
    } else if (plain) row!.push(plain);
    else if (token.text !== '+') row = undefined;
  }
  // In `"#define N " TEXT(16) "__kernel void ..."`, the source is in the plain strings.
  const holdsKernel = ({from, to, isStringified}: StringLiteral[number]): boolean =>
    !!isStringified && /\b(__global__|(__)?kernel)\b/.test(text.slice(from, to));
  return literals.filter((parts) => parts.some(holdsKernel));
}

/** All that may be a source: such rows, and the plain strings outside them. */
export function sourcesIn(tokens: Token[], scope: MacroScope, text: string): StringLiteral[] {
  const rows = stringifiedIn(tokens, scope, text);
  const taken = new Set(rows.flatMap((parts) => parts.map(({from}) => from)));
  return [...stringsIn(tokens).filter(([first]) => !taken.has(first!.from)), ...rows];
}
