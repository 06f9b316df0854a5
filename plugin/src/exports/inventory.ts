/** `objects.inv`, through which Sphinx links to the reference. */
import {deflateSync} from 'node:zlib';
import {uniqueBy} from '../model/collections.js';
import type {SymbolKind} from '../model/types.js';
import {pythonNamesOf} from '../query/python-names.js';
import {namedSymbols, type Export} from './export.js';

const CPP_ROLES: Record<SymbolKind, string> = {
  function: 'cpp:function',
  class: 'cpp:class',
  enum: 'cpp:enum',
  enumerator: 'cpp:enumerator',
  alias: 'cpp:type',
  field: 'cpp:member',
  variable: 'cpp:member',
  macro: 'c:macro',
};

export const inventory: Export = (context) => {
  const {index, title, folderName, fileOf} = context;
  const entries = namedSymbols(context).flatMap((symbol) => {
    const {kind, qualified, op, owner} = symbol;
    const address = fileOf(symbol.url!);
    if (op?.isRegistration) return [];
    if (!index.dialectOf(symbol).isImported) return [[qualified, CPP_ROLES[kind], address]];
    const role =
      kind === 'class' ? 'class' : kind !== 'function' ? 'data' : owner === undefined ? 'function' : 'method';
    return pythonNamesOf(symbol, index, folderName).map((name) => [name, `py:${role}`, address]);
  });
  const ops = index.symbols.flatMap(({op, url}) => (op && url ? [[op.name, 'py:function', fileOf(url)]] : []));
  // A line is: name, role, search priority, address, and `-` for a title that is the name.
  const lines = uniqueBy([...entries, ...ops], ([name, role]) => `${name} ${role}`).map(
    ([name, role, address]) => `${name!.replace(/\s+/g, ' ')} ${role} 1 ${address} -\n`,
  );
  const head = `# Sphinx inventory version 2\n# Project: ${title.replace(/\s+/g, ' ')}\n# Version: \n# The remainder of this file is compressed using zlib.\n`;
  return [['objects.inv', Buffer.concat([Buffer.from(head), deflateSync(lines.join(''))])]];
};
