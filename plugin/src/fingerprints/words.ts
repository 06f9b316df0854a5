/** What a row of tokens names, and what it assigns to. */
import type {CodeToken} from '../facts/code.js';

const ASSIGNS = /^([-+*/%&|^@:]|\*\*|\/\/|<<|>>)?=$/;
const isSelector = (token: CodeToken | undefined): boolean => token?.text === '.' || token?.text === '->';

/** Each name with its qualifiers: `Traits::rows`. A member of an object starts with the separator: `::rows`. */
export function namesAmong(tokens: CodeToken[], separator: string): string[] {
  const names = new Set<string>();
  for (let i = 0; i < tokens.length; i++) {
    if (tokens[i]!.kind !== 'word' || tokens[i]!.text === 'template') continue;
    const at = i - Number(tokens[i - 1]?.text === 'template');
    const isMember =
      isSelector(tokens[at - 1]) ||
      (tokens[at - 1]?.text === '::' && (at < i || /^[>)]$/.test(tokens[at - 2]?.text ?? '')));
    let name = (isMember ? separator : '') + tokens[i]!.text;
    for (
      ;
      tokens[i + 1]?.text === separator && tokens[i + 2]?.kind === 'word' && tokens[i + 2]!.text !== 'template';
      i += 2
    )
      name += separator + tokens[i + 2]!.text;
    names.add(name);
  }
  return [...names];
}

/** The words that are no members. */
export function freeWordsIn(tokens: CodeToken[]): string[] {
  return tokens.filter(({kind}, i) => kind === 'word' && !isSelector(tokens[i - 1])).map(({text}) => text);
}

/** The `sizes` of `sizes[i].x`, given the position of its last token. */
function rootBefore(tokens: CodeToken[], last: number): string | undefined {
  for (let [i, depth] = [last, 0]; i >= 0; i--) {
    const {kind, text} = tokens[i]!;
    depth += Number(text === ']' || text === ')') - Number(text === '[' || text === '(');
    if (depth === 0 && kind === 'word' && !isSelector(tokens[i - 1])) return text;
  }
  return undefined;
}

function assignedInPython(tokens: CodeToken[]): (string | undefined)[] {
  const first = tokens[0]?.text;
  if (first === 'def' || first === 'class') return [tokens[1]?.text];
  if (first === 'for')
    return freeWordsIn(
      tokens.slice(
        1,
        tokens.findIndex(({text}) => text === 'in'),
      ),
    );
  let [depth, end] = [0, 0];
  const targets: (string | undefined)[] = [];
  tokens.forEach(({text}, i) => {
    depth += Number('([{'.includes(text)) - Number(')]}'.includes(text));
    if (text === 'as' || text === ':=') targets.push(tokens[text === 'as' ? i + 1 : i - 1]?.text);
    else if (depth === 0 && ASSIGNS.test(text)) end = i;
  });
  return [...targets, ...freeWordsIn(tokens.slice(0, end))];
}

function assignedInCpp(tokens: CodeToken[], pointers?: Set<string>): (string | undefined)[] {
  if (tokens[0]?.text === 'typedef') return freeWordsIn(tokens).slice(-1);
  return tokens.map(({text}, i) => {
    const [before, after] = [tokens[i - 1], tokens[i + 1]];
    // `>=` is two tokens, since its `>` may close a template.
    if (ASSIGNS.test(text))
      return before?.text === '>' && tokens[i - 2]?.text !== '>' ? undefined : rootBefore(tokens, i - 1);
    if (text === '++' || text === '--') return after?.kind === 'word' ? after.text : rootBefore(tokens, i - 1);
    // For a pointer, `&x[i]` is only `x + i`.
    const isOffset = tokens[i + 2]?.text === '[' && pointers?.has(after!.text);
    return text === '&' && !isOffset && /^[(,)]$/.test(before?.text ?? '') ? after?.text : undefined;
  });
}

/** The variables that a statement may change: by assigning, by lending an address, or as in `configs.append(x)`. */
export function assignedIn(tokens: CodeToken[], isPython: boolean, pointers?: Set<string>): string[] {
  // One `m.def(...)` has no say in the next.
  const isBinding = !isPython && /^(def(_static)?|impl)$/.test(tokens[2]?.text ?? '');
  const isMethodCall = /^(\.|->|<<|\[)$/.test(tokens[1]?.text ?? '') && tokens[0]!.kind === 'word' && !isBinding;
  const assigned = isPython ? assignedInPython(tokens) : assignedInCpp(tokens, pointers);
  return [...assigned, isMethodCall ? tokens[0]!.text : undefined].filter((name) => name !== undefined);
}

/** The variables outside a macro that it may change. The `status` of `do { int status = call; ... } while (0)` is its own. */
export function assignedByMacro(tokens: CodeToken[]): string[] {
  const isDeclared = (i: number): boolean =>
    tokens[i + 1]?.text === '=' &&
    tokens[i - 1]?.kind === 'word' &&
    !/^(else|do|return)$/.test(tokens[i - 1]!.text) &&
    tokens.slice(0, i).reduce((depth, {text}) => depth + Number(text === '{') - Number(text === '}'), 0) > 0;
  const own = tokens.flatMap(({text}, i) => (isDeclared(i) ? text : []));
  return assignedIn(tokens, false).filter((name) => !own.includes(name));
}
