/** `warpdoc.tag`, through which Doxygen links to the reference. */
import {createRequire} from 'node:module';
import type * as Xml from 'fast-xml-parser';
import {groupBy, unique, uniqueBy} from '../model/collections.js';
import {fileNameOf} from '../model/ids.js';
import type {RefSymbol} from '../model/reference.js';
import type {SymbolKind} from '../model/types.js';
import {namedSymbols, type Export} from './export.js';

const MEMBER_KINDS: Partial<Record<SymbolKind, string>> = {
  function: 'function',
  variable: 'variable',
  field: 'variable',
  alias: 'typedef',
  enum: 'enumeration',
  enumerator: 'enumvalue',
  macro: 'define',
};

export const tagFile: Export = (context) => {
  const {index, fileOf} = context;
  // Class templates repeat the same member types by the thousand, so those count only with a comment.
  const isListed = (symbol: RefSymbol): boolean =>
    symbol.kind === 'enumerator' && symbol.owner !== undefined
      ? isListed(index.ownerOf(symbol)!)
      : symbol.kind === 'function' || symbol.kind === 'class' || symbol.owner === undefined || !!symbol.doc;
  const symbols = namedSymbols(context).filter((symbol) => !index.dialectOf(symbol).isImported && isListed(symbol));
  const toMembers = (members: RefSymbol[] = []): object[] =>
    members.flatMap(({kind, name, type = '', params, isConstMethod, url}) => {
      const [anchorfile, anchor] = fileOf(url!).split('#');
      const arglist = params
        ? `(${params.map((param) => `${param.type ?? ''} ${param.name}`.trim()).join(', ')})${isConstMethod ? ' const' : ''}`
        : '';
      return MEMBER_KINDS[kind] ? {'@kind': MEMBER_KINDS[kind], type, name, anchorfile, anchor, arglist} : [];
    });
  // Doxygen lists an enumerator beside its enum.
  const byScope = groupBy(
    symbols,
    (symbol) => ((symbol.kind === 'enumerator' && index.ownerOf(symbol)) || symbol).scope,
  );
  const classes = uniqueBy(
    symbols.filter(({kind}) => kind === 'class'),
    ({qualified}) => qualified,
  );
  const namespaces = unique(symbols.filter(({owner, scope}) => owner === undefined && scope).map(({scope}) => scope));
  const compound = [
    ...[...groupBy(byScope.get('') ?? [], (symbol) => index.fileOf(symbol))].map(([{path, url}, own]) => ({
      '@kind': 'file',
      name: fileNameOf(path),
      filename: fileOf(url!),
      member: toMembers(own),
    })),
    ...namespaces.map((name) => ({
      '@kind': 'namespace',
      name,
      filename: fileOf(index.fileOf(byScope.get(name)![0]!).url!),
      member: toMembers(byScope.get(name)),
    })),
    ...classes.map(({classKey, qualified, url}) => ({
      '@kind': classKey === 'class' ? 'class' : 'struct',
      name: qualified,
      filename: fileOf(url!),
      member: toMembers(byScope.get(qualified)),
    })),
  ];
  const {XMLBuilder} = createRequire(import.meta.url)('fast-xml-parser') as typeof Xml;
  const xml = new XMLBuilder({ignoreAttributes: false, attributeNamePrefix: '@'}).build({tagfile: {compound}});
  return [['warpdoc.tag', `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`]];
};
