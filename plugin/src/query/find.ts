import {prefer, reachable, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import {pythonNamesOf} from './python-names.js';

const MAX_CANDIDATES = 5;

/** A class, and then its bases. */
export function lineageOf(type: RefSymbol, index: ReferenceIndex): RefSymbol[] {
  return [...reachable([type], ({bases = []}) => index.symbolsAt(bases.flatMap(({symbol}) => symbol ?? [])))];
}

export function allMembersOf(type: RefSymbol, index: ReferenceIndex): RefSymbol[] {
  return lineageOf(type, index).flatMap(({members}) => index.symbolsAt(members));
}

/** A class's methods, with those that it inherits and does not override. */
export function methodsOf(type: RefSymbol, index: ReferenceIndex): RefSymbol[] {
  const members = allMembersOf(type, index).filter(({kind}) => kind === 'function');
  const isNearest = (one: RefSymbol): boolean => one.scope === members.find(({name}) => name === one.name)!.scope;
  return unique(members.filter(isNearest).map((method) => index.definitionOf(method)));
}

/** Whether a symbol lies in the `path` of `path#name`, if one is written. */
function liesIn(path: string | undefined, symbol: RefSymbol, index: ReferenceIndex): boolean {
  return !path || `/${index.fileOf(symbol).path}`.endsWith(`/${path}`);
}

/** `Sparse.forward`, where only a base of `Sparse` has that method. */
export function findInherited(
  written: string,
  index: ReferenceIndex,
): {heir: RefSymbol; method: RefSymbol} | undefined {
  const [, holder, name] = /^(.+)(?:\.|::)(\w+)$/.exec(written) ?? [];
  const [type = '', file = ''] = holder?.split('#').reverse() ?? [];
  const [found, rival] = (type ? index.names.ending(type) : []).flatMap((heir) => {
    const isMeant = heir.kind === 'class' && liesIn(file, heir, index);
    const method =
      isMeant && allMembersOf(heir, index).find((member) => member.name === name && member.kind === 'function');
    // Python and C++ may each have a class of that name.
    const isOfLanguage = written.includes('::') !== !!index.dialectOf(heir).isImported;
    return method && isOfLanguage ? {heir, method: index.definitionOf(method)} : [];
  });
  return rival ? undefined : found;
}

function findFunction(name: string, index: ReferenceIndex): RefSymbol | undefined {
  const found = findMentioned(name, index, false);
  return typeof found !== 'string' && found.kind === 'function' ? found : undefined;
}

/** Autograd's `Scan.apply` runs `Scan.forward`. */
export function findApplied(name: string, index: ReferenceIndex): RefSymbol | undefined {
  return name.endsWith('.apply') ? findFunction(name.replace(/apply$/, 'forward'), index) : undefined;
}

/** The function that a variable is another name for: `Scan.forward` after `scan = Scan.apply`. */
export function findAliased(variable: RefSymbol, index: ReferenceIndex): RefSymbol | undefined {
  if (variable.kind !== 'variable' || !/^[A-Za-z_][\w.]*$/.test(variable.value ?? '')) return undefined;
  const {path} = index.fileOf(variable);
  const names = [`${path}#${variable.value}`, variable.value!];
  return (
    names.map((name) => findFunction(name, index)).find(Boolean) ??
    names.map((name) => findApplied(name, index)).find(Boolean)
  );
}

/** The symbol that a guide or a command means by `name` or `path#name`, or else a sentence that says why there is none. */
export function findMentioned(written: string, index: ReferenceIndex, needsPage: boolean = true): RefSymbol | string {
  const {names} = index;
  const [name, file] = written.split('#').reverse() as [string, string?];
  const inFile = (symbol: RefSymbol): boolean =>
    (symbol.url !== undefined || (!needsPage && !symbol.definitions)) && liesIn(file, symbol, index);
  // `torch.ops.photo.blur`, and `photo.blur` where that is how it is imported.
  const isCalledSo = (symbol: RefSymbol): boolean =>
    [symbol.op?.name, symbol.op?.fullName].includes(name) ||
    (!!index.dialectOf(symbol).isImported &&
      pythonNamesOf(symbol, index).some((own) => `.${own}`.endsWith(`.${name}`)));
  const own = names.ending(name).filter(inFile);
  const named = own.length > 0 ? own : index.symbols.filter(isCalledSo).filter(inFile);
  const candidates =
    named.length > 0
      ? prefer(named, ({url}) => url)
      : index.symbols.filter(({anchor}) => anchor === name).filter(inFile);
  // `@overload` marks a stub, which stands before the function that runs.
  const isStub = ({directives}: RefSymbol): boolean => !!directives?.some((line) => /^@[\w.]*overload$/.test(line));
  const found = prefer(
    prefer(candidates, (symbol) => !isStub(symbol)),
    ({kind}) => kind === 'class',
  );
  if (found.length === 1) return found[0]!;
  const inherited = found.length === 0 && !needsPage && findInherited(written, index);
  if (inherited) return inherited.method;
  const exact = found.find(({id}) => id === written);
  if (exact) return exact;
  const spell = (symbol: RefSymbol): string => {
    const {path, symbols} = index.fileOf(symbol);
    const isOverloaded = index
      .symbolsAt(symbols)
      .some((other) => other !== symbol && other.name === symbol.name && !other.definitions);
    return isOverloaded ? symbol.id : `${path}#${symbol.qualified}`;
  };
  const withLine = (symbol: RefSymbol): string =>
    /-\w{4}$/.test(spell(symbol)) ? `${spell(symbol)} (line ${symbol.line})` : spell(symbol);
  const list = (symbols: RefSymbol[]): string => symbols.slice(0, MAX_CANDIDATES).map(withLine).join(', ');
  if (found.length > 1) return `"${written}" is ambiguous. Write one of: ${list(found)}.`;
  const short = shortNameOf(name);
  const near = unique([
    ...names.speller.within(short, Math.ceil(short.length / 2)),
    ...[...names.names].filter((other) => other.includes(short)),
  ]).flatMap((other) => names.ending(other));
  return `No symbol is called "${written}".${near.length > 0 ? ` The nearest are: ${list(near)}.` : ''}`;
}
