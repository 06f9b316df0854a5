/** The dotted names by which Python's users know a symbol. */
import {memoizeWeakly} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {Reference, RefSymbol} from '../model/reference.js';

const pathsIn = memoizeWeakly(({files}: Reference) => new Set(files.map(({path}) => `/${path}`)));

/** A module's name starts at the outermost folder that is a package, which may be the documented one. */
function moduleOf(file: number, reference: Reference, folderName: string): string[] {
  const names = ['', ...reference.files[file]!.path.replace(/\.\w+$/, '').split('/')];
  const first = names.findIndex((_, i) => pathsIn(reference).has(`${names.slice(0, i + 1).join('/')}/__init__.py`));
  return [folderName, ...names.slice(1)].slice(first < 0 ? 1 : first).filter((name) => name && name !== '__init__');
}

/** `pkg.blur` as well as `pkg.filters.blur`. A method goes by each name of its class. */
export function pythonNamesOf(symbol: RefSymbol, index: ReferenceIndex, folderName: string = ''): string[] {
  const owner = index.ownerOf(symbol);
  if (owner) return pythonNamesOf(owner, index, folderName).map((name) => `${name}.${symbol.name}`);
  const homes = [[symbol.file, symbol.qualified] as const, ...(symbol.exportedAs ?? [])];
  return homes.map(([file, name]) => [...moduleOf(file, index.reference, folderName), name].join('.'));
}
