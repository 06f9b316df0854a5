import type {RefFile, RefSymbol} from '../model/reference.js';
import type {PageContext} from './context.js';
import type {LinkedCode} from './props.js';

/** Code in which the types, constants and macros that the symbol mentions are links. */
export function linkCode(code: string, symbol: RefSymbol, here: RefFile | undefined, context: PageContext): LinkedCode {
  const meanings = context.meanings(symbol);
  const pieces: LinkedCode = [];
  let done = 0;
  if (meanings.size + context.outside.size === 0) return [code];
  for (const {0: name, index} of code.matchAll(/[A-Za-z_]\w*(?:(?:::|\.)\w+)*/g)) {
    const meaning = meanings.get(name);
    const isOwn = name === symbol.name || symbol.params?.some((param) => param.name === name);
    if (meaning ? meaning === symbol || meaning.kind === 'function' : isOwn) continue;
    const href = meaning ? context.hrefOf(meaning, here) : context.outside.get(name);
    if (!href) continue;
    pieces.push(code.slice(done, index), [name, href]);
    done = index + name.length;
  }
  return [...pieces, code.slice(done)];
}
